package dev.tabletestkit.programs;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.apache.flink.table.test.program.TableTestProgram;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the test programs of Flink's own planner on the direct engine, against Flink's expectations.
 */
class FlinkProgramsTest {
    private static final ProgramOverrides KNOWN_FAILURES = ProgramOverrides.load("not-passing.txt");
    private static final ProgramOverrides SCHEDULES = ProgramOverrides.load("schedules.txt");
    private static final ProgramOverrides UNCHECKED = ProgramOverrides.load("unchecked-rows.txt");
    private static SortedMap<String, TableTestProgram> programs;

    @BeforeAll
    static void findPrograms() throws Exception {
        programs = FlinkPrograms.findProgramsWithRows();
    }

    @TestFactory
    Stream<DynamicTest> programsProduceExpectedRows() {
        return programs.keySet().stream()
                .map(name -> dynamicTest(name, () -> checkProgram(name, "straight")));
    }

    @TestFactory
    Stream<DynamicTest> programsProduceExpectedRowsAfterRestart() {
        return programs.keySet().stream()
                .filter(name -> hasRestoreData(programs.get(name)))
                .map(name -> dynamicTest(name, () -> checkProgram(name, "restart")));
    }

    @TestFactory
    Stream<DynamicTest> parallelProgramsProduceExpectedFinalRows() {
        return getProgramsWithFinalRows().stream()
                .map(name -> dynamicTest(name, () -> checkProgram(name, "parallel")));
    }

    /** For an insert-only result, the changelog equals the final rows. */
    private static List<String> getProgramsWithFinalRows() {
        return programs.keySet().stream()
                .filter(name ->
                        programs.get(name).getSetupSinkTestSteps().stream()
                                .allMatch(sink ->
                                        !sink.shouldTestChangelogData()
                                                || sink.getExpectedAsStrings().stream()
                                                        .allMatch(row -> row.startsWith("+I"))))
                .toList();
    }

    @Test
    void requiredProgramsExistAndAreNotKnownFailures() {
        for (String mode : List.of("straight", "restart")) {
            List<String> required = ProgramOverrides.readLines("required-" + mode + ".txt");

            assertThat(programs.keySet()).containsAll(required);
            assertThat(required)
                    .filteredOn(name -> KNOWN_FAILURES.findValue(name, mode).isPresent())
                    .isEmpty();
        }
    }

    @Test
    void manualStatesActualPassCounts() throws IOException {
        List<String> withRestoreData =
                programs.keySet().stream()
                        .filter(name -> hasRestoreData(programs.get(name)))
                        .toList();

        assertThat(Files.readString(Path.of("../docs/engines.md")).replaceAll("\\s+", " "))
                .contains(
                        "Of the %d programs in Flink 2.3.0 that expect rows, %d pass"
                                .formatted(
                                        programs.size(),
                                        countPassing(programs.keySet(), "straight")))
                .contains(
                        "Of the %d that have two halves, %d pass"
                                .formatted(
                                        withRestoreData.size(),
                                        countPassing(withRestoreData, "restart")))
                .contains(
                        "Of the %d that expect final rows or inserts alone, %d pass"
                                .formatted(
                                        getProgramsWithFinalRows().size(),
                                        countPassing(getProgramsWithFinalRows(), "parallel")));
    }

    private static long countPassing(Collection<String> names, String mode) {
        return names.stream()
                .filter(name -> KNOWN_FAILURES.findValue(name, mode).isEmpty())
                .count();
    }

    private static boolean hasRestoreData(TableTestProgram program) {
        return program.getSetupSourceTestSteps().stream()
                .anyMatch(source -> !source.dataAfterRestore.isEmpty());
    }

    private static void checkProgram(String name, String mode) {
        Optional<String> mismatch =
                findMismatch(
                        name,
                        mode,
                        SCHEDULES
                                .findValue(name, mode)
                                .map(ProgramSchedule::parse)
                                .orElse(ProgramSchedule.DEFAULT));
        Optional<String> knownFailure = KNOWN_FAILURES.findValue(name, mode);

        if (knownFailure.isPresent()) {
            assertThat(mismatch.orElse("it passes"))
                    .as("%s is listed in not-passing.txt", name)
                    .contains(knownFailure.get().split("  ", 2)[0]);
        } else {
            assertThat(mismatch)
                    .as(() ->
                            "%s %s, which would pass under %s"
                                    .formatted(
                                            mode,
                                            name,
                                            ProgramSchedule.getAllSchedules()
                                                    .filter(other ->
                                                            findMismatch(name, mode, other)
                                                                    .isEmpty())
                                                    .toList()))
                    .isEmpty();
        }
    }

    private static Optional<String> findMismatch(
            String name, String mode, ProgramSchedule schedule) {
        try {
            return new ProgramRun(
                            programs.get(name),
                            schedule,
                            mode.equals("restart"),
                            mode.equals("parallel") ? 3 : 1,
                            UNCHECKED.findValue(name, mode))
                    .findMismatch();
        } catch (RuntimeException | AssertionError e) {
            return Optional.of(ExceptionUtils.stringifyException(e));
        }
    }
}

package dev.tabletestkit.cli;

import dev.tabletestkit.internal.data.file.FileUsage;
import dev.tabletestkit.junit5.internal.testfile.InvalidTestFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@code --watch}: reruns tests when their files change.
 *
 * <p>Polls {@link FileStamp}s, which works on every file system and with every way an editor saves.
 * A change on the user's classpath reloads the classes and reruns all tests.
 */
final class TestWatcher implements AutoCloseable {
    private static final int POLL_INTERVAL_MILLIS = 15;
    private static final int POLLS_PER_SCAN = 20;

    private final TestSelection selection;
    private final ClasspathOption classpath;
    private final CliTestRunner runner;

    /** For each test file, the stamps of its dependencies before the last run. */
    private final Map<Path, Map<Path, FileStamp>> stampsByTestFile = new LinkedHashMap<>();

    private Map<Path, FileStamp> classStamps = Map.of();
    private @Nullable UserClassLoaderScope classes;
    private String lastError = "";

    TestWatcher(TestSelection selection, ClasspathOption classpath, CliTestRunner runner) {
        this.selection = selection;
        this.classpath = classpath;
        this.runner = runner;
    }

    /** Polls known files often, and scans directories less often, which is slower. */
    void runUntilInterrupted() throws InterruptedException {
        for (int poll = 0; ; poll = (poll + 1) % POLLS_PER_SCAN) {
            if (poll == 0
                    || hasChanged(classStamps)
                    || stampsByTestFile.values().stream().anyMatch(TestWatcher::hasChanged)) {
                runChangedTests();
            }
            Thread.sleep(POLL_INTERVAL_MILLIS);
        }
    }

    private static boolean hasChanged(Map<Path, FileStamp> files) {
        return !FileStamp.ofAll(files.keySet()).equals(files);
    }

    /** Runs the tests that are new, or whose files or classes have changed. */
    void runChangedTests() {
        try {
            reloadClassesIfChanged();
            List<Path> files = selection.findTestFiles();
            if (!stampsByTestFile.keySet().equals(Set.copyOf(files))
                    || stampsByTestFile.values().stream().anyMatch(TestWatcher::hasChanged)) {
                stampsByTestFile.keySet().retainAll(Set.copyOf(files));
                runSuite(files);
            }
            lastError = "";
        } catch (InvalidInputException | InvalidTestFileException e) {
            // The error may be transient: a build or an editor may still be writing.
            if (!lastError.equals(Main.getErrorMessage(e))) {
                lastError = Main.getErrorMessage(e);
                runner.getOutput().println(lastError);
            }
        }
    }

    /** Reads every test file, because an update must know the inputs of all tests. */
    private void runSuite(List<Path> files) {
        FileUsage.clear();
        List<CliTestCase> suite = new ArrayList<>();
        List<CliTestCase> changedCases =
                files.stream().flatMap(file -> findChangedCases(file, suite).stream()).toList();
        if (suite.isEmpty()) {
            throw selection.createNoTestsError();
        }
        // Tests that share an expectation file run together, so that a conflict is detected.
        Set<Path> expectationFiles =
                changedCases.stream()
                        .flatMap(test -> test.files().stream())
                        .collect(Collectors.toCollection(HashSet::new));
        FileUsage.removeInputs(expectationFiles);
        runner.run(
                suite,
                test ->
                        changedCases.contains(test)
                                || !Collections.disjoint(test.files(), expectationFiles));
        runner.getOutput().println("Watching for changes. Ctrl+C stops.\n");
    }

    private void reloadClassesIfChanged() {
        Map<Path, FileStamp> current =
                FileStamp.ofAll(
                        classpath.listWatchedFiles().stream()
                                .filter(file -> !runner.isReportFile(file))
                                .toList());
        if (classes == null || !current.equals(classStamps)) {
            close();
            stampsByTestFile.clear();
            classStamps = current;
            classes = new UserClassLoaderScope(classpath.listEntries(), true);
        }
    }

    /** Takes each stamp before reading the file, so a concurrent save is detected. */
    private List<CliTestCase> findChangedCases(Path file, List<CliTestCase> suite) {
        Map<Path, FileStamp> previous = stampsByTestFile.getOrDefault(file, Map.of());
        Map<Path, FileStamp> current = new HashMap<>(FileStamp.ofAll(List.of(file)));
        List<CliTestCase> cases = selection.loadCases(file);
        cases.forEach(test ->
                test.files()
                        .forEach(dependency -> current.computeIfAbsent(dependency, FileStamp::of)));
        stampsByTestFile.put(file, current);
        suite.addAll(cases);
        // If a script was missing, the file was invalid and its tests never ran.
        boolean hadMissingFile =
                previous.containsValue(FileStamp.ABSENT) && !previous.equals(current);
        return cases.stream()
                .filter(test ->
                        hadMissingFile
                                || test.files().stream()
                                        .anyMatch(dependency ->
                                                !Objects.equals(
                                                        previous.get(dependency),
                                                        current.get(dependency))))
                .toList();
    }

    @Override
    public void close() {
        if (classes != null) {
            classes.close();
            classes = null;
        }
    }
}

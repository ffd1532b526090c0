package dev.tabletestkit.examples.races;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.assertions.TableOutputAssert;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each fault is found, and no fix is blamed. */
class FaultsTest {
    static List<Fault> listRaces() {
        return Races.all();
    }

    static List<Fault> listCrashes() {
        return Crashes.all();
    }

    private static void check(Consumer<TableKit> job, Consumer<TableOutputAssert> check) {
        try (TableKit kit = Fault.newKit()) {
            job.accept(kit);
            check.accept(assertThat(kit.output("result")));
        }
    }

    @ParameterizedTest
    @MethodSource("listRaces")
    void aRaceIsFound(Fault race) {
        assertThatThrownBy(
                        () -> check(race.faulty(), TableOutputAssert::isIndependentOfParallelism))
                .hasMessageStartingWith("The result depends on the parallelism");
        check(race.fixed(), TableOutputAssert::isIndependentOfParallelism);
    }

    @ParameterizedTest
    @MethodSource("listCrashes")
    void aCrashIsFound(Fault crash) {
        assertThatThrownBy(() -> check(crash.faulty(), TableOutputAssert::survivesCrash))
                .hasMessageStartingWith("A crash after step");
        check(crash.fixed(), TableOutputAssert::survivesCrash);
    }
}

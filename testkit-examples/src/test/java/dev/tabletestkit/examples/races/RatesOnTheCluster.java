package dev.tabletestkit.examples.races;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.assertions.TableOutputAssert;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/**
 * Prints how often each race is found in 20 runs. It measures, so only `-Dtest=RatesOnTheCluster`
 * runs it.
 */
public final class RatesOnTheCluster {
    private static final int RUNS = 20;

    @Test
    void theSimulationFindsEachRaceInEveryRun() {
        for (Fault race : Races.all()) {
            String simulated =
                    measureDetectionCount(race, TableOutputAssert::isIndependentOfParallelism);
            System.out.printf(
                    "| %s | %s | %s | %s |%n",
                    race,
                    simulated,
                    measureDetectionCount(race, job -> job.matchesClusterResult(2)),
                    measureDetectionCount(race, job -> job.matchesClusterResult(4)));
            assertThat(simulated).isEqualTo(Integer.toString(RUNS));
        }
    }

    private static String measureDetectionCount(Fault race, Consumer<TableOutputAssert> check) {
        int found = 0;
        for (int run = 0; run < RUNS; run++) {
            try (TableKit kit = Fault.newKit()) {
                race.faulty().accept(kit);
                check.accept(assertThat(kit.output("result")));
            } catch (AssertionError failure) {
                if (failure.getMessage().contains("cannot run this job")) {
                    return "cannot run";
                }
                found++;
            }
        }
        return Integer.toString(found);
    }
}

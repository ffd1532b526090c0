package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The clock skips the timers of empty mini-batches, which must not change results. */
class LongClockAdvanceTest {
    private static TableKit createMiniBatchKit() {
        TableKit kit =
                TableKit.builder()
                        .config("table.exec.mini-batch.enabled", "true")
                        .config("table.exec.mini-batch.allow-latency", "1 s")
                        .config("table.exec.mini-batch.size", "100")
                        .build();
        kit.executeScript(
                """
                CREATE TABLE t (v INT, seen AS PROCTIME());
                CREATE TABLE sums (v INT);
                INSERT INTO sums SELECT SUM(v) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(seen), INTERVAL '7' SECOND)) GROUP BY window_start, window_end
                """);
        return kit;
    }

    @Test
    void tenYearAdvanceSkipsEmptyMiniBatches() {
        try (TableKit kit = createMiniBatchKit()) {
            TableOutput total = kit.observe("SELECT SUM(v) FROM t");
            kit.table("t").add(insert(1));

            kit.advanceClock(Duration.ofDays(3650));
            kit.table("t").add(insert(2));
            assertThat(total.drain()).containsExactly(insert(1));

            kit.advanceClock(Duration.ofSeconds(1));
            assertThat(total.drain()).containsExactly(updateBefore(1), updateAfter(3));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void longAndShortAdvancesProduceSameChanges(int seed) {
        assertThat(collectChanges(seed, 60_000))
                .isEqualTo(collectChanges(seed, 300))
                .hasSizeGreaterThan(3);
    }

    private static List<Row> collectChanges(int seed, int maxStepMillis) {
        Random random = new Random(seed);
        try (TableKit kit = createMiniBatchKit()) {
            TableOutput total =
                    kit.observe(
                            "SELECT SUM(v), CAST(NOW() AS STRING) FROM (SELECT v FROM sums UNION ALL SELECT v FROM t)");
            for (int row = 0; row < 10; row++) {
                kit.table("t").add(insert(row));
                for (int remaining = random.nextInt(20_000);
                        remaining > 0;
                        remaining -= maxStepMillis) {
                    kit.advanceClock(Duration.ofMillis(Math.min(remaining, maxStepMillis)));
                }
            }
            return total.changelog().changes();
        }
    }
}

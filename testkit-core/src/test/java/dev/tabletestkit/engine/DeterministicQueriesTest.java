package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replay checks must report no false positive for a deterministic query, on any input. */
class DeterministicQueriesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, SUM(v), COUNT(DISTINCT v) FROM events GROUP BY k",
                "SELECT n, COUNT(*) FROM (SELECT k, COUNT(*) AS n FROM events GROUP BY k) GROUP BY n",
                "SELECT e.v, c.id FROM events e FULL JOIN changes c ON e.k = c.k",
                "SELECT k, MAX(id) FROM changes GROUP BY k",
                "SELECT k, v FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC) AS place FROM events) WHERE place <= 2",
                "SELECT k, SUM(v) FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '4' SECOND)) GROUP BY k, window_start, window_end",
                "SELECT v, SUM(v) OVER (PARTITION BY k ORDER BY ts) FROM events",
                "SELECT a.v, b.v FROM events a LEFT JOIN events b ON a.k = b.k AND b.ts BETWEEN a.ts + INTERVAL '1' SECOND AND a.ts + INTERVAL '3' SECOND",
                "SELECT v FROM events WHERE k NOT IN (SELECT k FROM changes)"
            })
    void deterministicQueryPassesReplayChecks(String query) {
        for (int seed = 0; seed < 3; seed++) {
            Random random = new Random(seed);
            try (TableKit kit =
                    TableKit.builder()
                            .config("table.exec.mini-batch.enabled", String.valueOf(seed == 2))
                            .config("table.exec.mini-batch.size", "3")
                            .config("table.exec.mini-batch.allow-latency", "1 s")
                            .build()) {
                FixtureTable events =
                        kit.createTable(
                                "events",
                                "k INT NOT NULL, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND");
                FixtureTable changes =
                        kit.createTable(
                                        "changes",
                                        "id INT PRIMARY KEY NOT ENFORCED, k INT NOT NULL")
                                .reads(ChangelogMode.all());
                Map<Integer, Integer> keyById = new HashMap<>();
                for (int i = 0; i < 6; i++) {
                    events.add(insert(random.nextInt(4), i, "2026-03-01 10:00:0" + i));
                    int id = random.nextInt(3);
                    int k = random.nextInt(4);
                    Integer previousKey = keyById.put(id, k);
                    changes.add(
                            previousKey == null
                                    ? new Row[] {insert(id, k)}
                                    : new Row[] {
                                        updateBefore(id, previousKey), updateAfter(id, k)
                                    });
                }

                assertThat(kit.observe(query))
                        .withSeed(seed)
                        .withReplayBudget(30)
                        .isIndependentOfParallelism()
                        .survivesCrash();
            }
        }
    }
}

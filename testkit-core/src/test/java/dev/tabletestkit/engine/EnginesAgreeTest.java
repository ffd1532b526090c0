package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.Engine;
import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import java.time.LocalDateTime;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated rows give the same result on the direct engine and on the MiniCluster. */
class EnginesAgreeTest extends KitTestBase {

    private static final String COLUMNS =
            "id INT, k STRING, v INT, ts TIMESTAMP(3), pt AS PROCTIME(), WATERMARK FOR ts AS ts - INTERVAL '%d' SECOND";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, UPPER(k), v * 2 FROM a WHERE v > 3",
                "SELECT k, SUM(v), COUNT(DISTINCT v), MAX(v) FROM a GROUP BY k",
                "SELECT n, COUNT(*) FROM (SELECT k, COUNT(*) AS n FROM a GROUP BY k) GROUP BY n",
                "SELECT id, k FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC, id) AS r FROM a) WHERE r <= 2",
                "SELECT id, k FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) AS r FROM a) WHERE r = 1",
                "SELECT window_start, k, SUM(v) FROM TABLE(HOP(TABLE a, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '30' SECOND)) GROUP BY window_start, window_end, k",
                "SELECT k, COUNT(*) FROM a GROUP BY k, SESSION(ts, INTERVAL '7' SECOND)",
                "SELECT id, SUM(v) OVER (PARTITION BY k ORDER BY ts RANGE BETWEEN INTERVAL '20' SECOND PRECEDING AND CURRENT ROW) FROM a",
                "SELECT id, x FROM a, UNNEST(ARRAY[v, id]) AS u(x)",
                "SELECT * FROM a MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES L.id AS low, H.id AS high PATTERN (L H) DEFINE L AS v < 5, H AS v >= 5)"
            })
    void singleInputProducesEqualChangelogs(String query) {
        // The watermark delay is shorter than the out-of-orderness, so some rows are late.
        assertThat(runQuery(Engine.DIRECT, query, 5).changes())
                .isNotEmpty()
                .isEqualTo(runQuery(Engine.MINI_CLUSTER, query, 5).changes());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a.id, b.id FROM a FULL JOIN b ON a.v = b.v AND a.k = b.k",
                "SELECT id FROM a WHERE v NOT IN (SELECT v FROM b WHERE k = 'k0' AND v < 4)",
                "SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '9' SECOND",
                "SELECT a.id, dim.id FROM a JOIN dim FOR SYSTEM_TIME AS OF a.pt ON a.v = dim.v",
                "SELECT k, SUM(v) FROM (SELECT k, v FROM a UNION ALL SELECT k, v FROM b) GROUP BY k"
            })
    void multipleInputsProduceEqualFinalRows(String query) {
        assertThat(runQuery(Engine.DIRECT, query, 60).materialize())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(
                        runQuery(Engine.MINI_CLUSTER, query, 60).materialize());
    }

    private Changelog runQuery(Engine engine, String query, int delaySeconds) {
        TableKit kit = openKit(TableKit.builder().engine(engine));
        List<FixtureTable> tables =
                List.of(
                        kit.createTable("a", COLUMNS.formatted(delaySeconds)),
                        kit.createTable("b", COLUMNS.formatted(delaySeconds)));
        kit.createTable("dim", "id INT, v INT")
                .add(insert(1, 3), insert(2, 3), insert(3, null), insert(4, 7));
        SplittableRandom random = new SplittableRandom(query.hashCode());
        for (int id = 0; id < 300; id++) {
            LocalDateTime time =
                    LocalDateTime.of(2026, 3, 1, 10, 0)
                            .plusSeconds(id + random.nextInt(25))
                            .plusNanos(id * 1_000_000L);
            Integer value = random.nextInt(12) == 0 ? null : random.nextInt(10);
            tables.get(random.nextInt(2)).add(insert(id, "k" + random.nextInt(4), value, time));
        }
        TableOutput out = kit.observe(query);
        kit.endInput();
        return out.changelog();
    }
}

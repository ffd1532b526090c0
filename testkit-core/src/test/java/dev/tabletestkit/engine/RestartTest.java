package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import java.time.Duration;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;

class RestartTest extends KitTestBase {

    private final TableKit kit = openDirectKit();

    public static class Counting extends ScalarFunction {
        private int calls;

        public int eval(Integer unused) {
            return ++calls;
        }
    }

    @Test
    void restartKeepsStateAndResetsFields() {
        kit.env().createTemporaryFunction("counting", Counting.class);
        FixtureTable t = kit.createTable("t", "v INT").add(insert(1), insert(2));
        TableOutput sum = kit.observe("SELECT SUM(v) FROM t");
        TableOutput calls = kit.observe("SELECT counting(v) FROM t");

        kit.restart();
        t.add(insert(4));

        assertThat(sum).rows().containsExactlyInAnyOrder(rowOf(7));
        assertThat(calls).containsExactly(insert(1), insert(2), insert(1));
    }

    @Test
    void restartKeepsEventAndProcessingTimeTimers() {
        FixtureTable t =
                kit.createTable("t", EVENTS + ", pt AS PROCTIME()")
                        .add(insert("a", 3, at("10:00:00")));
        TableOutput byEventTime = kit.observe(PER_MINUTE.formatted("t"));
        TableOutput byClock =
                kit.observe("SELECT SUM(v) FROM t GROUP BY TUMBLE(pt, INTERVAL '1' MINUTE)");

        kit.restart();
        t.advanceWatermark(at("10:01:00"));
        kit.advanceClock(Duration.ofMinutes(1));

        assertThat(byEventTime).containsExactly(insert(at("10:00:00"), 3));
        assertThat(byClock).containsExactly(insert(3));
    }

    @Test
    void restartSkipsValuesAndResetsWatermarks() {
        FixtureTable t = kit.createTable("t", EVENTS).add(insert("a", 1, at("10:00:00")));
        TableOutput joined =
                kit.observe(
                        "SELECT v, label FROM t JOIN (VALUES ('a', 'x')) AS l(k, label) ON t.k = l.k");
        TableOutput seen = kit.observe("SELECT CURRENT_WATERMARK(ts) IS NULL FROM t");

        t.add(insert("a", 2, at("10:00:01")));
        kit.restart();
        t.add(insert("a", 3, at("10:00:02")));

        assertThat(joined).containsExactly(insert(1, "x"), insert(2, "x"), insert(3, "x"));
        assertThat(seen).containsExactly(insert(true), insert(false), insert(true));
    }
}

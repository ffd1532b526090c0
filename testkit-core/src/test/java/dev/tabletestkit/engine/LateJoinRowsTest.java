package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import java.time.Duration;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.co.ProcessJoinFunction;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LateJoinRowsTest extends KitTestBase {
    private static final String COLUMNS =
            "k STRING, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts";
    private static final String INTERVAL_JOIN =
            "SELECT l.v, r.v AS w FROM l JOIN r ON l.k = r.k AND l.v + r.v < 100"
                    + " AND r.ts BETWEEN l.ts - INTERVAL '5' MINUTE AND l.ts + INTERVAL '5' MINUTE";
    private static final String TEMPORAL_JOIN =
            "SELECT l.v, r.v AS w FROM l JOIN r FOR SYSTEM_TIME AS OF l.ts ON l.k = r.k";

    private final TableKit kit = openDirectKit();
    private final FixtureTable left = kit.createTable("l", COLUMNS);

    @ParameterizedTest
    @CsvSource({
        "l, r, 11:00:00, a, 2, 0, 1",
        "r, l, 11:00:00, a, 2, 0, 1",
        "l, r, 10:03:00, a, 2, 1, 0",
        "r, l, 10:03:00, a, 2, 1, 0",
        "l, r, 11:00:00, b, 2, 0, 0",
        "l, r, 11:00:00, a, 200, 0, 0"
    })
    void intervalJoinCountsRowThatMissesPartner(
            String first,
            String second,
            String watermark,
            String key,
            int value,
            int rowCount,
            int lateCount) {
        FixtureTable right = kit.createTable("r", COLUMNS);
        TableOutput output = kit.observe(INTERVAL_JOIN);
        kit.table(first).add(insert("a", 1, at("10:00:00")));
        left.advanceWatermark(at(watermark));
        right.advanceWatermark(at(watermark));

        kit.table(second).add(insert(key, value, at("10:01:00")));

        assertThat(output).hasSize(rowCount).hasDroppedLateRows(lateCount);
    }

    @Test
    void intervalJoinDoesNotCountRowsReplayedAfterCrash() {
        FixtureTable right = kit.createTable("r", COLUMNS);
        TableOutput output = kit.observe(INTERVAL_JOIN);
        kit.checkpoint();
        left.add(insert("a", 1, at("10:00:00")));
        right.add(insert("a", 2, at("10:01:00")));

        kit.crash();

        assertThat(output).hasDroppedLateRows(0);
    }

    @ParameterizedTest
    @CsvSource({"10:10:00, 0, 1", "10:40:00, 1, 0", "09:00:00, 0, 0"})
    void temporalJoinCountsRowWhoseVersionIsCleanedUp(String time, int rowCount, int lateCount) {
        FixtureTable right = kit.createTable("r", COLUMNS + ", PRIMARY KEY (k) NOT ENFORCED");
        TableOutput output = kit.observe(TEMPORAL_JOIN);
        right.add(insert("a", 1, at("10:00:00")), insert("a", 2, at("10:30:00")));
        left.advanceWatermark(at("11:00:00"));
        right.advanceWatermark(at("11:00:00"));

        left.add(insert("a", 7, at(time)));
        kit.endInput();

        assertThat(output).hasSize(rowCount).hasDroppedLateRows(lateCount);
    }

    @ParameterizedTest
    @CsvSource({"10:05:00, 2, 1", "10:20:00, 2, 0", "10:00:00, 1, 0"})
    void temporalJoinCountsVersionThatMissesProbeRow(String time, int value, int lateCount) {
        FixtureTable right = kit.createTable("r", COLUMNS + ", PRIMARY KEY (k) NOT ENFORCED");
        TableOutput output = kit.observe(TEMPORAL_JOIN);
        right.add(insert("a", 1, at("10:00:00"))).advanceWatermark(at("11:00:00"));
        left.add(insert("a", 7, at("10:10:00"))).advanceWatermark(at("11:00:00"));

        right.add(insert("a", value, at(time)));
        kit.endInput();

        assertThat(output).containsExactly(insert(7, 1)).hasDroppedLateRows(lateCount);
    }

    @Test
    void dataStreamIntervalJoinCountsRowBehindWatermark() {
        var rows =
                kit.env()
                        .toDataStream(left.asTable())
                        .keyBy(row -> row.getFieldAs("k"), Types.STRING);
        var joined =
                rows.intervalJoin(rows)
                        .between(Duration.ZERO, Duration.ZERO)
                        .process(new EmitOne());
        TableOutput output = kit.observe(kit.env().fromDataStream(joined));

        left.add(insert("a", 1, at("11:00:00")), insert("a", 2, at("10:00:00")));

        // The late row reaches both inputs.
        assertThat(output).hasSize(1).hasDroppedLateRows(2);
    }

    static class EmitOne extends ProcessJoinFunction<Row, Row, Integer> {
        @Override
        public void processElement(Row first, Row second, Context context, Collector<Integer> out) {
            out.collect(1);
        }
    }
}

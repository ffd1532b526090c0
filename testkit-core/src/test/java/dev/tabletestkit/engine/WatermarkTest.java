package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.Watermarks;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.time.Instant;
import java.time.LocalDateTime;
import org.apache.flink.table.api.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatermarkTest extends KitTestBase {

    @Test
    void rowAdvancesWatermarkByTableExpression() {
        TableKit kit = openDirectKit();
        FixtureTable t =
                kit.createTable(
                        "t",
                        "v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '5' SECOND");
        TableOutput out = kit.observe(PER_MINUTE.formatted("t"));

        t.add(insert(1, at("10:00:10")), insert(2, at("10:01:04")));
        assertThat(out.drain()).isEmpty();

        t.add(insert(4, at("10:01:05")));
        assertThat(out.drain()).containsExactly(insert(at("10:00:00"), 1));
    }

    @Test
    void manualWatermarkAdvancesOnlyExplicitly() {
        TableKit kit = openKit(directBuilder().watermarks(Watermarks.MANUAL));
        FixtureTable t = kit.createTable("t", EVENTS);
        TableOutput out = kit.observe(PER_MINUTE.formatted("t"));

        t.add(insert("a", 1, at("10:05:00")), insert("a", 2, at("10:00:00")));
        assertThat(out.drain()).isEmpty();

        t.advanceWatermark(LocalDateTime.parse("2026-03-01T10:01:00"));
        assertThat(out.drain()).containsExactly(insert(at("10:00:00"), 2));
        kit.endInput();
        assertThat(out.drain()).containsExactly(insert(at("10:05:00"), 1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void decreasingWatermarkIsRejected(boolean withLiveJob) {
        TableKit kit = openDirectKit();
        FixtureTable t = kit.createTable("t", EVENTS);
        if (withLiveJob) {
            kit.observe("SELECT * FROM t");
        }
        t.advanceWatermark(at("10:00:00"));
        assertThatThrownBy(() -> t.advanceWatermark(at("09:00:00")))
                .hasMessageContainingAll("`t`", "cannot decrease", "10:00:00", "09:00:00");

        t.add(insert("a", 1, at("11:00:00")));
        assertThatThrownBy(() -> t.advanceWatermark(at("10:30:00")))
                .hasMessageContaining("11:00:00");

        kit.restart();
        t.advanceWatermark(at("10:30:00"));
    }

    @Test
    void advanceFailsWithoutDeclaredWatermark() {
        FixtureTable t = openDirectKit().createTable("t", "ts TIMESTAMP(3)");

        assertThatThrownBy(() -> t.advanceWatermark(at("10:00:00")))
                .hasMessageContaining("`t` declares no WATERMARK");
    }

    @Test
    void ltzWatermarkUsesSessionTimeZone() {
        TableKit kit = openKit(directBuilder().config("table.local-time-zone", "Asia/Tokyo"));
        FixtureTable t =
                kit.createTable(
                        "t", "v INT, ts TIMESTAMP_LTZ(3), WATERMARK FOR ts AS SOURCE_WATERMARK()");
        TableOutput out = kit.observe(PER_MINUTE.formatted("t"));
        t.add(insert(1, Instant.parse("2026-03-01T01:00:30Z")));

        t.advanceWatermark(at("10:00:59"));
        assertThat(out.drain()).isEmpty();
        t.advanceWatermark(Instant.parse("2026-03-01T01:01:00Z"));
        assertThat(out.drain()).containsExactly(insert(at("10:00:00"), 1));
    }

    @Test
    void slowestInputBlocksWatermarkUntilIdle() {
        TableKit kit = openDirectKit();
        FixtureTable fast = kit.createTable("fast", EVENTS);
        FixtureTable slow = kit.createTable("slow", EVENTS);
        kit.executeScript("CREATE VIEW merged AS SELECT * FROM fast UNION ALL SELECT * FROM slow");
        TableOutput out = kit.observe(PER_MINUTE.formatted("merged"));
        fast.add(insert("a", 1, at("10:00:00")), insert("a", 2, at("10:02:00")));

        assertFailure(
                        FailureKind.CHANGELOG_DIFFERS,
                        () -> assertThat(out).containsExactly(insert(at("10:00:00"), 1)))
                .hasMessageContainingAll(
                        "`slow` limits the combined watermark", "`slow` has no rows");
        slow.markIdle();
        assertThat(out).containsExactly(insert(at("10:00:00"), 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"AUTO", "ONE_PHASE"})
    void eachLateRowIsRecordedWithItsWatermark(String phases) {
        TableKit kit =
                openKit(directBuilder().config("table.optimizer.agg-phase-strategy", phases));
        kit.createTable("t", EVENTS)
                .add(
                        insert("a", 1, at("10:00:00")),
                        insert("a", 2, at("10:01:00")),
                        insert("a", 77, at("10:00:01")),
                        insert("a", 88, at("10:00:02")));
        Table totals = kit.env().sqlQuery(PER_MINUTE.formatted("t"));

        assertThat(totals).changelog().hasDroppedLateRows(2);
        assertFailure(
                        FailureKind.LATE_ROW_COUNT_DIFFERS,
                        () -> assertThat(totals).changelog().hasDroppedLateRows(0))
                .hasMessageContainingAll(
                        "input 3", "77", "input 4", "88", "watermark was 2026-03-01 10:01:00");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT v FROM t ORDER BY ts",
                "SELECT SUM(v) OVER (ORDER BY ts ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM t",
                "SELECT SUM(v) FROM t GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE)",
                "SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES A.v AS v PATTERN (A) DEFINE A AS v > 0)"
            })
    void otherOperatorsReportLateRowsToo(String query) {
        TableKit kit = openDirectKit();
        kit.createTable("t", EVENTS)
                .add(insert("a", 1, at("10:05:00")), insert("a", 2, at("10:00:00")));

        assertThat(kit.env().sqlQuery(query)).changelog().hasSize(1).hasDroppedLateRows(1);
    }

    @Test
    void drainCountsLateRowsSincePreviousDrain() {
        TableKit kit = openDirectKit();
        FixtureTable t = kit.createTable("t", EVENTS).advanceWatermark(at("11:00:00"));
        TableOutput out = kit.observe(PER_MINUTE.formatted("t"));

        t.add(insert("a", 1, at("10:00:00")));

        assertThat(out.drain()).hasDroppedLateRows(1);
        assertThat(out.drain()).hasDroppedLateRows(0);
        assertThat(out).hasDroppedLateRows(1);
    }
}

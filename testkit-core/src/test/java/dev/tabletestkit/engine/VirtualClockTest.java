package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.apache.flink.table.api.Expressions.currentTimestamp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.time.Duration;
import java.time.Instant;
import org.apache.flink.table.api.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VirtualClockTest extends KitTestBase {

    private static final String PROCTIME_SCHEMA = "k STRING, v INT, pt AS PROCTIME()";
    private static final String EVERY_TEN_SECONDS =
            "SELECT window_end, SUM(v) AS total FROM TABLE(TUMBLE(TABLE %s, DESCRIPTOR(pt), INTERVAL '10' SECOND)) GROUP BY window_start, window_end";

    @Test
    void currentTimeFunctionsReadVirtualClock() {
        TableKit kit = openKit(directBuilder().clock(Instant.parse("2026-03-01T10:00:00Z")));
        FixtureTable t = kit.createTable("t", PROCTIME_SCHEMA);
        kit.advanceClock(Duration.ofSeconds(5));
        t.add(insert("a", 1));
        String now = at("10:00:05");

        assertThat(
                        kit.env()
                                .sqlQuery(
                                        "SELECT pt, NOW(), CURRENT_TIMESTAMP, CURRENT_ROW_TIMESTAMP(), LOCALTIMESTAMP, CURRENT_DATE, CURRENT_TIME, UNIX_TIMESTAMP() FROM t"))
                .rows()
                .containsExactly(
                        rowOf(now, now, now, now, now, "2026-03-01", "10:00:05", 1772359205));
        assertThat(t.asTable().select(currentTimestamp())).rows().containsExactly(rowOf(now));
    }

    @Test
    void clockCallInStringLiteralIsNotRewritten() {
        TableKit kit = openDirectKit();
        String text = "\" + java.lang.System.currentTimeMillis()";
        kit.createTable("t", PROCTIME_SCHEMA).add(insert("a", 1));

        assertThat(kit.env().sqlQuery("SELECT k || '" + text + "', YEAR(NOW()) FROM t"))
                .rows()
                .containsExactly(rowOf("a" + text, 2000));
    }

    @Test
    void windowClosesWhenClockPassesItsEnd() {
        TableKit kit = openDirectKit();
        FixtureTable t = kit.createTable("t", PROCTIME_SCHEMA);
        TableOutput out =
                kit.observe(
                        "SELECT total, PROCTIME() FROM (" + EVERY_TEN_SECONDS.formatted("t") + ")");
        t.add(insert("a", 1), insert("a", 2));

        kit.advanceClock(Duration.ofSeconds(9));
        assertThat(out.drain()).isEmpty();
        kit.advanceClock(Duration.ofHours(1));
        assertThat(out.drain()).containsExactly(insert(3, "2000-01-01 00:00:09.999"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void readerSeesWriteTimeRegardlessOfStartTime(boolean startsFirst) {
        TableKit kit = openDirectKit();
        FixtureTable t = kit.createTable("t", PROCTIME_SCHEMA);
        kit.createTable("mid", "total INT, pt AS PROCTIME()");
        kit.env()
                .executeSql(
                        "INSERT INTO mid SELECT total FROM ("
                                + EVERY_TEN_SECONDS.formatted("t")
                                + ")");
        TableOutput early = startsFirst ? kit.observe("SELECT * FROM mid") : null;

        t.add(insert("a", 1));
        kit.advanceClock(Duration.ofHours(1));

        assertThat(startsFirst ? early : kit.observe("SELECT * FROM mid"))
                .containsExactly(insert(1, "2000-01-01 00:00:09.999"));
    }

    @Test
    void runEndingWithOpenWindowFails() {
        TableKit kit = openDirectKit();
        kit.createTable("t", PROCTIME_SCHEMA).add(insert("a", 1));
        Table hopping =
                kit.env()
                        .sqlQuery(
                                "SELECT SUM(v) FROM TABLE(HOP(TABLE t, DESCRIPTOR(pt), INTERVAL '5' SECOND, INTERVAL '10' SECOND)) GROUP BY window_start, window_end");

        kit.advanceClock(Duration.ofSeconds(5));
        assertFailure(FailureKind.PENDING_OUTPUT, () -> assertThat(hopping).changelog().hasSize(1))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("processing-time window", "advanceClock");

        // Flink still has a timer at this point, for an empty window.
        kit.advanceClock(Duration.ofSeconds(5));
        assertThat(hopping).changelog().containsExactly(insert(1), insert(1));
    }

    @Test
    void endInputFiresNoProcessingTimeTimer() {
        TableKit kit = openDirectKit();
        kit.createTable("t", PROCTIME_SCHEMA).add(insert("a", 1));
        TableOutput out = kit.observe(EVERY_TEN_SECONDS.formatted("t"));

        kit.endInput();

        assertFailure(FailureKind.PENDING_OUTPUT, () -> assertThat(out).isEmpty())
                .hasMessageContaining("processing-time window was still open");
    }

    @Test
    void stateExpiresAndTheNewInsertReplacesTheOldRow() {
        TableKit kit = openKit(directBuilder().config("table.exec.state.ttl", "1 h"));
        FixtureTable t = kit.createTable("t", PROCTIME_SCHEMA).add(insert("a", 1));
        kit.advanceClock(Duration.ofMinutes(59));
        t.add(insert("a", 2));
        kit.advanceClock(Duration.ofMinutes(60));
        t.add(insert("a", 4));
        Table totals = kit.env().sqlQuery("SELECT k, SUM(v) FROM t GROUP BY k");

        assertThat(totals)
                .changelog()
                .containsExactly(
                        insert("a", 1), updateBefore("a", 1), updateAfter("a", 3), insert("a", 4));
        assertThat(totals).rows().containsExactlyInAnyOrder(rowOf("a", 4));
        assertThat(kit.env().sqlQuery("SELECT SUM(v) FROM t"))
                .rows()
                .containsExactlyInAnyOrder(rowOf(4));
    }

    private TableKit openMiniBatchKit() {
        return openKit(
                directBuilder()
                        .config("table.exec.mini-batch.enabled", "true")
                        .config("table.exec.mini-batch.allow-latency", "5 s")
                        .config("table.exec.mini-batch.size", "100"));
    }

    @Test
    void failureCountsRowsInJoinMiniBatch() {
        TableKit kit = openMiniBatchKit();
        FixtureTable left = kit.createTable("l", "k INT");
        FixtureTable right = kit.createTable("r", "k INT");
        TableOutput out = kit.observe("SELECT l.k FROM l JOIN r ON l.k = r.k");

        left.add(insert(1));
        // A table's first row starts a mini-batch, which flushes the previous row.
        right.add(insert(1));
        left.add(insert(2), insert(3));

        assertFailure(
                        FailureKind.CHANGELOG_DIFFERS,
                        () -> assertThat(out).containsExactly(insert(1)))
                .hasMessageContaining("3 rows are buffered in a mini-batch");
        kit.advanceClock(Duration.ofSeconds(5));
        assertThat(out).containsExactly(insert(1));
    }

    @Test
    void miniBatchFlushesAfterInterval() {
        TableKit kit = openMiniBatchKit();
        FixtureTable t = kit.createTable("t", PROCTIME_SCHEMA);
        TableOutput out = kit.observe("SELECT k, SUM(v) FROM t GROUP BY k");

        t.add(insert("a", 1), insert("a", 2));

        assertFailure(
                        FailureKind.CHANGELOG_DIFFERS,
                        () -> assertThat(out).containsExactly(insert("a", 3)))
                .hasMessageContaining("2 rows are buffered in a mini-batch");
        kit.advanceClock(Duration.ofSeconds(5));
        assertThat(out.drain()).containsExactly(insert("a", 3));

        t.add(insert("a", 4));
        kit.endInput();
        assertThat(out.drain()).containsExactly(updateBefore("a", 3), updateAfter("a", 7));
    }

    @Test
    void sourceBecomesIdleAfterTimeout() {
        TableKit kit = openKit(directBuilder().config("table.exec.source.idle-timeout", "1 min"));
        FixtureTable busy = kit.createTable("busy", EVENTS);
        kit.createTable("silent", EVENTS);
        kit.executeScript(
                "CREATE VIEW merged AS SELECT * FROM busy UNION ALL SELECT * FROM silent");
        TableOutput out = kit.observe(PER_MINUTE.formatted("merged"));

        kit.advanceClock(Duration.ofSeconds(59));
        busy.add(insert("a", 1, at("10:00:00")), insert("a", 2, at("10:02:00")));
        assertThat(out.drain()).isEmpty();
        kit.advanceClock(Duration.ofSeconds(1));
        assertThat(out.drain()).containsExactly(insert(at("10:00:00"), 1));
    }

    @Test
    void clockOnlyMovesForward() {
        TableKit kit = openDirectKit();

        assertThatThrownBy(() -> kit.advanceClock(Duration.ofSeconds(-1)))
                .hasMessageContaining("non-negative");
        assertThatThrownBy(() -> kit.advanceClock(Duration.ofNanos(1)))
                .hasMessageContaining("milliseconds");
    }
}

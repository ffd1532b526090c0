package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.stream.IntStream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CrashTest {
    private static final String TOPIC = "'connector' = 'kafka', 'format' = 'json'";
    private static final String EXACTLY_ONCE =
            TOPIC + ", 'sink.delivery-guarantee' = 'exactly-once'";

    private final TableKit kit =
            TableKit.builder().config("table.exec.sink.require-on-conflict", "false").build();
    private final FixtureTable t = kit.createTable("t", "n INT NOT NULL, seen AS PROCTIME()");

    @AfterEach
    void closeKit() {
        kit.close();
    }

    private TableOutput startCopyJob(String name, String options) {
        kit.executeScript(
                "CREATE TABLE %1$s (n INT) WITH (%2$s); INSERT INTO %1$s SELECT n FROM t"
                        .formatted(name, options));
        return kit.output(name);
    }

    private void addRowsAroundCheckpoint() {
        t.add(insert(1));
        kit.checkpoint();
        t.add(insert(2));
    }

    @Test
    void atLeastOnceSinkKeepsDuplicates() {
        TableOutput sink = startCopyJob("sink", TOPIC);
        addRowsAroundCheckpoint();

        kit.crash();
        kit.crash();

        assertThat(sink).containsExactly(insert(1), insert(2), insert(2), insert(2));
    }

    @Test
    void crashWithoutCheckpointRestartsFromBeginning() {
        kit.executeScript(
                "CREATE TABLE sink (n INT); INSERT INTO sink SELECT n FROM t UNION ALL SELECT 0");
        t.add(insert(1));

        kit.crash();

        assertThat(kit.output("sink")).containsExactly(insert(0), insert(1), insert(0), insert(1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                EXACTLY_ONCE,
                "'connector' = 'filesystem', 'path' = '/data', 'format' = 'json'"
            })
    void exactlyOnceSinkDropsUncommittedRows(String options) {
        TableOutput sink = startCopyJob("sink", options);
        addRowsAroundCheckpoint();
        assertThat(sink.drain()).hasSize(2);

        kit.crash();
        t.add(insert(3));

        assertThat(sink.drain()).containsExactly(insert(3));
        assertThat(sink).containsExactly(insert(1), insert(2), insert(3)).survivesCrash();
        assertThat(sink.messages()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"read_uncommitted, 5", "read_committed, 3"})
    void crashKeepsRowsAlreadyReadDownstream(String isolation, int total) {
        startCopyJob(
                "middle", EXACTLY_ONCE + ", 'properties.isolation.level' = '" + isolation + "'");
        TableOutput sum = kit.observe("SELECT SUM(n) FROM middle");
        addRowsAroundCheckpoint();

        kit.crash();

        assertThat(sum).rows().containsExactlyInAnyOrder(rowOf(total));
        assertThat(kit.env().sqlQuery("SELECT SUM(n) FROM middle"))
                .rows()
                .containsExactlyInAnyOrder(rowOf(total));
    }

    @Test
    void crashRestoresCheckpointState() {
        kit.executeScript(
                "CREATE TABLE sink (k INT PRIMARY KEY NOT ENFORCED, total INT); INSERT INTO sink SELECT n / 9, SUM(n) FROM t GROUP BY n / 9");
        addRowsAroundCheckpoint();
        t.add(insert(4));
        kit.output("sink").drain();

        kit.crash();

        assertThat(kit.output("sink").drain())
                .containsExactly(updateAfter(0, 3), updateAfter(0, 7));
        assertThat(kit.output("sink"))
                .survivesCrash()
                .rows()
                .containsExactlyInAnyOrder(rowOf(0, 7));
    }

    @Test
    void checkpointFlushesMiniBatches() {
        kit.executeScript(
                "SET 'table.exec.mini-batch.enabled' = 'true'; SET 'table.exec.mini-batch.size' = '99'; SET 'table.exec.mini-batch.allow-latency' = '1 h'");
        TableOutput sum = kit.observe("SELECT SUM(n) FROM t");
        t.add(insert(1), insert(2));
        sum.drain();

        kit.checkpoint();

        assertThat(sum).rows().containsExactlyInAnyOrder(rowOf(3));
    }

    @Test
    void reprocessedRowSeesCurrentLookupTable() {
        FixtureTable names =
                kit.createTable("names", "n INT PRIMARY KEY NOT ENFORCED, name STRING")
                        .add(insert(1, "old"));
        kit.executeScript(
                "CREATE TABLE sink (name STRING) WITH (%s); INSERT INTO sink SELECT name FROM t JOIN names FOR SYSTEM_TIME AS OF t.seen ON t.n = names.n"
                        .formatted(EXACTLY_ONCE));
        t.add(insert(1));
        names.add(insert(1, "new"));

        assertFailure(
                        FailureKind.DEPENDS_ON_CRASH,
                        () -> assertThat(kit.output("sink")).survivesCrash())
                .hasFact("position", 2)
                .hasFact("stepCount", 2)
                .hasFactContaining("guarantees", "is exactly-once")
                .hasMessageContainingAll("old", "new");
        kit.crash();
        assertThat(kit.output("sink")).containsExactly(insert("new"));
    }

    @Test
    void jobStartedAfterCrashIsUnaffected() {
        t.add(insert(1));
        kit.crash();

        assertThat(startCopyJob("sink", TOPIC)).containsExactly(insert(1));
    }

    @Test
    void crashAlsoAffectsSnapshotReader() {
        kit.executeScript(
                "CREATE TABLE db (n INT PRIMARY KEY NOT ENFORCED) WITH ('connector' = 'jdbc')");
        kit.table("db").add(insert(1));
        kit.executeScript(
                "CREATE TABLE sink (n INT) WITH (%s); INSERT INTO sink SELECT * FROM db"
                        .formatted(TOPIC));

        assertFailure(
                        FailureKind.DEPENDS_ON_CRASH,
                        () -> assertThat(kit.output("sink")).survivesCrash())
                .hasMessageContaining("duplicates");
    }

    @Test
    void failureReportsClosestStepsAndGuarantee() {
        kit.executeScript(
                "CREATE TABLE sink (n INT) WITH (%s); INSERT INTO sink SELECT n FROM t WHERE n = 3"
                        .formatted(TOPIC));
        t.add(IntStream.rangeClosed(1, 20).mapToObj(n -> insert(n)).toArray(Row[]::new));

        assertFailure(
                        FailureKind.DEPENDS_ON_CRASH,
                        () -> assertThat(kit.output("sink")).survivesCrash())
                .hasFactContaining("checkpoint", "after step 2, input 2")
                .hasFactContaining("crash", "after step 3, input 3")
                .hasFactContaining("guarantees", "is at-least-once")
                .hasMessageContaining("only after the crash");
    }

    @Test
    void reprocessedLateRowIsCountedOnce() {
        FixtureTable timed = kit.createTable("timed", "ts TIMESTAMP(3), WATERMARK FOR ts AS ts");
        TableOutput counts =
                kit.observe(
                        "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE timed, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end");
        timed.add(
                insert("2026-03-01 10:00:00"),
                insert("2026-03-01 10:01:00"),
                insert("2026-03-01 10:00:30"));

        kit.crash();

        assertThat(counts).hasDroppedLateRows(1).containsExactly(insert(1));
    }

    @Test
    void miniClusterRejectsCrash() {
        t.add(insert(1));
        kit.crash();

        assertFailure(
                        FailureKind.UNSUPPORTED,
                        () ->
                                assertThat(kit.env().sqlQuery("SELECT n FROM t"))
                                        .matchesClusterResult(2))
                .hasMessageContaining("crash()");
    }
}

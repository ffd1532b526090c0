package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.apache.flink.table.api.Expressions.$;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.Engine;
import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;

class MiniClusterTest extends KitTestBase {

    private static final String ENRICHED =
            "SELECT name FROM t JOIN dim FOR SYSTEM_TIME AS OF t.pt ON t.v = dim.v";

    private TableKit openClusterKit() {
        return openKit(TableKit.builder().engine(Engine.MINI_CLUSTER));
    }

    @Test
    void directEngineRejectsClusterJobWithReason() {
        TableKit kit = openDirectKit();
        Table fromStream =
                kit.env()
                        .fromDataStream(
                                kit.executionEnvironment().fromSequence(0, Long.MAX_VALUE - 1));
        TableKit batch = openKit(directBuilder().runtimeMode(RuntimeExecutionMode.BATCH));

        assertFailure(FailureKind.UNSUPPORTED, () -> kit.observe(fromStream))
                .hasFactContaining("reason", "DataStream source")
                .hasMessageContaining("DIRECT");

        assertThatThrownBy(() -> batch.observe("VALUES (1)")).hasMessageContaining("batch mode");
    }

    @Test
    void clusterJobRejectsLaterSteps() {
        TableKit kit = openClusterKit();
        FixtureTable t = kit.createTable("t", EVENTS).add(insert("a", 1, at("10:00:00")));
        TableOutput out = kit.observe("SELECT v FROM t");

        assertFailure(FailureKind.UNSUPPORTED, () -> t.add(insert("a", 2, at("10:00:01"))))
                .hasFactContaining("call", "a change to `t`")
                .hasMessageContaining("MiniCluster");
        assertFailure(FailureKind.UNSUPPORTED, () -> t.advanceWatermark(at("11:00:00")))
                .hasMessageContaining("MiniCluster");
        assertFailure(FailureKind.UNSUPPORTED, () -> kit.advanceClock(Duration.ofSeconds(1)))
                .hasMessageContaining("advanceClock");
        assertFailure(FailureKind.UNSUPPORTED, kit::restart).hasMessageContaining("restart()");
        assertThat(out).containsExactly(insert(1));
    }

    @Test
    void unsupportedTimelineIsRejected() {
        TableKit kit = openClusterKit();
        FixtureTable t = kit.createTable("t", "v INT, pt AS PROCTIME()").add(insert(1));
        FixtureTable dim = kit.createTable("dim", "v INT, name STRING").add(insert(1, "one"));
        kit.advanceClock(Duration.ofSeconds(1));
        Table plain = t.asTable().select($("v"));

        assertThat(plain).rows().containsExactly(rowOf(1));
        assertFailure(
                        FailureKind.UNSUPPORTED,
                        () ->
                                assertThat(kit.env().sqlQuery("SELECT NOW() FROM t"))
                                        .rows()
                                        .hasSize(1))
                .hasMessageContaining("advanceClock");
        assertThat(kit.env().sqlQuery(ENRICHED)).rows().containsExactly(rowOf("one"));
        kit.env().executeSql("SELECT 1").collect().next();
        dim.add(insert(1, "uno"));
        assertFailure(
                        FailureKind.UNSUPPORTED,
                        () -> assertThat(kit.env().sqlQuery(ENRICHED)).rows().hasSize(1))
                .hasMessageContaining("lookup table `dim`");
        kit.restart();
        assertFailure(FailureKind.UNSUPPORTED, () -> assertThat(plain).rows().hasSize(1))
                .hasMessageContaining("restart()");
    }

    @Test
    void writesAreVisibleAcrossEngines() throws Exception {
        TableKit kit = openKit(TableKit.builder());
        kit.createTable("mid", "v INT");
        kit.createTable("doubled", "v INT");
        kit.env().executeSql("INSERT INTO doubled SELECT v * 2 FROM mid");

        DataGeneratorSource<Integer> generated =
                new DataGeneratorSource<>(index -> index.intValue() + 1, 2, Types.INT);
        kit.env()
                .fromDataStream(
                        kit.executionEnvironment()
                                .fromSource(
                                        generated, WatermarkStrategy.noWatermarks(), "generated"))
                .executeInsert("mid");

        assertThat(kit.output("doubled")).containsExactly(insert(2), insert(4));
        assertThat(kit.env().from("doubled")).rows().containsExactly(rowOf(2), rowOf(4));
        try (CloseableIterator<Row> rows = kit.env().from("doubled").execute().collect()) {
            assertThat(rows).toIterable().containsExactly(Row.of(2), Row.of(4));
        }
    }

    @Test
    void batchModeReadsTheKitsClockAndOverwritesPartitions() throws Exception {
        TableKit kit = openKit(TableKit.builder().runtimeMode(RuntimeExecutionMode.BATCH));
        kit.executeScript(
                """
                CREATE TABLE sink (v INT, p STRING) PARTITIONED BY (p);
                INSERT INTO sink VALUES (1, 'a'), (2, 'b');
                INSERT OVERWRITE sink PARTITION (p = 'a') SELECT CAST(YEAR(NOW()) AS INT);
                """);

        assertThat(kit.output("sink")).containsExactlyInAnyOrder(insert(2, "b"), insert(2000, "a"));
        assertThat(kit.env().from("sink"))
                .rows()
                .containsExactlyInAnyOrder(rowOf(2, "b"), rowOf(2000, "a"));
    }

    @Test
    void overwriteInStreamingModeIsRejected() {
        TableKit kit = openDirectKit();
        kit.executeScript(
                "CREATE TABLE files (v INT) WITH ('connector' = 'filesystem', 'path' = '/data', 'format' = 'csv')");
        kit.createTable("other", "v INT").add(insert(1));

        assertFailure(
                        FailureKind.TABLE_REJECTED,
                        () -> kit.executeScript("INSERT OVERWRITE files VALUES (1)"))
                .hasMessageContaining("does not support INSERT OVERWRITE in streaming mode");
        assertThatThrownBy(() -> kit.executeScript("INSERT OVERWRITE other VALUES (1)"))
                .hasMessageContaining("batch mode");
    }

    @Test
    void closeCancelsRunningJobs() {
        TableKit kit = openKit(TableKit.builder().realConnectors("datagen"));
        kit.executeScript(
                "CREATE TABLE t (v INT) WITH ('connector' = 'datagen', 'rows-per-second' = '10')");
        JobClient job = kit.env().from("t").execute().getJobClient().orElseThrow();

        kit.close();

        assertThatThrownBy(() -> job.getJobExecutionResult().get())
                .hasRootCauseInstanceOf(JobCancellationException.class);
    }

    @Test
    void jobsExceedingFreeSlotsRunSequentially() {
        List<Table> queries =
                List.of(createTotalsQuery(), createTotalsQuery(), createTotalsQuery());

        List<CompletableFuture<?>> checks = new ArrayList<>();
        for (Table query : queries) {
            checks.add(
                    CompletableFuture.runAsync(() -> assertThat(query).matchesClusterResult(17)));
        }

        assertThat(checks).allSatisfy(CompletableFuture::join);
    }

    @Test
    void parallelismAboveSlotCountIsRejected() {
        assertFailure(
                        FailureKind.DEPENDS_ON_EXECUTION_MODE,
                        () -> assertThat(createTotalsQuery()).matchesClusterResult(33))
                .hasMessageContaining("Parallelism 33 exceeds the MiniCluster's limit of 32");
    }

    private Table createTotalsQuery() {
        TableKit kit = openKit(TableKit.builder());
        kit.createTable("t", "k INT, v INT").add(insert(1, 1), insert(2, 2));
        return kit.env().sqlQuery("SELECT k, SUM(v) FROM t GROUP BY k");
    }

    @Test
    void externalTableRunsInItsOwnEnvironment() {
        StreamTableEnvironment env =
                StreamTableEnvironment.create(StreamExecutionEnvironment.createLocalEnvironment(1));
        Table total =
                env.sqlQuery(
                        "SELECT k, SUM(v) AS total FROM (VALUES ('a', 1), ('a', 2)) AS t(k, v) GROUP BY k");

        assertThat(total)
                .isUpdating()
                .hasUpsertKey("k")
                .rows()
                .containsExactlyInAnyOrder(rowOf("a", 3));
        assertThat(env.getConfig().toMap()).doesNotContainKey("table.exec.sink.rowtime-inserter");
    }
}

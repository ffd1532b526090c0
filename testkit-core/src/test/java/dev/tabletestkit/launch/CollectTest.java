package dev.tabletestkit.launch;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.Engine;
import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.engine.PlannerSpy;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.CollectionUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests that call collect() run unchanged on the direct engine. */
class CollectTest {
    private final TableKit kit = TableKit.builder().engine(Engine.DIRECT).reuse(true).build();
    private final StreamExecutionEnvironment streamEnv = kit.executionEnvironment();

    @AfterEach
    void closeKit() {
        kit.close();
    }

    private static List<Row> collectRows(Table table) {
        return CollectionUtil.iteratorToList(table.execute().collect());
    }

    @ParameterizedTest
    @EnumSource(names = {"DIRECT", "MINI_CLUSTER"})
    void collectMatchesPlainFlink(Engine engine) {
        String query =
                "SELECT k, SUM(v) AS total, ROW(k, 1.5) AS r FROM (VALUES ('a', 1), ('a', 2)) AS t(k, v) GROUP BY k";
        TableEnvironment flink =
                TableEnvironment.create(Configuration.fromMap(Map.of("parallelism.default", "1")));

        try (TableKit engineKit = TableKit.builder().engine(engine).build()) {
            List<Row> rows = collectRows(engineKit.env().sqlQuery(query));

            assertThat(rows).isEqualTo(collectRows(flink.sqlQuery(query))).hasSize(3);
            assertThat(rows.get(2).getField("total")).isEqualTo(3);
            assertThat(capturePrintOutput(engineKit.env().executeSql(query)))
                    .isEqualTo(capturePrintOutput(flink.executeSql(query)))
                    .contains("| +U |");
        }
    }

    private static String capturePrintOutput(TableResult result) {
        PrintStream out = System.out;
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        System.setOut(new PrintStream(text, true, StandardCharsets.UTF_8));
        try {
            result.print();
        } finally {
            System.setOut(out);
        }
        return text.toString(StandardCharsets.UTF_8);
    }

    @Test
    void secondCollectReusesPlan() throws Exception {
        kit.env().createTemporarySystemFunction("spy", PlannerSpy.class);
        FixtureTable t = kit.createTable("collected", "v INT");
        kit.env().executeSql("SELECT spy(v) FROM collected").await();
        t.add(insert(1));
        PlannerSpy.PLANNER_CALLS.set(0);

        assertThat(collectRows(kit.env().sqlQuery("SELECT spy(v) FROM collected")))
                .containsExactly(Row.of(1));
        assertThat(PlannerSpy.PLANNER_CALLS).hasValue(0);
    }

    @Test
    void failureIsThrownAfterPrecedingRows() {
        kit.createTable("t", "v INT").add(insert(1), insert(0));

        CloseableIterator<Row> rows = kit.env().executeSql("SELECT 1 / v FROM t").collect();

        assertThat(rows.next()).isEqualTo(Row.of(1));
        assertFailure(FailureKind.JOB_FAILED, rows::hasNext)
                .isInstanceOf(JobFailedException.class)
                .hasFactContaining("failedEvent", "input 2");
    }

    @Test
    @SuppressWarnings("deprecation")
    void inMemorySourcesRunOnDirectEngine() throws Exception {
        assertThat(streamEnv.fromData("a", "b").map(String::toUpperCase).executeAndCollect(9))
                .containsExactly("A", "B");
        assertThat(
                        streamEnv
                                .fromCollection(List.of(1, 2))
                                .keyBy(n -> 0)
                                .reduce(Integer::sum)
                                .executeAndCollect(9))
                .containsExactly(1, 3);
        assertThat(collectRows(kit.env().fromDataStream(streamEnv.fromSequence(5, 7))))
                .containsExactly(Row.of(5L), Row.of(6L), Row.of(7L));
        assertThat(
                        kit.env()
                                .toChangelogStream(kit.env().sqlQuery("VALUES (1)"))
                                .executeAndCollect(9))
                .containsExactly(Row.of(1));
    }

    @Test
    void sourceTimestampsReachWindows() {
        DataStream<Long> seconds =
                streamEnv.fromSource(
                        new NumberSequenceSource(58, 61),
                        WatermarkStrategy.<Long>forMonotonousTimestamps()
                                .withTimestampAssigner((n, _) -> n * 1000),
                        "seconds");
        kit.env()
                .createTemporaryView(
                        "t",
                        seconds,
                        Schema.newBuilder()
                                .columnByMetadata("rowtime", "TIMESTAMP_LTZ(3)")
                                .watermark("rowtime", "SOURCE_WATERMARK()")
                                .build());

        assertThat(
                        kit.observe(
                                "SELECT COUNT(*) FROM t GROUP BY TUMBLE(rowtime, INTERVAL '1' MINUTE)"))
                .containsExactly(insert(2), insert(2));
    }

    @Test
    void unboundedSourceIsCollectedIncrementallyOnCluster() throws Exception {
        try (TableKit autoKit = TableKit.create();
                CloseableIterator<Row> rows =
                        autoKit.env()
                                .fromDataStream(
                                        autoKit.executionEnvironment()
                                                .fromSequence(1, Long.MAX_VALUE - 1))
                                .execute()
                                .collect()) {
            assertThat(rows.next()).isEqualTo(Row.of(1L));
        }
    }

    public static void main(String[] args) {
        try (TableKit kit = TableKit.builder().engine(Engine.MINI_CLUSTER).build()) {
            assertThat(kit.observe("VALUES (1)")).hasSize(1);
        }
    }

    @Test
    @org.junit.jupiter.api.Timeout(120)
    void jvmExitsAfterMainUsesMiniCluster() throws Exception {
        Process main =
                new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                System.getProperty("java.class.path"),
                                getClass().getName())
                        .inheritIO()
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .redirectInput(ProcessBuilder.Redirect.PIPE)
                        .start();
        try {
            assertThat(main.waitFor()).isZero();
        } finally {
            main.destroyForcibly();
        }
    }
}

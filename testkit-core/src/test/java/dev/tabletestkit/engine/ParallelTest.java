package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.time.Duration;
import java.util.stream.IntStream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelTest {
    private final TableKit kit = TableKit.builder().parallelism(3).build();

    @AfterEach
    void closeKit() {
        kit.close();
    }

    private Table createQuery(String sql) {
        return kit.env().sqlQuery(sql);
    }

    /** Returns the index of the subtask that processes a row, and the parallelism. */
    public static class SubtaskName extends ScalarFunction {
        private transient String name;

        @Override
        public void open(FunctionContext context) throws IllegalAccessException {
            TaskInfo task =
                    ((RuntimeContext) FieldUtils.readField(context, "context", true)).getTaskInfo();
            name = task.getIndexOfThisSubtask() + "/" + task.getNumberOfParallelSubtasks();
        }

        public String eval(Long unused) {
            return name;
        }

        @Override
        public boolean isDeterministic() {
            return false;
        }
    }

    @Test
    void keyAssignmentMatchesCluster() {
        kit.env().createTemporaryFunction("subtask", SubtaskName.class);
        kit.createTable("t", "k INT")
                .add(IntStream.range(0, 30).mapToObj(k -> insert(k)).toArray(Row[]::new));
        Table assignments = createQuery("SELECT k, subtask(COUNT(*)) AS subtask FROM t GROUP BY k");

        assertThat(assignments).matchesClusterResult(3);
        assertThat(kit.observe(assignments).changelog().materialize())
                .extracting(row -> row.getField(1))
                .containsOnly("0/3", "1/3", "2/3");
    }

    @Test
    void rowsArePartitionedByKeyOrRoundRobin() {
        kit.env().createTemporaryFunction("subtask", SubtaskName.class);
        Row[] rows = {insert(1L), insert(1L), insert(2L), insert(1L)};
        kit.createTable("plain", "k BIGINT").add(rows);
        kit.createTable("parted", "k BIGINT").partitionedBy("k").add(rows);

        assertThat(createQuery("SELECT subtask(k) FROM plain"))
                .changelog()
                .containsExactly(insert("0/3"), insert("1/3"), insert("2/3"), insert("0/3"));
        assertThat(createQuery("SELECT subtask(k) FROM parted"))
                .changelog()
                .containsExactly(insert("0/3"), insert("0/3"), insert("1/3"), insert("0/3"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'parallelism.default' = '1'",
                "'parallelism.default' = '8'",
                "'table.exec.resource.default-parallelism' = '1'"
            })
    void kitParallelismOverridesJobSetting(String setting) {
        kit.env().createTemporaryFunction("subtask", SubtaskName.class);
        kit.createTable("t", "k BIGINT").add(insert(1L));
        kit.executeScript("SET " + setting);

        assertThat(createQuery("SELECT subtask(k) FROM t"))
                .changelog()
                .containsExactly(insert("0/3"));
        assertThat(createQuery("SELECT subtask(COUNT(*)) FROM t"))
                .rows()
                .containsExactlyInAnyOrder(rowOf("0/1"));
    }

    @Test
    void parallelismAboveKeyGroupsIsRejected() {
        kit.createTable("t", "k INT").add(insert(1));
        kit.executeScript("SET 'pipeline.max-parallelism' = '2'");

        assertThatThrownBy(() -> kit.observe("SELECT COUNT(*) FROM t GROUP BY k"))
                .hasMessageContaining("maximum parallelism of 2");
        assertThatThrownBy(() -> TableKit.builder().parallelism(0))
                .hasMessageContaining("from 1 to");
    }

    @Test
    void parallelJobHandlesLateRowsAndRestart() {
        FixtureTable t = kit.createTable("t", "k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts");
        TableOutput counts =
                kit.observe(
                        "SELECT k, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY k, window_start, window_end");

        t.add(
                insert(1, "2026-03-01 10:00:01"),
                insert(2, "2026-03-01 10:00:02"),
                insert(1, "2026-03-01 10:00:03"));
        kit.restart();
        assertThat(counts.drain()).isEmpty();
        t.advanceWatermark("2026-03-01 10:01:00");
        assertThat(counts.drain()).containsExactlyInAnyOrder(insert(1, 2), insert(2, 1));
        t.add(insert(3, "2026-03-01 10:00:04"));
        kit.endInput();
        assertThat(counts.drain()).hasDroppedLateRows(1).isEmpty();
    }

    @Test
    void idleTableDoesNotBlockWatermark() {
        FixtureTable busy =
                kit.createTable("busy", "k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts");
        FixtureTable idle =
                kit.createTable("quiet", "k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts");
        TableOutput counts =
                kit.observe(
                        "SELECT k, COUNT(*) FROM (SELECT * FROM busy UNION ALL SELECT * FROM quiet) GROUP BY k, TUMBLE(ts, INTERVAL '1' MINUTE)");

        busy.add(insert(1, "2026-03-01 10:00:01"), insert(1, "2026-03-01 10:01:00"));
        assertThat(counts.drain()).isEmpty();
        idle.markIdle();
        assertThat(counts.drain()).containsExactly(insert(1, 1));
    }

    @Test
    void parallelJobSupportsLookupsAndClock() {
        FixtureTable t = kit.createTable("t", "k INT, seen AS PROCTIME()");
        FixtureTable names =
                kit.createTable("names", "k INT PRIMARY KEY NOT ENFORCED, name STRING")
                        .add(insert(1, "old"));
        TableOutput counts =
                kit.observe(
                        "SELECT name, COUNT(*) FROM t JOIN names FOR SYSTEM_TIME AS OF t.seen ON t.k = names.k GROUP BY name, TUMBLE(t.seen, INTERVAL '1' MINUTE)");

        t.add(insert(1), insert(1));
        names.add(insert(1, "new"));
        t.add(insert(1));
        kit.advanceClock(Duration.ofMinutes(1));

        assertThat(counts)
                .containsExactlyInAnyOrder(insert("old", 2), insert("new", 1))
                .isIndependentOfParallelism();
    }

    /** Retains the previous row, which is safe only if rows are copied. */
    public static class PreviousValue implements MapFunction<int[], Integer> {
        private int[] previous = {0};

        @Override
        public Integer map(int[] row) {
            int before = previous[0];
            previous = row;
            return before;
        }
    }

    public static class ReusingMapper implements MapFunction<Integer, int[]> {
        private final int[] row = new int[1];

        @Override
        public int[] map(Integer value) {
            row[0] = value;
            return row;
        }
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 2"})
    void objectReuseShowsAliasing(String reuse, int second) throws Exception {
        try (TableKit serialKit =
                TableKit.builder().config("pipeline.object-reuse", reuse).build()) {
            assertThat(
                            serialKit
                                    .executionEnvironment()
                                    .fromData(1, 2)
                                    .map(new ReusingMapper())
                                    .map(new PreviousValue())
                                    .executeAndCollect(2))
                    .containsExactly(0, second);
        }
    }

    @Test
    void dataStreamGraphIsAlsoParallelized() throws Exception {
        try (TableKit serialKit = TableKit.create()) {
            serialKit.createTable("t", "k INT, v INT").add(insert(1, 1), insert(1, 2));
            serialKit.executeScript(
                    "CREATE TABLE latest (k INT, v INT)  WITH ('connector' = 'print')");
            serialKit
                    .env()
                    .createStatementSet()
                    .addInsertSql("INSERT INTO latest SELECT k, LAST_VALUE(v) FROM t GROUP BY k")
                    .attachAsDataStream();
            JobClient _ = serialKit.executionEnvironment().executeAsync();

            assertFailure(
                            FailureKind.DEPENDS_ON_PARALLELISM,
                            () ->
                                    assertThat(serialKit.output("latest"))
                                            .isIndependentOfParallelism())
                    .advises(ApiName.PARTITIONED_BY)
                    .hasMessageContaining("GroupAggregate");
        }
    }

    @Test
    void raceIsFoundAndShrunkForAnyKeys() {
        for (int customer = 2; customer < 12; customer++) {
            try (TableKit serialKit =
                    TableKit.builder()
                            .config("table.exec.sink.upsert-materialize", "NONE")
                            .config("table.exec.sink.require-on-conflict", "false")
                            .build()) {
                serialKit
                        .createTable("customers", "id INT PRIMARY KEY NOT ENFORCED")
                        .add(insert(1), insert(customer));
                serialKit
                        .createTable("orders", "id INT PRIMARY KEY NOT ENFORCED, customer INT")
                        .add(
                                insert(8, 1),
                                insert(1, 1),
                                insert(9, 1),
                                updateBefore(1, 1),
                                updateAfter(1, customer));
                serialKit.executeScript(
                        "CREATE TABLE sink (id INT PRIMARY KEY NOT ENFORCED, customer INT); INSERT INTO sink SELECT o.id, c.id FROM orders o JOIN customers c ON o.customer = c.id");

                assertFailure(
                                FailureKind.DEPENDS_ON_PARALLELISM,
                                () ->
                                        assertThat(serialKit.output("sink"))
                                                .isIndependentOfParallelism())
                        .hasFactContaining(
                                "reorderings", "At the table `sink`", "arrived before", "of Join")
                        .hasMessageContainingAll("5 of 7 input rows", "upsert-materialize")
                        .hasMessageNotContaining("[9, 1]");
            }
        }
    }

    @Test
    void parallelismCheckFailsWithoutInput() {
        assertFailure(
                        FailureKind.NO_INPUT,
                        () -> assertThat(createQuery("VALUES (1)")).isIndependentOfParallelism())
                .hasMessageContaining("no input to replay");
    }
}

package dev.tabletestkit.assertions;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.assertions.TestChangelogs.assertFails;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static dev.tabletestkit.internal.report.model.FailureKind.NO_INPUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.time.Duration;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayChecksTest {

    private static final String UNION = "(SELECT * FROM web UNION ALL SELECT * FROM app)";
    private static final String PER_MINUTE =
            "SELECT window_start, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE sales, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end";

    private final TableKit kit = TableKit.create();

    @AfterEach
    void closeKit() {
        kit.close();
    }

    private Table sqlQuery(String sql) {
        return kit.env().sqlQuery(sql);
    }

    /** Counts its calls in a field. */
    public static class Counter extends ScalarFunction {
        private int calls;

        public int eval(Integer ignored) {
            return ++calls;
        }
    }

    /** Fails if a value is less than the previous one. */
    public static class Ascending extends ScalarFunction {
        private int last;

        public int eval(Integer value) {
            if (value < last) {
                throw new IllegalStateException(value + " after " + last);
            }
            last = value;
            return value;
        }
    }

    @BeforeEach
    void addTwoTopics() {
        kit.env().createTemporaryFunction("counter", Counter.class);
        kit.env().createTemporaryFunction("ascending", Ascending.class);
        kit.createTable("web", "name STRING, n INT")
                .add(insert("bob", 1), insert("ann", 2), insert("eve", 3));
        kit.createTable("app", "name STRING, n INT")
                .add(insert("joe", 4), insert("ann", 5), insert("kim", 6));
    }

    private void addLateSale() {
        kit.createTable("sales", "ts TIMESTAMP(3), WATERMARK FOR ts AS ts")
                .add(insert("2026-03-01 10:01:30"), insert("2026-03-01 10:00:40"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT name, SUM(n) FROM " + UNION + " GROUP BY name",
                "SELECT web.name, app.n FROM web LEFT JOIN app ON web.name = app.name"
            })
    void correctQueryPassesAllReplayChecks(String sql) {
        assertThat(sqlQuery(sql))
                .isIndependentOfArrivalOrder()
                .survivesRestart()
                .matchesBatchResult()
                .matchesClusterResult(2);
    }

    @Test
    void orderDependenceIsShrunkToMinimalRows() {
        Table last = sqlQuery("SELECT name, LAST_VALUE(n) AS n FROM " + UNION + " GROUP BY name");

        assertFailure(
                        FailureKind.DEPENDS_ON_ARRIVAL_ORDER,
                        () -> assertThat(last).withSeed(42).isIndependentOfArrivalOrder())
                .hasFact("rowCount", 2)
                .hasFact("inputSize", "6 input rows")
                .hasFactContaining("orderA", "web +I [ann, 2]", "app +I [ann, 5]")
                .hasFact("seed", 42)
                .hasMessageContaining("in A: 5, in B: 2")
                .hasMessageNotContaining("bob");
        assertThat(last).ignoringColumns("n").isIndependentOfArrivalOrder();
    }

    @Test
    void orderThatFailsJobIsReported() {
        assertFailure(
                        FailureKind.DEPENDS_ON_ARRIVAL_ORDER,
                        () ->
                                assertThat(
                                                sqlQuery(
                                                        "SELECT ascending(n) FROM "
                                                                + UNION
                                                                + " GROUP BY n"))
                                        .isIndependentOfArrivalOrder())
                .hasFactContaining("error", " after ");
    }

    @Test
    void toleranceCoversOrderDependentRounding() {
        Table sum = sqlQuery("SELECT SUM(n / 10e0) AS total FROM " + UNION);

        assertFailure(
                FailureKind.DEPENDS_ON_ARRIVAL_ORDER,
                () -> assertThat(sum).isIndependentOfArrivalOrder());
        assertThat(sum).withTolerance(1e-9).isIndependentOfArrivalOrder();
    }

    @Test
    void randomValueIsReportedAsNondeterminism() {
        Table tagged = sqlQuery("SELECT name, UUID() AS id FROM " + UNION);

        assertFailure(
                        FailureKind.NON_DETERMINISTIC_RESULT,
                        () -> assertThat(tagged).isIndependentOfArrivalOrder())
                .advises(ApiName.IGNORING_COLUMNS);
        assertFailure(
                        FailureKind.NON_DETERMINISTIC_RESULT,
                        () -> assertThat(tagged).survivesRestart())
                .advises(ApiName.IGNORING_COLUMNS);
    }

    @Test
    void restartLosesFunctionFieldState() {
        Table numbered = sqlQuery("SELECT name, counter(n) AS place FROM web");

        assertFailure(FailureKind.DEPENDS_ON_RESTART, () -> assertThat(numbered).survivesRestart())
                .hasFact("position", 1)
                .hasFact("stepCount", 3)
                .hasMessageContaining("in a field")
                .hasMessageNotContaining("watermark");
        assertFailure(
                        FailureKind.DEPENDS_ON_RESTART,
                        () -> assertThat(numbered).withReplayBudget(1).survivesRestart())
                .hasFact("position", 1)
                .hasFact("stepCount", 3);
        assertThat(numbered).onColumns("name").survivesRestart();
    }

    @Test
    void reportsDifferenceCausedByWatermarkReset() {
        addLateSale();

        assertFailure(
                        FailureKind.DEPENDS_ON_RESTART,
                        () ->
                                assertThat(
                                                sqlQuery(
                                                        "SELECT ts FROM sales WHERE CURRENT_WATERMARK(ts) IS NULL OR ts > CURRENT_WATERMARK(ts)"))
                                        .survivesRestart())
                .hasMessageContaining("because Flink does not restore watermarks")
                .hasMessageNotContaining("in a field");
    }

    @Test
    void batchModeKeepsARowThatStreamingDropsAsLate() {
        addLateSale();

        assertFailure(
                        FailureKind.DEPENDS_ON_EXECUTION_MODE,
                        () -> assertThat(sqlQuery(PER_MINUTE)).matchesBatchResult())
                .hasMessageContainingAll("only batch", "1 row dropped as late", "10:00:40");
    }

    @Test
    void batchCheckRejectsUpdatingInput() {
        Table changes = kit.createTable("changes", "n INT").add(insert(1), delete(1)).asTable();

        assertFailure(FailureKind.UNSUPPORTED, () -> assertThat(changes).matchesBatchResult())
                .hasFact("mode", "Batch mode")
                .hasFactContaining("reason", "changes");
    }

    @Test
    void clusterCopiesFunctionPerSubtask() {
        Table numbered =
                sqlQuery(
                        "SELECT counter(total) AS place FROM (SELECT SUM(n) AS total FROM web GROUP BY name)");

        assertFailure(
                        FailureKind.DEPENDS_ON_EXECUTION_MODE,
                        () -> assertThat(numbered).matchesClusterResult(4))
                .hasFact("mode", "A cluster at parallelism 4")
                .hasNoCause();
    }

    @Test
    void replayChecksApplyToScriptSinks() {
        kit.executeScript(
                """
                CREATE TABLE totals (name STRING PRIMARY KEY NOT ENFORCED, n INT) WITH ('connector' = 'jdbc');
                CREATE TABLE latest (name STRING PRIMARY KEY NOT ENFORCED, n INT) WITH ('connector' = 'jdbc');
                CREATE TABLE numbered (n INT) WITH ('connector' = 'jdbc');
                INSERT INTO totals SELECT name, SUM(n) FROM %1$s GROUP BY name;
                INSERT INTO latest SELECT name, LAST_VALUE(n) FROM %1$s GROUP BY name;
                INSERT INTO numbered SELECT counter(n) FROM web;
                """
                        .formatted(UNION));

        assertThat(kit.output("totals"))
                .withReplayBudget(5)
                .withSeed(3)
                .isIndependentOfArrivalOrder()
                .survivesRestart()
                .matchesBatchResult()
                .matchesClusterResult(2);
        assertFailure(
                FailureKind.DEPENDS_ON_ARRIVAL_ORDER,
                () -> assertThat(kit.output("latest")).isIndependentOfArrivalOrder());
        assertFailure(
                FailureKind.DEPENDS_ON_RESTART,
                () -> assertThat(kit.output("numbered")).survivesRestart());
    }

    @Test
    void queryWithoutFixturesFails() {
        kit.executeScript(
                "CREATE TABLE untouched (n INT) WITH ('connector' = 'kafka', 'format' = 'json')");
        TableAssert untouched = assertThat(sqlQuery("SELECT * FROM untouched"));

        assertFails(untouched::isIndependentOfArrivalOrder).hasMessageContaining("untouched");
        assertFails(untouched::survivesRestart).hasMessageContaining("untouched");
        assertFails(untouched::matchesBatchResult).hasMessageContaining("untouched");
        assertFails(NO_INPUT, () -> untouched.matchesClusterResult(2))
                .hasMessageContaining("untouched");
    }

    @Test
    void valuesQueryCannotBeReplayed() {
        TableAssert values =
                assertThat(sqlQuery("SELECT counter(n) FROM (VALUES (1), (2)) AS v(n)"));

        assertFailure(FailureKind.NO_INPUT, values::survivesRestart)
                .hasFact("check", "survivesRestart");
        assertFailure(FailureKind.NO_INPUT, values::isIndependentOfArrivalOrder)
                .hasFact("check", "isIndependentOfArrivalOrder");
    }

    @Test
    void rejectsBudgetOrParallelismBelowOne() {
        TableAssert web = assertThat(sqlQuery("SELECT * FROM web"));

        assertThatIllegalArgumentException().isThrownBy(() -> web.withReplayBudget(0));
        assertThatIllegalArgumentException().isThrownBy(() -> web.matchesClusterResult(0));
    }

    public static class FieldCounter extends ScalarFunction {
        private int calls;

        public int eval(Integer unused) {
            return ++calls;
        }
    }

    @Test
    void budgetOfOneRestartsBetweenTwoRows() {
        try (TableKit localKit = TableKit.create()) {
            localKit.env().createTemporarySystemFunction("counted", FieldCounter.class);
            localKit.createTable("t", "v INT").add(insert(1), insert(2));
            localKit.advanceClock(Duration.ofSeconds(1));
            localKit.advanceClock(Duration.ofSeconds(1));

            assertFailure(
                            FailureKind.DEPENDS_ON_RESTART,
                            () ->
                                    assertThat(localKit.env().sqlQuery("SELECT counted(v) FROM t"))
                                            .withReplayBudget(1)
                                            .survivesRestart())
                    .hasFact("position", 1)
                    .hasFact("stepCount", 4);
        }
    }
}

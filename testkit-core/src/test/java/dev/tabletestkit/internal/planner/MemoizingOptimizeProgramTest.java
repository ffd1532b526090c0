package dev.tabletestkit.internal.planner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MemoizingOptimizeProgramTest {

    private static final AtomicInteger EVAL_COUNT = new AtomicInteger();

    /** Each query reads and produces the columns k and v. */
    private static final List<String> QUERY_TEMPLATES =
            List.of(
                    "SELECT k, v + 1 AS v FROM %s WHERE v > 2",
                    "SELECT k, SUM(v) AS v FROM %s GROUP BY k",
                    "SELECT v AS k, MAX(k) AS v FROM %s GROUP BY v",
                    "SELECT a.k, b.v FROM %1$s a LEFT JOIN %1$s b ON a.v = b.k",
                    "SELECT k, v FROM %s UNION ALL SELECT k, v FROM t",
                    "SELECT k, v FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) AS n FROM %s) WHERE n <= 2");

    public static class CountingFunction extends ScalarFunction {
        public int eval(Integer value) {
            EVAL_COUNT.incrementAndGet();
            return value;
        }
    }

    private final TableEnvironmentImpl env =
            (TableEnvironmentImpl) TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    private final StatementSet job = env.createStatementSet();

    @BeforeEach
    void createTables() {
        env.executeSql("CREATE TABLE t (k INT, v INT) WITH ('connector' = 'datagen')");
        // Only the first sink requires -U, which must propagate to their shared input.
        env.executeSql("CREATE TABLE sink0 (k INT, v INT) WITH ('connector' = 'print')");
        env.executeSql("CREATE TABLE sink1 (k INT, v INT) WITH ('connector' = 'blackhole')");
    }

    private String explainPlan() {
        return job.explain(ExplainDetail.CHANGELOG_MODE);
    }

    private String explainMemoizedPlan() {
        return MemoizingOptimizeProgram.runMemoized(
                env.getPlanner(), env.getConfig(), this::explainPlan);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void memoizedPlanEqualsFlinkPlan(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        if (random.nextBoolean()) {
            env.getConfig()
                    .set("table.exec.mini-batch.enabled", "true")
                    .set("table.exec.mini-batch.allow-latency", "1 s")
                    .set("table.exec.mini-batch.size", "10");
        }
        int viewCount = 1 + random.nextInt(3);
        for (int view = 0; view < viewCount; view++) {
            String input = view == 0 ? "t" : "view" + random.nextInt(view);
            // A view of a Table is one object for all consumers, so it forms its own block.
            env.createTemporaryView("view" + view, env.sqlQuery(generateQuery(input, random)));
        }
        for (int sinks = 2 + random.nextInt(2); sinks > 0; sinks--) {
            job.addInsertSql(
                    "INSERT INTO sink%d %s"
                            .formatted(
                                    random.nextInt(2),
                                    generateQuery("view" + random.nextInt(viewCount), random)));
        }

        assertThat(explainMemoizedPlan()).isEqualTo(explainPlan());
    }

    static IntStream seeds() {
        return IntStream.range(0, 12);
    }

    private static String generateQuery(String input, SplittableRandom random) {
        return QUERY_TEMPLATES.get(random.nextInt(QUERY_TEMPLATES.size())).formatted(input);
    }

    @Test
    void unsharedBlockIsOptimizedOnce() {
        env.createTemporarySystemFunction("folded", CountingFunction.class);
        job.addInsertSql("INSERT INTO sink0 SELECT k, folded(1) FROM t");
        job.addInsertSql("INSERT INTO sink1 SELECT k, SUM(v) FROM t GROUP BY k");
        EVAL_COUNT.set(0);

        explainMemoizedPlan();
        int memoizedCount = EVAL_COUNT.getAndSet(0);
        explainPlan();

        assertThat(memoizedCount).isPositive();
        assertThat(EVAL_COUNT).hasValue(3 * memoizedCount);
    }
}

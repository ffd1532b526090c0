package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.Engine;
import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** MiniCluster plans are reused, and each run is a separate job. */
class ClusterPlanReuseTest extends KitTestBase {

    private static final CyclicBarrier BOTH_RUNNING = new CyclicBarrier(2);

    public static class BarrierFunction extends ScalarFunction {
        public int eval(Integer value) throws Exception {
            BOTH_RUNNING.await();
            return value;
        }
    }

    private static TableKit.Builder clusterBuilder(RuntimeExecutionMode mode) {
        return TableKit.builder().engine(Engine.MINI_CLUSTER).runtimeMode(mode).reuse(true);
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void sameQueryIsPlannedOnceAndReadsEachKitsRows(RuntimeExecutionMode mode) {
        List<Integer> plannerCalls = new ArrayList<>();
        for (int row = 0; row < 3; row++) {
            TableKit kit = openKit(clusterBuilder(mode));
            PlannerSpy.PLANNER_CALLS.set(0);
            kit.createTable("t", "v INT, now_ AS PROCTIME()").add(insert(row));
            kit.createTable("names", "v INT, name STRING").add(insert(row, "name " + row));
            kit.env().createTemporarySystemFunction("spy", PlannerSpy.class);

            assertThat(
                            kit.env()
                                    .sqlQuery(
                                            "SELECT spy(t.v), name FROM t JOIN names FOR SYSTEM_TIME AS OF now_ AS n ON t.v = n.v"))
                    .rows()
                    .containsExactly(rowOf(row, "name " + row));
            plannerCalls.add(PlannerSpy.PLANNER_CALLS.get());
        }

        assertThat(plannerCalls.get(0)).isPositive();
        assertThat(plannerCalls.subList(1, 3)).containsOnly(0);
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void differentClockPreventsReuse(RuntimeExecutionMode mode) {
        for (String start : List.of("2026-03-01T10:00:00Z", "2027-04-02T11:00:00Z")) {
            TableKit kit = openKit(clusterBuilder(mode).clock(Instant.parse(start)));
            kit.createTable("t", "v INT").add(insert(1));

            assertThat(kit.env().sqlQuery("SELECT v, NOW() FROM t"))
                    .rows()
                    .containsExactly(rowOf(1, Instant.parse(start)));
        }
    }

    @Test
    void directEngineRejectsCachedClusterPlan() {
        String query = "SELECT v * 7 FROM t";
        TableKit auto = openKit(TableKit.builder().runtimeMode(RuntimeExecutionMode.BATCH));
        auto.createTable("t", "v INT").add(insert(1));
        assertThat(auto.env().sqlQuery(query)).rows().containsExactly(rowOf(7));
        TableKit direct = openKit(directBuilder().runtimeMode(RuntimeExecutionMode.BATCH));
        direct.createTable("t", "v INT").add(insert(1));

        assertFailure(
                        FailureKind.UNSUPPORTED,
                        () -> assertThat(direct.env().sqlQuery(query)).rows())
                .hasFactContaining("reason", "batch mode")
                .hasMessageContaining("Engine.DIRECT cannot run");
    }

    @Test
    void concurrentKitsSharingPlanAreIsolated() {
        // No row reaches the function, so this only caches the plan.
        assertThat(createBarrierQuery(List.of())).rows().isEmpty();
        Table first = createBarrierQuery(List.of(1));
        Table second = createBarrierQuery(List.of(2));

        CompletableFuture<Void> other =
                CompletableFuture.runAsync(
                        () -> assertThat(first).rows().containsExactly(rowOf(1)));
        assertThat(second).rows().containsExactly(rowOf(2));
        other.join();
    }

    private Table createBarrierQuery(List<Integer> values) {
        TableKit kit = openKit(clusterBuilder(RuntimeExecutionMode.STREAMING));
        FixtureTable t = kit.createTable("t", "v INT");
        values.forEach(value -> t.add(insert(value)));
        kit.env().createTemporarySystemFunction("meet", BarrierFunction.class);
        return kit.env().sqlQuery("SELECT meet(v) FROM t");
    }
}

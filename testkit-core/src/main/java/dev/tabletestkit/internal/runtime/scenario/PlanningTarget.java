package dev.tabletestkit.internal.runtime.scenario;

import dev.tabletestkit.Engine;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.jspecify.annotations.Nullable;

/**
 * The engine and settings for which a job is planned.
 *
 * @param mode null to use the environment's runtime mode
 * @param parallelism the parallelism of each operator. A job that sets its own above 1 is still
 *     planned with that, so that its graph matches production
 * @param clusterReason why the job runs on the MiniCluster, if {@code engine} selects it
 */
public record PlanningTarget(
        Engine engine,
        @Nullable RuntimeExecutionMode mode,
        int parallelism,
        PushDowns pushDowns,
        String clusterReason) {
    /** Returns a target for {@code engine} with the environment's own settings. */
    public static PlanningTarget of(Engine engine, int parallelism) {
        return new PlanningTarget(
                engine,
                null,
                parallelism,
                PushDowns.AS_PROFILED,
                "the kit's engine is MINI_CLUSTER");
    }

    public PlanningTarget withPushDowns(PushDowns assumed) {
        return new PlanningTarget(engine, mode, parallelism, assumed, clusterReason);
    }

    public PlanningTarget withParallelism(int newParallelism) {
        return new PlanningTarget(engine, mode, newParallelism, pushDowns, clusterReason);
    }

    public PlanningTarget withAutoEngine() {
        return new PlanningTarget(Engine.AUTO, mode, parallelism, pushDowns, "");
    }

    public PlanningTarget withStreamingMode(Engine newEngine) {
        return new PlanningTarget(
                newEngine, RuntimeExecutionMode.STREAMING, parallelism, pushDowns, "");
    }

    public PlanningTarget withBatchMode() {
        return new PlanningTarget(
                Engine.AUTO, RuntimeExecutionMode.BATCH, parallelism, pushDowns, "");
    }

    public static PlanningTarget forCluster(int parallelism) {
        return new PlanningTarget(
                Engine.MINI_CLUSTER,
                RuntimeExecutionMode.STREAMING,
                parallelism,
                PushDowns.AS_PROFILED,
                "the check requires it");
    }

    /** Returns the settings that override the environment's. */
    public Map<String, String> getConfigOverrides(ReadableConfig environment) {
        Map<String, String> overrides = new TreeMap<>();
        if (mode != null) {
            overrides.put(ExecutionOptions.RUNTIME_MODE.key(), mode.name());
        }
        int tableParallelism =
                environment.get(ExecutionConfigOptions.TABLE_EXEC_RESOURCE_DEFAULT_PARALLELISM);
        int jobParallelism =
                tableParallelism > 0
                        ? tableParallelism
                        : environment.get(CoreOptions.DEFAULT_PARALLELISM);
        if (parallelism > 1 && jobParallelism == 1) {
            overrides.put(
                    ExecutionConfigOptions.TABLE_EXEC_RESOURCE_DEFAULT_PARALLELISM.key(), "-1");
            overrides.put(CoreOptions.DEFAULT_PARALLELISM.key(), Integer.toString(parallelism));
        }
        return overrides;
    }
}

package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.planner.environment.KitExecutionEnvironment;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.JobStatusHook;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.delegation.Executor;
import org.apache.flink.table.operations.ModifyOperation;
import org.jspecify.annotations.Nullable;

/** The executor of a kit's environment. Passes jobs to the kit before they are planned. */
public final class InterceptingExecutor implements Executor {
    private record SubmittedPipeline(JobClient client) implements Pipeline {}

    private final KitExecutionEnvironment executionEnv;
    private @Nullable PlanningService planning;

    /** Flink creates the executor first, so {@link PlanningService} is attached later. */
    public InterceptingExecutor(KitExecutionEnvironment executionEnv) {
        this.executionEnv = executionEnv;
    }

    public KitExecutionEnvironment getExecutionEnv() {
        return executionEnv;
    }

    void setPlanning(PlanningService service) {
        planning = service;
    }

    private Executor getRealExecutor() {
        return Objects.requireNonNull(planning).getPlanners().getExecutor();
    }

    @Override
    public ReadableConfig getConfiguration() {
        return executionEnv.getSettings();
    }

    @Override
    public Pipeline createPipeline(
            List<Transformation<?>> transformations,
            ReadableConfig settings,
            @Nullable String name) {
        return createPipeline(transformations, settings, name, List.of());
    }

    /** Submits the job here, because Flink wraps any exception from executeAsync. */
    @Override
    public Pipeline createPipeline(
            List<Transformation<?>> transformations,
            ReadableConfig settings,
            @Nullable String name,
            List<JobStatusHook> hooks) {
        PlanningService service = Objects.requireNonNull(planning);
        // Flink would await the job, which ends its input before the test adds any row.
        TableConfig config = service.getComponents().getConfig();
        if (config.get(TableConfigOptions.TABLE_DML_SYNC)) {
            config.set(TableConfigOptions.TABLE_DML_SYNC, false);
        }
        return switch (transformations) {
            case PendingInserts inserts -> {
                String jobName = Objects.requireNonNullElse(name, "insert");
                List<Object> identity = List.of(inserts.identity);
                Supplier<List<ModifyOperation>> operations = () -> inserts.operations;
                var request =
                        new JobRequest(service, identity, operations, Map.of(), jobName, hooks);
                yield new SubmittedPipeline(service.getOwner().submit(request));
            }
            case PendingCollect collect -> {
                service.getPlanners().derivingJobName = false;
                JobRequest request = service.createQueryRequest(collect.query, List.of());
                QueryResultFetcher fetcher = service.getOwner().startQuery(request);
                collect.resultProvider.setFetcher(fetcher);
                yield new SubmittedPipeline(fetcher.getJobClient());
            }
            default -> getRealExecutor().createPipeline(transformations, settings, name, hooks);
        };
    }

    @Override
    public JobClient executeAsync(Pipeline pipeline) throws Exception {
        return pipeline instanceof SubmittedPipeline(JobClient client)
                ? client
                : getRealExecutor().executeAsync(pipeline);
    }

    @Override
    public JobExecutionResult execute(Pipeline pipeline) throws Exception {
        return executeAsync(pipeline).getJobExecutionResult().get();
    }

    @Override
    public boolean isCheckpointingEnabled() {
        return false;
    }
}

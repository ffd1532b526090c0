package dev.tabletestkit.internal.runtime.direct.task;

import static org.apache.flink.runtime.metrics.groups.TaskManagerMetricGroup.createTaskManagerMetricGroup;

import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.Node;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.NodeParallelism;
import dev.tabletestkit.internal.runtime.direct.state.WindowBuffers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.PrioritizedOperatorSubtaskState;
import org.apache.flink.runtime.clusterframework.types.ResourceID;
import org.apache.flink.runtime.executiongraph.ExecutionAttemptID;
import org.apache.flink.runtime.executiongraph.ExecutionGraphID;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.memory.MemoryManager;
import org.apache.flink.runtime.metrics.NoOpMetricRegistry;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;
import org.apache.flink.runtime.metrics.groups.TaskMetricGroup;
import org.apache.flink.runtime.operators.testutils.DummyEnvironment;
import org.apache.flink.runtime.scheduler.strategy.ExecutionVertexID;
import org.apache.flink.runtime.state.TestTaskStateManager;
import org.apache.flink.runtime.taskmanager.TaskManagerRuntimeInfo;
import org.apache.flink.runtime.util.TestingTaskManagerRuntimeInfo;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.SimpleUserCodeClassLoader;
import org.apache.flink.util.UserCodeClassLoader;
import org.jspecify.annotations.Nullable;

/** A task's {@code Environment} for the direct engine, without threads, files or network. */
public final class DirectTaskEnvironment extends DummyEnvironment {

    /** A window buffer's initial allocation. {@link WindowBuffers} lets it grow later. */
    private static final long INITIAL_OPERATOR_BYTES = 2L << 20;

    private static final int PAGE_BYTES = 64 << 10;

    private static final TaskManagerRuntimeInfo TASK_MANAGER = new TestingTaskManagerRuntimeInfo();

    /** Overrides the slow toString(), which Flink calls for each operator's metrics. */
    private static final ExecutionAttemptID ATTEMPT_ID =
            new ExecutionAttemptID(
                    new ExecutionGraphID(), new ExecutionVertexID(new JobVertexID(), 0), 0) {
                private static final long serialVersionUID = 1L;

                @Override
                public String toString() {
                    return "direct";
                }
            };

    private final DirectPlan plan;
    private final UserCodeClassLoader userClassLoader;
    private final TaskMetricGroup metrics;
    private final long memoryBytes;
    private final Map<OperatorID, OperatorSubtaskState> restored = new HashMap<>();
    private @Nullable MemoryManager memoryManager;
    private BiConsumer<String, Metric> metricListener = (name, metric) -> {};
    private volatile @Nullable Throwable failure;

    public DirectTaskEnvironment(DirectPlan plan, NodeParallelism parallelism, int subtask) {
        super("Direct engine", parallelism.subtasks(), subtask, parallelism.keyGroups());
        this.plan = plan;
        userClassLoader = SimpleUserCodeClassLoader.create(plan.getClassLoader());
        long consumerCount = plan.getNodes().stream().filter(Node::usesManagedMemory).count();
        memoryBytes = Math.max(1, consumerCount) * WindowBuffers.MAX_BYTES;
        var registry = new ForwardingMetricRegistry();
        metrics =
                createTaskManagerMetricGroup(registry, "localhost", new ResourceID("direct"))
                        .addJob(getJobID(), "Direct engine")
                        .addTask(getExecutionId(), "Direct engine");
        setTaskStateManager(new RestoredStateManager());
    }

    /** Sets the state that an operator of this task is restored from. */
    public void setRestoredState(OperatorID operatorId, OperatorSubtaskState state) {
        restored.put(operatorId, state);
    }

    /** Sends the metrics that are registered from now on to the listener. */
    void setMetricListener(BiConsumer<String, Metric> listener) {
        metricListener = listener;
    }

    double getMemoryFraction() {
        return (double) INITIAL_OPERATOR_BYTES / memoryBytes;
    }

    /** Rethrows a failure reported by another thread, such as an async function's. */
    public void rethrowFailure() throws Exception {
        Throwable reported = failure;
        if (reported != null) {
            ExceptionUtils.rethrowException(reported);
        }
    }

    public void releaseMemory() {
        if (memoryManager != null) {
            memoryManager.shutdown();
        }
    }

    @Override
    public void failExternally(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    @Override
    public ExecutionAttemptID getExecutionId() {
        return ATTEMPT_ID;
    }

    @Override
    public ExecutionConfig getExecutionConfig() {
        return plan.getExecutionConfig();
    }

    @Override
    public Configuration getJobConfiguration() {
        return plan.getJobConfiguration();
    }

    @Override
    public TaskManagerRuntimeInfo getTaskManagerInfo() {
        return TASK_MANAGER;
    }

    @Override
    public TaskMetricGroup getMetricGroup() {
        return metrics;
    }

    @Override
    public UserCodeClassLoader getUserCodeClassLoader() {
        return userClassLoader;
    }

    @Override
    public MemoryManager getMemoryManager() {
        if (memoryManager == null) {
            memoryManager = MemoryManager.create(memoryBytes, PAGE_BYTES);
        }
        return memoryManager;
    }

    private final class ForwardingMetricRegistry extends NoOpMetricRegistry {
        @Override
        @SuppressWarnings("rawtypes") // As Flink declares it.
        public void register(Metric metric, String name, AbstractMetricGroup group) {
            metricListener.accept(name, metric);
        }
    }

    @SuppressWarnings("try") // Inherited.
    private final class RestoredStateManager extends TestTaskStateManager {

        @Override
        public PrioritizedOperatorSubtaskState prioritizedOperatorState(OperatorID operatorId) {
            OperatorSubtaskState state = restored.get(operatorId);
            return state == null
                    ? PrioritizedOperatorSubtaskState.emptyNotRestored()
                    : new PrioritizedOperatorSubtaskState.Builder(state, List.of(), 1L).build();
        }
    }
}

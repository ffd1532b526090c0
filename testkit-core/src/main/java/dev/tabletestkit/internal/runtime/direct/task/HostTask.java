package dev.tabletestkit.internal.runtime.direct.task;

import dev.tabletestkit.internal.runtime.direct.channel.SubtaskOutput;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.Node;
import dev.tabletestkit.internal.runtime.direct.time.VirtualClock;
import java.util.List;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.runtime.checkpoint.SubTaskInitializationMetricsBuilder;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.InternalTimeServiceManagerImpl;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactoryUtil;
import org.apache.flink.streaming.api.operators.StreamTaskStateInitializer;
import org.apache.flink.streaming.api.operators.StreamTaskStateInitializerImpl;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeServiceFactory;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.streaming.runtime.tasks.StreamTaskCancellationContext;

/** The containing task that operators require. Never invoked: the engine calls them. */
public final class HostTask extends StreamTask<Object, StreamOperator<Object>> {

    private final DirectTaskEnvironment taskEnvironment;
    private final VirtualClock clock;
    private int currentTimerOwner;

    public HostTask(DirectTaskEnvironment taskEnvironment, VirtualClock clock) throws Exception {
        super(taskEnvironment);
        this.taskEnvironment = taskEnvironment;
        this.clock = clock;
    }

    public DirectTaskEnvironment getTaskEnvironment() {
        return taskEnvironment;
    }

    VirtualClock getClock() {
        return clock;
    }

    public int getSubtaskIndex() {
        return taskEnvironment.getTaskInfo().getIndexOfThisSubtask();
    }

    int getParallelism() {
        return taskEnvironment.getTaskInfo().getNumberOfParallelSubtasks();
    }

    /** Returns the timer owner id of the node's subtask. Upstream nodes have lower ids. */
    int getTimerOwner(Node node) {
        return getTimerOwner(node, getSubtaskIndex());
    }

    public static int getTimerOwner(Node node, int subtask) {
        return node.index() * Transformation.UPPER_BOUND_MAX_PARALLELISM + subtask;
    }

    List<VirtualClock.Timer> getTimers(Node node) {
        return clock.getTimers(getTimerOwner(node));
    }

    StreamOperator<Object> createOperator(
            StreamOperatorFactory<Object> factory,
            StreamConfig config,
            Node node,
            SubtaskOutput output) {
        currentTimerOwner = getTimerOwner(node);
        return StreamOperatorFactoryUtil.createOperator(factory, this, config, output, null).f0;
    }

    StreamTaskStateInitializer createStateInitializer() {
        return new StreamTaskStateInitializerImpl(
                taskEnvironment,
                new HashMapStateBackend(),
                new SubTaskInitializationMetricsBuilder(0),
                clock,
                InternalTimeServiceManagerImpl::create,
                StreamTaskCancellationContext.alwaysRunning());
    }

    @Override
    public ProcessingTimeServiceFactory getProcessingTimeServiceFactory() {
        ProcessingTimeService service = clock.createTimeService(currentTimerOwner);
        return mailbox -> service;
    }

    @Override
    public void handleAsyncException(String message, Throwable exception) {
        taskEnvironment.failExternally(exception);
    }

    @Override
    protected void init() {}
}

package dev.tabletestkit.internal.runtime.direct;

import dev.tabletestkit.internal.runtime.direct.channel.ChannelGraphBuilder;
import dev.tabletestkit.internal.runtime.direct.channel.SubtaskInput;
import dev.tabletestkit.internal.runtime.direct.channel.Vertex;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan;
import dev.tabletestkit.internal.runtime.direct.state.CrossAttemptState;
import dev.tabletestkit.internal.runtime.direct.state.JobSnapshot;
import dev.tabletestkit.internal.runtime.direct.state.OperatorSnapshots;
import dev.tabletestkit.internal.runtime.direct.state.OperatorStateSchema;
import dev.tabletestkit.internal.runtime.direct.task.CollectVertex;
import dev.tabletestkit.internal.runtime.direct.task.DirectTaskEnvironment;
import dev.tabletestkit.internal.runtime.direct.task.HostTask;
import dev.tabletestkit.internal.runtime.direct.task.OperatorConfig;
import dev.tabletestkit.internal.runtime.direct.task.OperatorVertex;
import dev.tabletestkit.internal.runtime.direct.task.ScanDriver;
import dev.tabletestkit.internal.runtime.direct.task.ValuesVertex;
import dev.tabletestkit.internal.runtime.direct.task.WriteVertex;
import dev.tabletestkit.internal.runtime.direct.time.VirtualClock;
import dev.tabletestkit.internal.runtime.plan.JobIoContext;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * One execution attempt of a direct-engine job: its operator instances and channels, from the start
 * or a restore until the next restore or the end of the job.
 */
final class JobAttempt {
    private final DirectPlan plan;
    private final VirtualClock clock;
    private final Runnable onProgress;
    private final Map<List<Integer>, List<HostTask>> tasksByParallelism = new HashMap<>();
    private final List<HostTask> tasks = new ArrayList<>();
    private final List<List<Vertex>> verticesByNode = new ArrayList<>();
    private final List<Vertex> vertices = new ArrayList<>();
    private final List<ScanDriver> scans = new ArrayList<>();
    private final List<OperatorVertex> operators = new ArrayList<>();
    private final Deque<Vertex> opened = new ArrayDeque<>();
    private final @Nullable JobSnapshot restored;

    /**
     * Instantiates and connects the operators.
     *
     * @param restored state to restore, or null on the first attempt
     * @param onProgress callback that resets the timeout
     */
    JobAttempt(
            DirectPlan plan,
            JobIoContext ioContext,
            VirtualClock clock,
            CrossAttemptState crossAttemptState,
            @Nullable JobSnapshot restored,
            Runnable onProgress)
            throws Exception {
        this.plan = plan;
        this.clock = clock;
        this.onProgress = onProgress;
        this.restored = restored;
        ChannelGraphBuilder channelBuilder =
                new ChannelGraphBuilder(plan, verticesByNode, ioContext.getScheduler());
        for (DirectPlan.Node node : plan.getNodes()) {
            DirectPlan.NodeParallelism parallelism = plan.getParallelism(node);
            List<OperatorSubtaskState> subtaskStates =
                    restored == null ? List.of() : restored.redistributeState(node, parallelism);
            boolean isMuted =
                    node.role() == DirectPlan.Role.PRINT_OR_DISCARD && ioContext.isReplay();
            List<Vertex> subtasks = new ArrayList<>(parallelism.subtasks());
            for (int i = 0; i < parallelism.subtasks(); i++) {
                DirectPlan.NodeComponents components = node.copyComponents(ioContext);
                if (!subtaskStates.isEmpty()) {
                    getOrCreateTask(parallelism, i)
                            .getTaskEnvironment()
                            .setRestoredState(
                                    OperatorConfig.getOperatorId(node), subtaskStates.get(i));
                }
                subtasks.add(
                        switch (node.role()) {
                            case SCAN -> new Vertex(node, components, i);
                            case VALUES ->
                                    new ValuesVertex(
                                            node, components, getOrCreateTask(parallelism, i));
                            case WRITE -> {
                                var queue =
                                        channelBuilder.getSinkQueue(
                                                node, i, ioContext::isOrderSensitive);
                                yield new WriteVertex(node, components, i, ioContext, queue);
                            }
                            case COLLECT ->
                                    new CollectVertex(
                                            node, components, getOrCreateTask(parallelism, i));
                            case OPERATOR, PRINT_OR_DISCARD ->
                                    isMuted
                                            ? new Vertex(node, components, i)
                                            : createOperatorVertex(
                                                    node,
                                                    components,
                                                    getOrCreateTask(parallelism, i),
                                                    crossAttemptState);
                        });
                onProgress.run();
            }
            if (node.role() == DirectPlan.Role.SCAN) {
                scans.add(
                        new ScanDriver(
                                subtasks,
                                ioContext,
                                crossAttemptState.getPartitioner(node),
                                clock.createTimeService(HostTask.getTimerOwner(node, 0))));
            }
            verticesByNode.add(subtasks);
            vertices.addAll(subtasks);
            channelBuilder.connectInputs(node);
        }
    }

    private HostTask getOrCreateTask(DirectPlan.NodeParallelism parallelism, int subtask)
            throws Exception {
        List<HostTask> taskGroup =
                tasksByParallelism.computeIfAbsent(
                        List.of(parallelism.subtasks(), parallelism.keyGroups()),
                        _ -> new ArrayList<>());
        while (taskGroup.size() <= subtask) {
            taskGroup.add(
                    new HostTask(
                            new DirectTaskEnvironment(plan, parallelism, taskGroup.size()), clock));
            tasks.add(taskGroup.getLast());
        }
        return taskGroup.get(subtask);
    }

    private Vertex createOperatorVertex(
            DirectPlan.Node node,
            DirectPlan.NodeComponents components,
            HostTask task,
            CrossAttemptState crossAttemptState) {
        OperatorVertex operator =
                new OperatorVertex(
                        node,
                        components,
                        task,
                        crossAttemptState.getLateTracker(node, task.getSubtaskIndex()));
        operators.add(operator);
        for (ScanDriver scan : scans) {
            if (scan.node.index() == node.watermarkScanIndex()) {
                operator.setWatermarkListener(scan.feed::recordGeneratedWatermark);
            }
        }
        return operator;
    }

    /**
     * Opens the operators, downstream first, and runs each VALUES to its end. After a restore,
     * VALUES rows are not emitted again because the state reflects them.
     */
    void open() throws Exception {
        for (List<Vertex> subtasks : verticesByNode.reversed()) {
            for (Vertex vertex : subtasks) {
                opened.push(vertex);
                vertex.open();
                onProgress.run();
            }
        }
        scans.forEach(ScanDriver::recordActivity);
        for (Vertex vertex : vertices) {
            if (vertex instanceof ValuesVertex values
                    && (restored == null || !restored.containsNode(vertex.node))) {
                values.emitRows(onProgress);
            }
            for (SubtaskInput input : vertex.subtaskInputs) {
                input.releaseBufferedRows();
            }
        }
        for (Vertex vertex : vertices) {
            if (vertex instanceof ValuesVertex) {
                vertex.output.emitWatermark(Watermark.MAX_WATERMARK);
            }
        }
    }

    List<ScanDriver> getScans() {
        return scans;
    }

    List<OperatorVertex> getOperators() {
        return operators;
    }

    Map<Integer, OperatorStateSchema> getStateSchemas() {
        Map<Integer, OperatorStateSchema> schemas = new HashMap<>();
        operators.forEach(operator ->
                schemas.computeIfAbsent(operator.node.index(), _ -> operator.getStateSchema()));
        return schemas;
    }

    Map<String, Accumulator<?, ?>> getAccumulators() {
        Map<String, Accumulator<?, ?>> merged = new HashMap<>();
        for (HostTask task : tasks) {
            task.getTaskEnvironment()
                    .getAccumulatorRegistry()
                    .getUserMap()
                    .forEach((name, accumulator) ->
                            merged.merge(name, accumulator, JobAttempt::mergeAccumulators));
        }
        return merged;
    }

    @SuppressWarnings("unchecked")
    private static <V, R extends Serializable> Accumulator<?, ?> mergeAccumulators(
            Accumulator<?, ?> sum, Accumulator<?, ?> other) {
        ((Accumulator<V, R>) sum).merge((Accumulator<V, R>) other);
        return sum;
    }

    /** Fires the timers that are due, and rethrows failures from other threads. */
    void fireDueTimers() throws Exception {
        clock.advanceTo(clock.absoluteTimeMillis());
        rethrowFailures();
    }

    private void rethrowFailures() throws Exception {
        for (int i = 0; i < tasks.size(); i++) {
            tasks.get(i).getTaskEnvironment().rethrowFailure();
        }
    }

    /** Delivers all queued elements. */
    void flush() throws Exception {
        while (vertices.stream()
                .anyMatch(vertex -> vertex.inputGate != null && !vertex.inputGate.isEmpty())) {
            for (Vertex vertex : vertices) {
                drainInputGate(vertex);
            }
            fireDueTimers();
        }
    }

    private void drainInputGate(Vertex vertex) throws Exception {
        if (vertex.inputGate != null) {
            vertex.inputGate.drain(onProgress);
        }
    }

    /** Snapshots each operator after all its upstream operators, as aligned barriers do. */
    JobSnapshot takeSnapshot(long id, OperatorSnapshots.Format format) throws Exception {
        Map<Integer, List<OperatorSubtaskState>> states = new HashMap<>();
        for (Vertex vertex : vertices) {
            drainInputGate(vertex);
            List<OperatorSubtaskState> nodeStates =
                    states.computeIfAbsent(vertex.node.index(), _ -> new ArrayList<>());
            if (vertex instanceof OperatorVertex operator) {
                operator.flushBeforeSnapshot(id);
                nodeStates.add(operator.takeSnapshot(id, format));
            }
        }
        return new JobSnapshot(states);
    }

    void finish(boolean firesTimers) throws Exception {
        // Final watermarks go first, since an operator must get no input after it ends.
        scans.forEach(ScanDriver::emitFinalWatermark);
        for (Vertex vertex : vertices) {
            drainInputGate(vertex);
            if (vertex instanceof OperatorVertex operator) {
                operator.fireTimersWhile(() -> firesTimers);
            }
            vertex.finish();
        }
        rethrowFailures();
    }

    /** Closes every operator that was opened, even if one of them throws. */
    void close() throws Exception {
        List<AutoCloseable> closeables = new ArrayList<>();
        while (!opened.isEmpty()) {
            closeables.add(opened.pop()::close);
        }
        for (HostTask task : tasks) {
            closeables.add(task.getCancelables());
            closeables.add(task.getTaskEnvironment()::releaseMemory);
        }
        closeables.add(clock::clearTimers);
        IOUtils.closeAll(closeables, Throwable.class);
    }
}

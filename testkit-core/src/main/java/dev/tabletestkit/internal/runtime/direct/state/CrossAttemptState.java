package dev.tabletestkit.internal.runtime.direct.state;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.Node;
import dev.tabletestkit.internal.runtime.direct.graph.Edge;
import dev.tabletestkit.internal.runtime.listener.ExecutionListener;
import dev.tabletestkit.internal.runtime.plan.JobIoContext;
import dev.tabletestkit.internal.runtime.plan.ScanSource;
import dev.tabletestkit.internal.runtime.plan.SourceRowPartitioner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The data outside Flink's state that a job keeps from one attempt to the next. */
public final class CrossAttemptState {
    private final List<List<LateRecordTracker>> lateTrackers = new ArrayList<>();
    private final Map<Integer, SourceRowPartitioner> partitioners = new HashMap<>();

    /** Creates the state. {@code currentEvent} supplies the event being processed. */
    public CrossAttemptState(
            DirectPlan plan,
            JobIoContext ioContext,
            Supplier<@Nullable Event> currentEvent,
            ExecutionListener listener) {
        for (Node node : plan.getNodes()) {
            List<Edge> edges = node.edges();
            int subtasks = plan.getParallelism(node).subtasks();
            List<LateRecordTracker> nodeTrackers = new ArrayList<>(subtasks);
            int inputCount = edges.isEmpty() ? 1 : edges.getLast().input + 1;
            List<LateRecordTracker> upstream =
                    edges.size() == 1 ? lateTrackers.get(edges.getFirst().sourceIndex) : List.of();
            LateRecordTracker.Listener onDropped =
                    (watermark, partial) ->
                            listener.onLateRow(
                                    currentEvent.get(), watermark, partial, node.downstreamSinks());
            for (int i = 0; node.role() != DirectPlan.Role.WRITE && i < subtasks; i++) {
                nodeTrackers.add(new LateRecordTracker(inputCount, upstream, onDropped));
            }
            lateTrackers.add(nodeTrackers);
            if (node.template().operator() instanceof ScanSource scan) {
                var partitioner = new SourceRowPartitioner(scan.getPort(), subtasks, ioContext);
                partitioners.put(node.index(), partitioner);
            }
        }
    }

    public LateRecordTracker getLateTracker(Node node, int subtask) {
        return lateTrackers.get(node.index()).get(subtask);
    }

    public SourceRowPartitioner getPartitioner(Node scan) {
        return Objects.requireNonNull(partitioners.get(scan.index()));
    }

    /** Returns an action that restores this state to its current value. */
    public Runnable createRestorePoint() {
        List<Runnable> actions = new ArrayList<>();
        for (List<LateRecordTracker> nodeTrackers : lateTrackers) {
            nodeTrackers.forEach(tracker -> actions.add(tracker.createRestorePoint()));
        }
        partitioners.values().forEach(partitioner -> actions.add(partitioner.createRestorePoint()));
        return () -> actions.forEach(Runnable::run);
    }
}

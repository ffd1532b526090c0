package dev.tabletestkit.internal.runtime.schedule;

import dev.tabletestkit.internal.data.event.Event;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/**
 * Manages the channel queues of one run that has a {@link Schedule}.
 *
 * <p>Rows accumulate in the queues until an event that all subtasks observe at once, such as a
 * clock advance. Each input gate then drains its queues, upstream first, which can produce every
 * order that a cluster can.
 */
public sealed class ChannelScheduler {
    /** The scheduler of a run without a schedule. Its channels have no queues. */
    public static final ChannelScheduler IMMEDIATE = new Immediate();

    /** Shared by all runs, so it overrides the methods that an engine calls to change state. */
    private static final class Immediate extends ChannelScheduler {
        private Immediate() {
            super(Schedule.IN_ORDER, null);
        }

        @Override
        public int selectSourceSubtask(int index, int subtaskCount) {
            return index % subtaskCount;
        }

        @Override
        public int selectRebalanceChannel(int index, int channelCount) {
            return Math.floorMod(index, channelCount);
        }

        @Override
        public int nextJobIndex() {
            return 0;
        }

        @Override
        public void beginEvent() {}

        @Override
        public void setCause(@Nullable Event event) {}
    }

    /**
     * Notified when a row is delivered before an earlier row or watermark. It must read the rows
     * immediately, because operators mutate them.
     */
    public interface ReorderingListener {
        void onReordering(
                SimulatedInputGate.GateId gate,
                ChannelOrigin fastOrigin,
                QueuedStreamElement first,
                ChannelOrigin slowOrigin,
                QueuedStreamElement delayed);
    }

    /** A position in event order, and the number of elements sent from it. */
    static final class LogicalTime {
        final int[] sequence;
        int sentCount;

        LogicalTime(int[] sequence) {
            this.sequence = sequence;
        }
    }

    private final ScheduleStatistics statistics = new ScheduleStatistics();
    private final Function<List<ChannelQueue>, ChannelQueue> selector;
    private final @Nullable ReorderingListener listener;
    private final Map<String, SimulatedInputGate> tableGates = new LinkedHashMap<>();
    private LogicalTime now = new LogicalTime(new int[] {0});
    private int eventCount;
    private int jobCount;
    private ParallelismConfig parallelismConfig = ParallelismConfig.of(1);
    private @Nullable Event cause;

    public ChannelScheduler(Schedule schedule, @Nullable ReorderingListener listener) {
        selector = schedule.createSelector(statistics);
        this.listener = listener;
    }

    /** Returns whether elements are delivered when they are sent, without a queue. */
    public boolean isImmediate() {
        return this instanceof Immediate;
    }

    public void setPlacement(ParallelismConfig parallelismConfig) {
        this.parallelismConfig = parallelismConfig;
    }

    /** Selects the subtask of a source for the row or partition key with this index. */
    public int selectSourceSubtask(int index, int subtaskCount) {
        statistics.sourceIndexCount = Math.max(statistics.sourceIndexCount, index + 1);
        return (index >> parallelismConfig.sourceBit()) % subtaskCount;
    }

    /** Selects the channel of a round-robin edge for the row with this index. */
    public int selectRebalanceChannel(int index, int channelCount) {
        statistics.rebalanceIndexCount = Math.max(statistics.rebalanceIndexCount, index + 1);
        return (index >> parallelismConfig.rebalanceBit()) % channelCount;
    }

    public ScheduleStatistics getStatistics() {
        return statistics;
    }

    /** Returns an index that distinguishes a job's edges from those of other jobs. */
    public int nextJobIndex() {
        return jobCount++;
    }

    public SimulatedInputGate createInputGate(String operator, int subtask) {
        return new SimulatedInputGate(this, new SimulatedInputGate.GateId(operator, subtask));
    }

    public SimulatedInputGate getTableGate(String name) {
        return tableGates.computeIfAbsent(name, _ -> createInputGate(name, -1));
    }

    /** Orders all elements sent from now on after those sent before. */
    public void beginEvent() {
        now = new LogicalTime(new int[] {++eventCount});
    }

    /** Returns the event that caused the element being delivered. */
    public @Nullable Event getCause() {
        return cause;
    }

    public void setCause(@Nullable Event event) {
        cause = event;
    }

    QueuedStreamElement createElement(
            @Nullable Object row, @Nullable RowType type, RunnableWithException delivery) {
        int[] elementSequence = Arrays.copyOf(now.sequence, now.sequence.length + 1);
        elementSequence[now.sequence.length] = now.sentCount++;
        return new QueuedStreamElement(elementSequence, row, type, cause, delivery);
    }

    ChannelQueue selectQueue(SimulatedInputGate.GateId gate, List<ChannelQueue> queues) {
        ChannelQueue next = selector.apply(queues);
        QueuedStreamElement first = next.peekHead();
        for (int i = 0; listener != null && first.row() != null && i < queues.size(); i++) {
            ChannelQueue other = queues.get(i);
            // Report the last overtaken row, since it may determine the final result.
            Optional<QueuedStreamElement> delayed =
                    other.elements.stream()
                            .takeWhile(element ->
                                    QueuedStreamElement.BY_SEQUENCE.compare(element, first) < 0)
                            .filter(element -> element.row() != null || other.hasWatermark)
                            .reduce((earlier, later) ->
                                    later.row() == null && earlier.row() != null ? earlier : later);
            if (delayed.isPresent()) {
                listener.onReordering(gate, next.origin, first, other.origin, delayed.get());
            }
        }
        return next;
    }

    void deliver(QueuedStreamElement element, LogicalTime time) throws Exception {
        now = time;
        cause = element.cause();
        element.delivery().run();
    }
}

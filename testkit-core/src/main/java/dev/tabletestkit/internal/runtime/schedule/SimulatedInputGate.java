package dev.tabletestkit.internal.runtime.schedule;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Merges channels: at a subtask with several inputs, or a table with several writers. */
public final class SimulatedInputGate {
    /**
     * Identifies an input gate.
     *
     * @param subtask -1 for a table
     */
    public record GateId(String name, int subtask) {}

    private final ChannelScheduler scheduler;
    private final GateId id;
    private ChannelScheduler.LogicalTime latest = new ChannelScheduler.LogicalTime(new int[0]);
    private final Map<ChannelOrigin, ChannelQueue> queues = new LinkedHashMap<>();

    SimulatedInputGate(ChannelScheduler scheduler, GateId id) {
        this.scheduler = scheduler;
        this.id = id;
    }

    public ChannelQueue getQueue(ChannelOrigin origin) {
        return queues.computeIfAbsent(origin, _ -> new ChannelQueue(scheduler, origin));
    }

    public boolean isEmpty() {
        return queues.values().stream().allMatch(queue -> queue.elements.isEmpty());
    }

    /** Delivers all queued elements, in the order that the run's schedule selects. */
    public void drain(Runnable afterEach) throws Exception {
        List<ChannelQueue> nonEmpty = new ArrayList<>(queues.values());
        nonEmpty.removeIf(queue -> queue.elements.isEmpty());
        scheduler.getStatistics().recordContention(nonEmpty);
        while (!nonEmpty.isEmpty()) {
            ChannelQueue next =
                    nonEmpty.size() == 1 ? nonEmpty.get(0) : scheduler.selectQueue(id, nonEmpty);
            QueuedStreamElement element = next.removeHead();
            // Output caused by a delayed row is ordered after the rows delivered here before.
            ChannelScheduler.LogicalTime logicalTime =
                    Arrays.compare(element.sequence(), latest.sequence) > 0
                            ? new ChannelScheduler.LogicalTime(element.sequence())
                            : latest;
            latest = element.row() == null ? latest : logicalTime;
            scheduler.deliver(element, logicalTime);
            afterEach.run();
            nonEmpty.removeIf(queue -> queue.elements.isEmpty());
        }
        scheduler.beginEvent();
    }
}

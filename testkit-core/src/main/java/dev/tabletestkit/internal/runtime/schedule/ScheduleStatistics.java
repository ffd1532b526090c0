package dev.tabletestkit.internal.runtime.schedule;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Statistics from one run, from which alternative schedules are derived. */
public final class ScheduleStatistics {

    /**
     * The key hashes that one operator received.
     *
     * @param maxParallelism the operator's declared maximum parallelism, or -1
     */
    public record OperatorKeys(int maxParallelism, Set<Integer> hashes) {}

    /** For each choice of a {@link Schedule.Path}, the number of candidate queues. */
    final List<Integer> branchCounts = new ArrayList<>();

    private final Set<ChannelOrigin> racingOrigins = new LinkedHashSet<>();
    private final Map<String, OperatorKeys> keys = new LinkedHashMap<>();
    private double interleavings = 1;

    /** The most rows or partition keys that one source has distributed. */
    int sourceIndexCount;

    /** The same for the rows of one subtask on a round-robin edge. */
    int rebalanceIndexCount;

    void recordContention(List<ChannelQueue> queues) {
        int totalRows = queues.stream().mapToInt(queue -> queue.rowCount).sum();
        int position = 0;
        for (ChannelQueue queue : queues) {
            if (totalRows > queue.rowCount && (queue.rowCount > 0 || queue.hasWatermark)) {
                racingOrigins.add(queue.origin);
            }
            for (int i = 1; i <= queue.rowCount; i++) {
                interleavings = interleavings * ++position / i;
            }
        }
    }

    public void recordKey(String operator, int maxParallelism, int hash) {
        keys.computeIfAbsent(operator, _ -> new OperatorKeys(maxParallelism, new LinkedHashSet<>()))
                .hashes()
                .add(hash);
    }

    /** Returns the subtasks whose output can be reordered with another subtask's. */
    public List<ChannelOrigin> getRacingOrigins() {
        return List.copyOf(racingOrigins);
    }

    /** Returns the approximate number of row interleavings. */
    public double getInterleavingCount() {
        return interleavings;
    }

    public List<OperatorKeys> getOperatorKeys() {
        return List.copyOf(keys.values());
    }
}

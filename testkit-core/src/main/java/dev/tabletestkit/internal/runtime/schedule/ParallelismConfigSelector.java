package dev.tabletestkit.internal.runtime.schedule;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** Selects the parallelism configurations to try for the keys of one input. */
public final class ParallelismConfigSelector {
    private static final List<Integer> PARALLELISMS = List.of(2, 3, 4, 5);
    private static final int MAX_KEY_GROUPS = 40;

    private final List<ScheduleStatistics.OperatorKeys> keys;
    private final int rowCount;
    private final int rebalancedRows;

    /** Takes the findings of one run, and how many rows the sources deal out. */
    public ParallelismConfigSelector(ScheduleStatistics findings, int rowCount) {
        keys = findings.getOperatorKeys();
        this.rowCount = Math.max(rowCount, findings.sourceIndexCount);
        rebalancedRows = findings.rebalanceIndexCount;
    }

    /** Flink's default number of key groups comes first, as most jobs have it. */
    private List<ParallelismConfig> createCandidates() {
        List<ParallelismConfig> candidates =
                new ArrayList<>(PARALLELISMS.stream().map(ParallelismConfig::of).toList());
        for (int groups = 3; groups <= MAX_KEY_GROUPS; groups++) {
            candidates.add(new ParallelismConfig(2, groups));
            candidates.add(new ParallelismConfig(3, groups));
        }
        // Any two indexes differ in some bit.
        for (int bit = 1; 1 << bit < Math.max(rowCount, rebalancedRows); bit++) {
            candidates.add(new ParallelismConfig(2, 0, bit, 0));
            candidates.add(new ParallelismConfig(2, 0, 0, bit));
        }
        return candidates;
    }

    /**
     * Partitions the source rows, the rebalanced rows and the keys of each operator by subtask.
     * Returns a class number for each element, equal for those that share a subtask.
     */
    private int[] partitionBy(ParallelismConfig config) {
        List<int[]> groups = new ArrayList<>();
        groups.add(
                IntStream.range(0, rowCount)
                        .map(row -> (row >> config.sourceBit()) % config.parallelism())
                        .toArray());
        // Indexes on a round-robin edge are comparable only while all else is placed the same.
        boolean comparable = config.equals(new ParallelismConfig(2, 0, 0, config.rebalanceBit()));
        groups.add(
                IntStream.range(0, rebalancedRows)
                        .map(row -> comparable ? (row >> config.rebalanceBit()) % 2 : 0)
                        .toArray());
        for (ScheduleStatistics.OperatorKeys operator : keys) {
            int keyGroups = config.getKeyGroupCount(operator.maxParallelism());
            int subtasks = config.getSubtaskCount(operator.maxParallelism());
            groups.add(
                    operator.hashes().stream()
                            .mapToInt(hash ->
                                    KeyGroupRangeAssignment.computeOperatorIndexForKeyGroup(
                                            keyGroups,
                                            subtasks,
                                            KeyGroupRangeAssignment.computeKeyGroupForKeyHash(
                                                    hash, keyGroups)))
                            .toArray());
        }
        return renumberClasses(
                IntStream.range(0, groups.size())
                        .flatMap(group ->
                                Arrays.stream(groups.get(group))
                                        .map(subtask ->
                                                group * ParallelismConfig.MAX_SUBTASKS + subtask))
                        .mapToLong(label -> label));
    }

    /** Numbers classes by first occurrence, so that equal partitions are equal arrays. */
    private static int[] renumberClasses(LongStream labels) {
        Map<Long, Integer> numbers = new HashMap<>();
        return labels.mapToInt(label -> numbers.computeIfAbsent(label, _ -> numbers.size()))
                .toArray();
    }

    /** Returns the partition whose classes are the intersections of those of two partitions. */
    private static int[] intersectPartitions(int[] one, int[] other) {
        return renumberClasses(
                IntStream.range(0, one.length)
                        .mapToLong(i -> (long) one[i] * one.length + other[i]));
    }

    private static long countUnseparatedPairs(int[] partition) {
        int[] classSizes = new int[partition.length];
        return Arrays.stream(partition).mapToLong(number -> classSizes[number]++).sum();
    }

    /** Configurations that together separate all separable pairs, and other distinct ones. */
    public record SelectedConfigs(
            List<ParallelismConfig> required, List<ParallelismConfig> optional) {}

    /** Selects configurations, given that {@code first} was already tried. */
    public SelectedConfigs selectAfter(ParallelismConfig first) {
        // An IntBuffer compares by content, unlike its array.
        Map<IntBuffer, ParallelismConfig> distinct = new LinkedHashMap<>();
        int[] separated = partitionBy(first);
        createCandidates()
                .forEach(config ->
                        distinct.putIfAbsent(IntBuffer.wrap(partitionBy(config)), config));
        distinct.remove(IntBuffer.wrap(separated));
        List<ParallelismConfig> required = new ArrayList<>(List.of(first));
        while (true) {
            IntBuffer best = null;
            double bestGain = 0;
            long unseparatedPairs = countUnseparatedPairs(separated);
            for (Map.Entry<IntBuffer, ParallelismConfig> candidate : distinct.entrySet()) {
                int[] refined = intersectPartitions(separated, candidate.getKey().array());
                // Prefer fewer subtasks, which run faster, and the default maximum parallelism.
                double gain =
                        (unseparatedPairs - countUnseparatedPairs(refined))
                                * (candidate
                                                .getValue()
                                                .equals(
                                                        ParallelismConfig.of(
                                                                candidate.getValue().parallelism()))
                                        ? 4.0
                                        : 1.0)
                                / candidate.getValue().parallelism();
                if (gain > bestGain) {
                    best = candidate.getKey();
                    bestGain = gain;
                }
            }
            if (best == null) {
                return new SelectedConfigs(required, List.copyOf(distinct.values()));
            }
            required.add(Objects.requireNonNull(distinct.remove(best)));
            separated = intersectPartitions(separated, best.array());
        }
    }
}

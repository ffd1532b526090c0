package dev.tabletestkit.internal.runtime.schedule;

import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/**
 * Which subtask each key goes to.
 *
 * @param maxParallelism the number of key groups where the job sets none; 0 for Flink's default
 * @param sourceBit how many low bits of a row's or partition key's index a source ignores when it
 *     selects a subtask
 * @param rebalanceBit the same for a row's index on a round-robin edge
 */
public record ParallelismConfig(
        int parallelism, int maxParallelism, int sourceBit, int rebalanceBit) {

    /** The highest parallelism that the search uses. */
    static final int MAX_SUBTASKS = 5;

    public ParallelismConfig(int parallelism, int maxParallelism) {
        this(parallelism, maxParallelism, 0, 0);
    }

    public static ParallelismConfig of(int parallelism) {
        return new ParallelismConfig(parallelism, 0);
    }

    /** {@code declaredMax} is the operator's declared maximum parallelism, or -1. */
    public int getKeyGroupCount(int declaredMax) {
        // MAX_SUBTASKS subtasks cannot separate more key groups, so maxParallelism overrides those.
        if (declaredMax > 0 && (declaredMax <= MAX_SUBTASKS || maxParallelism == 0)) {
            return declaredMax;
        }
        return maxParallelism > 0
                ? maxParallelism
                : KeyGroupRangeAssignment.computeDefaultMaxParallelism(parallelism);
    }

    public int getSubtaskCount(int declaredMax) {
        return Math.min(parallelism, getKeyGroupCount(declaredMax));
    }

    @Override
    public String toString() {
        return "parallelism "
                + parallelism
                + (maxParallelism > 0 ? " with 'pipeline.max-parallelism' " + maxParallelism : "")
                + (sourceBit + rebalanceBit > 0
                        ? " with rows distributed in blocks of " + (1 << (sourceBit + rebalanceBit))
                        : "");
    }
}

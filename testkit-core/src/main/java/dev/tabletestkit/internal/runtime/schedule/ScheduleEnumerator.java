package dev.tabletestkit.internal.runtime.schedule;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Enumerates the schedules for one parallelism configuration: event order, each subtask delayed,
 * and all interleavings if they fit the budget.
 */
public final class ScheduleEnumerator {
    private final ParallelismConfig parallelismConfig;
    private final Deque<Schedule> pending = new ArrayDeque<>(List.of(Schedule.IN_ORDER));
    private boolean exhaustive = true;

    public ScheduleEnumerator(ParallelismConfig parallelismConfig) {
        this.parallelismConfig = parallelismConfig;
    }

    public ParallelismConfig getParallelismConfig() {
        return parallelismConfig;
    }

    public boolean isExhausted() {
        return pending.isEmpty();
    }

    /** Returns whether every interleaving of the rows was tried. */
    public boolean isComplete() {
        return exhaustive && isExhausted();
    }

    public Schedule nextSchedule() {
        return pending.remove();
    }

    /**
     * Derives further schedules from a completed run.
     *
     * @param runBudget the approximate number of runs for this configuration
     */
    public void recordResult(Schedule schedule, ScheduleStatistics statistics, int runBudget) {
        if (schedule.equals(Schedule.IN_ORDER)) {
            // Subtasks nearest to the sink come first, since most races occur there.
            statistics
                    .getRacingOrigins()
                    .forEach(origin -> pending.addFirst(new Schedule.DelaySubtask(origin)));
            exhaustive = statistics.getInterleavingCount() <= runBudget;
            if (exhaustive && !pending.isEmpty()) {
                pending.add(Schedule.Path.FIRST);
            }
        } else if (schedule instanceof Schedule.Path path) {
            path.findNext(statistics).ifPresent(pending::add);
        }
    }
}

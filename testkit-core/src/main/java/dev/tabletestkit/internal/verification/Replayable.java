package dev.tabletestkit.internal.verification;

import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.state.OperatorStateSummary;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import dev.tabletestkit.internal.runtime.schedule.ParallelismConfig;
import dev.tabletestkit.internal.runtime.schedule.RecordReordering;
import dev.tabletestkit.internal.runtime.schedule.Schedule;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A query, or the jobs of a sink, planned once and replayable with the current timeline.
 *
 * <p>Each replay starts a separate run and ends that run's input. A replay that cannot run throws
 * an {@link AssertionError} with the reason. An operator failure is thrown as a {@code
 * JobFailedException}.
 */
public interface Replayable {

    /** One event of the timeline that can affect the result. */
    interface Step {

        /** Returns the event's table, or empty for a clock advance or a restart. */
        Optional<String> findTable();

        /** Returns whether this is a row change rather than a watermark or other event. */
        boolean isChange();

        /** Returns whether this is a restart, a checkpoint or a crash. */
        boolean isRecovery();

        static int countChanges(List<Step> steps) {
            return (int) steps.stream().filter(Step::isChange).count();
        }

        /** Returns a text such as {@code input 3: orders +I [screen, 100.0, ann]}. */
        String describe();
    }

    /**
     * The sink under test.
     *
     * @param materialized whether its job contains Flink's upsert materializer
     * @param guarantees one sentence for each table between the fixtures and this sink
     */
    record SinkInfo(
            List<String> key,
            boolean updating,
            boolean materialized,
            boolean exactlyOnce,
            List<String> guarantees) {}

    SinkInfo getSink();

    /** Returns the events in the order in which the test added them. */
    List<Step> getSteps();

    /** Runs the unmodified timeline. */
    RecordedChangelog runOriginal();

    /** Runs {@code steps}, any selection of {@link #getSteps()}, after starting all jobs. */
    RecordedChangelog runSteps(List<Step> steps);

    /**
     * Runs the timeline as written, with a snapshot and restore after each number of steps in
     * {@code positions}, which is in ascending order.
     *
     * @param keepWatermarks whether to send each source's watermark again after the restore, which
     *     Flink does not do: a difference that this removes comes from Flink itself
     */
    RecordedChangelog runWithRestart(List<Integer> positions, boolean keepWatermarks);

    /**
     * Returns whether {@code steps} retracts only rows that it added, apart from violations that
     * the full timeline also has.
     */
    boolean hasValidRetractions(List<Step> steps);

    /** Like {@link #runSteps}, but with parallel subtasks and queued channels. */
    RecordedChangelog runParallel(
            List<Step> steps, ParallelismConfig parallelismConfig, ChannelScheduler scheduler);

    /** Runs {@code steps} in parallel and returns the records that were reordered. */
    List<RecordReordering> findReorderings(
            List<Step> steps, ParallelismConfig parallelismConfig, Schedule schedule);

    /**
     * Like {@link #runSteps}, with checkpoints and crashes at the given step counts. No crash is
     * later than the next checkpoint.
     */
    RecordedChangelog runWithCrash(List<Step> steps, Map<Integer, Integer> crashByCheckpoint);

    /**
     * Runs the steps, advances time by {@code idleTime} without ending the input, and returns the
     * operators' state.
     */
    List<OperatorStateSummary> getStateAfter(Duration idleTime);

    /** Returns Flink's warnings about non-deterministic updates in the jobs' plans. */
    List<String> findNonDeterministicUpdates();

    /** Runs the same rows in Flink's batch mode. */
    RecordedChangelog runInBatchMode();

    /** Runs the same timeline on the MiniCluster. */
    RecordedChangelog runOnCluster(int parallelism);
}

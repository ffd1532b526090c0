package dev.tabletestkit.assertions;

import java.time.Duration;

/**
 * Checks on the jobs behind a query or a table, which need no expected values. Most replay the
 * test's timeline in other ways, and compare the final rows.
 *
 * @param <SELF> the assert's own class
 */
public interface JobAssertions<SELF> {
    /**
     * Sets the most replays. By default 200 arrival orders are tried, 150 replays with crashes, 50
     * with restarts, and 80 schedules plus those that separate all rows and keys. A budget that is
     * too small to cover the input fails the check as inconclusive.
     */
    SELF withReplayBudget(int replays);

    /** Sets the seed from which replays are sampled. The default is fixed. */
    SELF withSeed(long seed);

    /**
     * Checks that the final rows are the same however the tables' events interleave. Each table
     * keeps its own order, so a query over one table has nothing to vary.
     *
     * <pre>{@code
     * assertThat(sumOverAUnion).isIndependentOfArrivalOrder(); // passes
     * assertThat(lastValueOverAUnion).isIndependentOfArrivalOrder(); // fails
     * }</pre>
     */
    SELF isIndependentOfArrivalOrder();

    /**
     * Checks that the final rows are the same whichever subtasks the keys go to, and however the
     * channels between subtasks race.
     *
     * <pre>{@code
     * assertThat(sumPerUser).isIndependentOfParallelism(); // passes
     * assertThat(lastValuePerUser).isIndependentOfParallelism(); // fails
     * }</pre>
     */
    SELF isIndependentOfParallelism();

    /**
     * Checks that the final rows are the same with a snapshot and restore after any event. On a
     * timeline of more than 1,000 steps, it restarts at 1,000 evenly spread positions by default.
     *
     * <pre>{@code
     * assertThat(numberedByAnOverWindow).survivesRestart(); // passes
     * assertThat(numberedByACounterInAField).survivesRestart(); // fails
     * }</pre>
     */
    SELF survivesRestart();

    /**
     * Checks that no keyed state is left once the clock and the watermarks have moved this far past
     * the last event. An operator that saw no row fails the check.
     *
     * <pre>{@code
     * assertThat(intervalJoin).releasesStateWithin(Duration.ofHours(1)); // passes
     * assertThat(joinWithNoTtl).releasesStateWithin(Duration.ofHours(1)); // fails
     * }</pre>
     */
    SELF releasesStateWithin(Duration limit);

    /**
     * Checks, by planning alone, that Flink's own analysis finds no non-deterministic update.
     *
     * <pre>{@code
     * assertThat(sumPerUser).hasDeterministicUpdates(); // passes
     * assertThat(sumPerUserWithNow).hasDeterministicUpdates(); // fails
     * }</pre>
     */
    SELF hasDeterministicUpdates();

    /**
     * Checks that Flink's batch mode gives the same final rows. Fails, with the reason, where batch
     * mode cannot run the query or its input.
     *
     * <pre>{@code
     * assertThat(windowsWithNoLateRow).matchesBatchResult(); // passes
     * assertThat(windowsThatDropARow).matchesBatchResult(); // fails
     * }</pre>
     */
    SELF matchesBatchResult();

    /**
     * Checks that a real MiniCluster gives the same final rows at this parallelism.
     *
     * <pre>{@code
     * assertThat(sumPerUser).matchesClusterResult(4); // passes
     * assertThat(numberedByACounterInAField).matchesClusterResult(4); // fails
     * }</pre>
     */
    SELF matchesClusterResult(int parallelism);
}

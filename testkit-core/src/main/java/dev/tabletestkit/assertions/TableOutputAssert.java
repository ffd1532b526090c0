package dev.tabletestkit.assertions;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.internal.session.AssertionSubjects;
import dev.tabletestkit.internal.verification.replay.UpgradeCheck;
import java.time.Duration;
import java.util.function.Consumer;

/** Checks on all that a live job has emitted so far, and replay checks on that job. */
public class TableOutputAssert extends AbstractChangelogAssert<TableOutputAssert, TableOutput>
        implements JobAssertions<TableOutputAssert> {

    static final AssertFactory<TableOutputAssert, TableOutput> TYPE =
            new AssertFactory<>(TableOutputAssert.class, TableOutput.class, TableOutputAssert::new);

    /** For AssertJ's soft proxies. Tests call {@link TableKitAssertions}. */
    public TableOutputAssert(TableOutput actual) {
        super(actual, TYPE);
    }

    @Override
    final Changelog getChangelog() {
        return actual.changelog();
    }

    @Override
    public final TableOutputAssert withReplayBudget(int replays) {
        return withModifiers(modifiers.with(modifiers.replays().withBudget(replays)));
    }

    @Override
    public final TableOutputAssert withSeed(long seed) {
        return withModifiers(modifiers.with(modifiers.replays().withSeed(seed)));
    }

    @Override
    public TableOutputAssert isIndependentOfArrivalOrder() {
        return runCheck(() -> createJobChecks().checkArrivalOrder());
    }

    @Override
    public TableOutputAssert isIndependentOfParallelism() {
        return runCheck(() -> createJobChecks().checkParallelism());
    }

    /**
     * Checks that the final rows are the same whatever the last checkpoint before a crash, and
     * wherever the crash.
     *
     * <pre>{@code
     * assertThat(kit.output("keyed_table")).survivesCrash(); // passes
     * assertThat(kit.output("at_least_once_topic")).survivesCrash(); // fails
     * }</pre>
     */
    public TableOutputAssert survivesCrash() {
        return runCheck(() -> createJobChecks().checkCrash());
    }

    @Override
    public TableOutputAssert survivesRestart() {
        return runCheck(() -> createJobChecks().checkRestart());
    }

    @Override
    public TableOutputAssert releasesStateWithin(Duration limit) {
        return runCheck(() -> createJobChecks().checkStateRelease(limit));
    }

    @Override
    public TableOutputAssert hasDeterministicUpdates() {
        return runCheck(() ->
                PlanChecks.requireDeterministic(
                        createJobChecks().replayable().findNonDeterministicUpdates()));
    }

    /**
     * Checks that the jobs behind this table restore the savepoint of an old version, wherever in
     * the timeline it is taken, and then emit what they would have emitted had they always run.
     *
     * <pre>{@code
     * assertThat(kit.output("totals")).survivesUpgradeFrom(old -> old.launch(() -> OldJob.main(args)));
     * }</pre>
     *
     * @param oldVersion starts the old jobs in another kit, which has this one's settings, tables
     *     and functions, and no rows
     */
    public TableOutputAssert survivesUpgradeFrom(Consumer<TableKit> oldVersion) {
        UpgradeCheck check = new UpgradeCheck(modifiers.rows(), modifiers.replays());
        return runCheck(() -> AssertionSubjects.runUpgradeCheck(actual, oldVersion, check::run));
    }

    /** Like {@link #survivesUpgradeFrom(Consumer)}, for an old script on the classpath. */
    public TableOutputAssert survivesUpgradeFrom(String scriptResource) {
        return survivesUpgradeFrom(old -> old.executeScriptResource(scriptResource));
    }

    @Override
    public TableOutputAssert matchesBatchResult() {
        return runCheck(() -> createJobChecks().checkBatchResult());
    }

    @Override
    public TableOutputAssert matchesClusterResult(int parallelism) {
        return runCheck(() -> createJobChecks().checkClusterResult(parallelism));
    }

    private JobChecks createJobChecks() {
        return new JobChecks(AssertionSubjects.createReplayable(actual), modifiers);
    }
}

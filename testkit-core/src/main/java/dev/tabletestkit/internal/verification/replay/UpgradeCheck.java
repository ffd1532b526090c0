package dev.tabletestkit.internal.verification.replay;

import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.changelog.ResultView;
import dev.tabletestkit.internal.report.diff.RowOptions;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.verification.Replayable.Step;
import dev.tabletestkit.internal.verification.Upgradable;
import dev.tabletestkit.internal.verification.search.Baseline;
import dev.tabletestkit.internal.verification.search.Divergence;
import dev.tabletestkit.internal.verification.search.Search;
import dev.tabletestkit.internal.verification.search.Search.Counterexample;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Searches for a timeline position at which an upgrade fails, or after which the job's output
 * differs from that of the new version run from the start.
 */
public record UpgradeCheck(RowOptions options, ReplayOptions replayOptions) {
    private static final int DEFAULT_BUDGET = 100;

    public void run(Upgradable upgradable) {
        ReplayFailures.requireChanges(upgradable.getSteps(), "survivesUpgradeFrom");
        upgradable.requireConclusive(assumed -> findCounterexample(assumed).isEmpty());
        var found = findCounterexample(upgradable);
        if (found.isPresent()) {
            throw createError(upgradable, found.get().candidate(), found.get().divergence());
        }
    }

    /** Positions are tested in ascending order, so the first counterexample is minimal. */
    private Optional<Counterexample<Integer>> findCounterexample(Upgradable upgradable) {
        int budget = replayOptions.budget().orElse(DEFAULT_BUDGET);
        Deque<Baseline> withOutput = new ArrayDeque<>();
        Function<Integer, Optional<Divergence>> compare =
                position -> {
                    Supplier<RecordedChangelog> run = () -> upgradable.runNewVersionOnly(position);
                    Baseline baseline = new Baseline(run, ResultView::ofChanges, options);
                    // Retains only the first baseline with output, or else the last one.
                    if (withOutput.stream().noneMatch(Baseline::hasOutput)) {
                        withOutput.clear();
                        withOutput.add(baseline);
                    }
                    return baseline.compareWith(() -> upgradable.runWithUpgrade(position));
                };
        List<Integer> positions = InterruptionPoints.selectPositions(upgradable.getSteps(), budget);
        var found = new Search<>(budget, compare).findFirst(positions.stream());
        if (found.isEmpty()) {
            withOutput.element().requireOutput();
        }
        return found;
    }

    private static AssertionError createError(
            Upgradable upgradable, int position, Divergence divergence) {
        List<Step> steps = upgradable.getSteps();
        boolean restored = divergence instanceof Divergence.RowMismatch;
        FailureKind kind = restored ? FailureKind.DEPENDS_ON_UPGRADE : FailureKind.RESTORE_REJECTED;
        String summary =
                "An upgrade after step {position} of {stepCount} "
                        + (restored
                                ? "restores its state, but the job then emits different changes"
                                : "fails");
        Failure.Builder failure = Failure.of(kind, summary, position, steps.size());
        ReplayFailures.addAdjacentSteps(failure, steps, position, "upgrade");
        if (divergence instanceof Divergence.ReplayFailure(_, RuntimeException cause)) {
            return failure.fact("{error}", String.valueOf(cause.getMessage()))
                    .cause(cause)
                    .toError();
        }
        String unrestored = String.join("\n", upgradable.findUnrestoredOperators());
        if (unrestored.isEmpty()) {
            failure.fact(
                    "The state is compatible, but contains values that the old query computed from the earlier rows, and the new query continues from them.");
        } else {
            failure.fact(
                    "These operators restore no state, so their results omit the earlier rows:\n{operators}",
                    unrestored);
        }
        failure.advice("Start the new version without a savepoint, and reprocess its input.");
        return divergence.addTo(failure, "always new", "upgraded").toError();
    }
}

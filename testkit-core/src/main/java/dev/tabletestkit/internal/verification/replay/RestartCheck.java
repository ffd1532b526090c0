package dev.tabletestkit.internal.verification.replay;

import dev.tabletestkit.internal.report.diff.RowOptions;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.report.text.CauseSections;
import dev.tabletestkit.internal.verification.Replayable;
import dev.tabletestkit.internal.verification.Replayable.Step;
import dev.tabletestkit.internal.verification.search.Baseline;
import dev.tabletestkit.internal.verification.search.Divergence;
import dev.tabletestkit.internal.verification.search.Search;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Searches for a timeline position at which a restart changes a query's final rows. */
public record RestartCheck(Replayable replayable, RowOptions options, ReplayOptions replayOptions) {
    private static final int DEFAULT_BUDGET = 50;

    /** Each restart serializes all state, so only a bounded number keeps the cost linear. */
    private static final int RESTARTS_PER_REPLAY = 20;

    public void run() {
        Baseline baseline = new Baseline(replayable::runOriginal, options);
        List<Step> steps = replayable.getSteps();
        ReplayFailures.requireChanges(steps, "survivesRestart");
        int budget = replayOptions.budget().orElse(DEFAULT_BUDGET);
        long maxRestarts = (long) RESTARTS_PER_REPLAY * Math.max(budget, DEFAULT_BUDGET);
        var positions =
                InterruptionPoints.selectPositions(
                        steps, (int) Math.min(steps.size(), maxRestarts));
        var points = new InterruptionPoints<>(positions, budget, Integer::intValue);
        Function<List<Integer>, Optional<Divergence>> compare =
                group -> baseline.compareWith(() -> replayable.runWithRestart(group, false));
        Search<List<Integer>> search = new Search<>(budget, compare);
        var found = search.findFirst(points.generateGroups());
        if (found.isPresent()) {
            var minimal = search.minimizeCounterexample(found.get(), points::minimizeGroup);
            throw createError(steps, minimal.candidate(), minimal.divergence());
        }
        baseline.requireOutput();
    }

    private AssertionError createError(
            List<Step> steps, List<Integer> positions, Divergence divergence) {
        int position = positions.getLast();
        Baseline baseline = divergence.baseline();
        boolean causedByWatermarks =
                baseline.compareWith(() -> replayable.runWithRestart(positions, true)).isEmpty();
        String summary =
                "A restart after step {position} of {stepCount} changes the result"
                        + (causedByWatermarks ? ", because Flink does not restore watermarks" : "");
        var failure = Failure.of(FailureKind.DEPENDS_ON_RESTART, summary, position, steps.size());
        ReplayFailures.addAdjacentSteps(failure, steps, position, "restart");
        ReplayFailures.addEarlierPositions(failure, positions, "restarts");
        divergence.addTo(failure, "uninterrupted", "restarted");
        if (causedByWatermarks) {
            failure.fact(
                    "This is Flink's behavior: a snapshot contains no watermark, so a row that was late can be on time\nafter a restore. With the watermarks sent again, the result is the same.");
            CauseSections.addLateRows(failure, " without a restart", baseline.getLateRows());
        } else if (divergence instanceof Divergence.RowMismatch) {
            failure.advice(
                    "The result depends on data outside Flink's state. Check for a function that stores\nvalues in a field: a restore creates a new instance.");
        }
        return failure.toError();
    }
}

package dev.tabletestkit.internal.verification.replay;

import dev.tabletestkit.internal.report.diff.RowOptions;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.report.text.CauseSections;
import dev.tabletestkit.internal.report.text.FailureText;
import dev.tabletestkit.internal.verification.Replayable;
import dev.tabletestkit.internal.verification.Replayable.Step;
import dev.tabletestkit.internal.verification.search.Baseline;
import dev.tabletestkit.internal.verification.search.Divergence;
import dev.tabletestkit.internal.verification.search.Search;
import dev.tabletestkit.internal.verification.shrink.Minimizer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Searches for a checkpoint and a later crash that change a sink's final rows. */
public record CrashCheck(Replayable replayable, RowOptions options, ReplayOptions replayOptions) {
    private static final int DEFAULT_BUDGET = 150;

    /** One replay in this many crashes repeatedly, if the budget is below the number of pairs. */
    private static final int STRIDED_REPLAY_RATIO = 3;

    /** Both are step counts. A {@code checkpoint} of 0 means no checkpoint. */
    private record CrashPoint(int checkpoint, int crash) {}

    public void run() {
        List<Step> steps = replayable.getSteps().stream().filter(it -> !it.isRecovery()).toList();
        Baseline baseline = new Baseline(() -> replayable.runSteps(steps), options);
        ReplayFailures.requireChanges(steps, "survivesCrash");
        int budget = replayOptions.budget().orElse(DEFAULT_BUDGET);
        int stepCount = steps.size();
        long pairCount = (long) stepCount * (stepCount + 3) / 2;
        int stride = pairCount <= budget ? 0 : Math.min(stepCount, budget / STRIDED_REPLAY_RATIO);
        IntFunction<CrashPoint> toPoint =
                at -> new CrashPoint(at, Math.min(stepCount, at + stride));
        var everyCheckpoint = IntStream.rangeClosed(0, stepCount).mapToObj(toPoint).toList();
        var strided = new InterruptionPoints<>(everyCheckpoint, stride, CrashPoint::checkpoint);
        var search = new Search<List<CrashPoint>>(budget, it -> compare(baseline, steps, it));
        Stream<CrashPoint> singles = selectCrashPoints(stepCount, pairCount, budget - stride);
        var found = search.findFirst(singles.map(List::of));
        if (found.isEmpty()) {
            found = search.findFirst(strided.generateGroups());
            found =
                    found.map(
                            group -> search.minimizeCounterexample(group, strided::minimizeGroup));
        }
        if (found.isPresent()) {
            var minimal = search.minimizeCounterexample(found.get(), CrashCheck::minimizeDistance);
            throw createError(steps, minimal.candidate(), minimal.divergence());
        }
        baseline.requireOutput();
        if (pairCount > budget && stride == 0) {
            throw ReplayFailures.createBudgetError(budget, STRIDED_REPLAY_RATIO);
        }
    }

    private Optional<Divergence> compare(
            Baseline baseline, List<Step> steps, List<CrashPoint> crashes) {
        Map<Integer, Integer> crashByCheckpoint = new HashMap<>();
        crashes.forEach(point -> crashByCheckpoint.put(point.checkpoint(), point.crash()));
        return baseline.compareWith(() -> replayable.runWithCrash(steps, crashByCheckpoint));
    }

    /**
     * Returns all pairs if the budget allows. Otherwise the longest replay, crashes at the end and
     * right after a checkpoint, and a random sample.
     */
    private Stream<CrashPoint> selectCrashPoints(int stepCount, long pairCount, int budget) {
        Set<CrashPoint> chosen = new LinkedHashSet<>(List.of(new CrashPoint(0, stepCount)));
        int checkpointCount = Math.min(stepCount, Math.max(1, budget / 3));
        for (long i = 0; i < checkpointCount; i++) {
            int checkpoint = 1 + (int) ((2 * i + 1) * stepCount / (2L * checkpointCount));
            chosen.add(new CrashPoint(checkpoint, stepCount));
            chosen.add(new CrashPoint(checkpoint, Math.min(stepCount, checkpoint + 1)));
        }
        Random random = new Random(replayOptions.seed());
        while (chosen.size() < Math.min(budget, pairCount)) {
            int crash = 1 + random.nextInt(stepCount);
            chosen.add(new CrashPoint(random.nextInt(crash + 1), crash));
        }
        return chosen.stream().limit(budget);
    }

    /** Moves a single crash earlier, and then its checkpoint later. */
    private static void minimizeDistance(Minimizer<List<CrashPoint>> minimizer) {
        if (minimizer.getSmallest().size() == 1) {
            int checkpoint = minimizer.getSmallest().getFirst().checkpoint();
            int latest = minimizer.getSmallest().getFirst().crash();
            minimizer.bisect(
                    latest - Math.max(1, checkpoint),
                    distance -> List.of(new CrashPoint(checkpoint, latest - distance)));
            int crash = minimizer.getSmallest().getFirst().crash();
            minimizer.bisect(
                    crash - checkpoint,
                    distance -> List.of(new CrashPoint(checkpoint + distance, crash)));
        }
    }

    private AssertionError createError(
            List<Step> steps, List<CrashPoint> crashes, Divergence divergence) {
        int crash = crashes.getLast().crash();
        int checkpoint = crashes.getLast().checkpoint();
        String summary = "A crash after step {position} of {stepCount} changes the result";
        var failure = Failure.of(FailureKind.DEPENDS_ON_CRASH, summary, crash, steps.size());
        failure.fact(
                "Last checkpoint: {checkpoint}\nCrash:           {crash}",
                checkpoint == 0
                        ? "none, so the job restarts with empty state"
                        : describeStep(steps, checkpoint),
                describeStep(steps, crash));
        List<Integer> positions = crashes.stream().map(CrashPoint::crash).toList();
        ReplayFailures.addEarlierPositions(failure, positions, "crashes");
        divergence.addTo(failure, "without the crash", "after the crash");
        Replayable.SinkInfo sink = replayable.getSink();
        failure.fact("{guarantees}", String.join("\n", sink.guarantees()));
        if (divergence.getLateRowDifference() > 0) {
            failure.fact(
                    "A checkpoint contains no watermark, so a row that was late can be on time when it is read again.");
            List<String> lateRows = divergence.baseline().getLateRows();
            CauseSections.addLateRows(failure, " without the crash", lateRows);
        } else {
            failure.advice(
                    sink.exactlyOnce() || !sink.key().isEmpty()
                            ? "Reprocessed rows produce different values, or an upstream job emits duplicates. Check for use of the clock, a lookup\nin a table that has changed, or a function that stores values in a field."
                            : "Rows written since the checkpoint are written again as duplicates. Declare a primary key on the sink, or make it exactly-once.");
        }
        return failure.toError();
    }

    private static String describeStep(List<Step> steps, int position) {
        String number = FailureText.formatNumber(position);
        return "after step " + number + ", " + steps.get(position - 1).describe();
    }
}

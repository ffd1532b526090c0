package dev.tabletestkit.internal.verification.replay;

import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.report.diff.RowOptions;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.report.text.CauseSections;
import dev.tabletestkit.internal.verification.Replayable;
import dev.tabletestkit.internal.verification.search.Baseline;
import dev.tabletestkit.internal.verification.search.Divergence;
import dev.tabletestkit.internal.verification.search.Search;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Compares a query's final rows with those from batch mode or from the MiniCluster. */
public record ExecutionModeChecks(Replayable replayable, RowOptions options) {

    public void compareWithBatch() {
        compareRuns(
                replayable::runInBatchMode,
                "Batch mode",
                "streaming",
                "batch",
                "Batch mode processes the complete input, so no row is late.",
                "No row was counted as late. Check for logic that depends on the order of rows, on the clock\nor on state that expires, and check the time zone of windows over TIMESTAMP_LTZ.");
    }

    public void compareWithCluster(int parallelism) {
        if (parallelism < 1) {
            String summary = "The parallelism must be at least 1, but was {parallelism}";
            throw Failure.of(FailureKind.INVALID_CALL, summary, parallelism)
                    .toException(IllegalArgumentException::new);
        }
        compareRuns(
                () -> replayable.runOnCluster(parallelism),
                "A cluster at parallelism " + parallelism,
                "in order",
                "on the cluster",
                "On a cluster, whether a row is late depends on the timing of watermark propagation.",
                "A cluster guarantees no order between tables or between subtasks, and each subtask has its own\ninstance of a function. Check for logic that depends on order, and for values stored in a field.");
    }

    private void compareRuns(
            Supplier<RecordedChangelog> otherRun,
            String modeName,
            String baselineLabel,
            String label,
            String adviceOnLateRows,
            String otherAdvice) {
        Baseline baseline = new Baseline(replayable::runOriginal, options);
        var found = new Search<>(1, baseline::compareWith).findFirst(Stream.of(otherRun));
        if (found.isPresent()) {
            Divergence divergence = found.get().divergence();
            boolean finished = divergence instanceof Divergence.RowMismatch;
            String summary =
                    finished ? "{mode} returns different rows" : "{mode} fails on this query";
            var failure = Failure.of(FailureKind.DEPENDS_ON_EXECUTION_MODE, summary, modeName);
            if (finished) {
                CauseSections.addLateRows(failure, "", baseline.getLateRows());
                failure.advice(baseline.getLateRows().isEmpty() ? otherAdvice : adviceOnLateRows);
            }
            throw divergence.addTo(failure, baselineLabel, label).toError();
        }
        baseline.requireOutput();
    }
}

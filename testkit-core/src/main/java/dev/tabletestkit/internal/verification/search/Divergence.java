package dev.tabletestkit.internal.verification.search;

import dev.tabletestkit.internal.report.diff.ActualRows;
import dev.tabletestkit.internal.report.diff.RowDiff;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.text.CauseSections;
import dev.tabletestkit.internal.report.text.DiffLabels;
import dev.tabletestkit.internal.report.text.RowsReport;

/** How a replay differs from its baseline. */
public sealed interface Divergence {
    record RowMismatch(Baseline baseline, ActualRows result, RowDiff diff) implements Divergence {}

    /** The replay failed, or its changelog cannot be materialized. */
    record ReplayFailure(Baseline baseline, RuntimeException cause) implements Divergence {}

    Baseline baseline();

    default boolean isSameType(Divergence other) {
        return getClass() == other.getClass();
    }

    /** Returns how many more rows the baseline dropped as late; 0 if the replay failed. */
    default int getLateRowDifference() {
        return this instanceof RowMismatch rows
                ? baseline().getLateRows().size() - CauseSections.getLateRows(rows.result()).size()
                : 0;
    }

    /** Adds the difference. The labels name the two runs, such as "in order". */
    default Failure.Builder addTo(Failure.Builder failure, String baselineLabel, String label) {
        return switch (this) {
            case RowMismatch(_, var result, var diff) ->
                    new RowsReport(result)
                            .setDiff(failure, diff, DiffLabels.ofRuns(baselineLabel, label));
            case ReplayFailure(_, var cause) ->
                    failure.fact("The replay failed:\n{error}", String.valueOf(cause.getMessage()))
                            .cause(cause);
        };
    }

    /** Adds the difference, and each run's late rows and result. */
    default void addWithResults(Failure.Builder failure, String baselineLabel, String label) {
        addResult(addTo(failure, baselineLabel, label), baseline().getResult(), baselineLabel);
        if (this instanceof RowMismatch rows) {
            addResult(failure, rows.result(), label);
        }
    }

    private static void addResult(Failure.Builder failure, ActualRows result, String label) {
        CauseSections.addLateRows(failure, " " + label, CauseSections.getLateRows(result));
        new RowsReport(result).appendResult(failure, "Result " + label);
    }
}

package dev.tabletestkit.internal.verification.search;

import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.changelog.ResultView;
import dev.tabletestkit.internal.report.diff.ActualRows;
import dev.tabletestkit.internal.report.diff.ComparedRow;
import dev.tabletestkit.internal.report.diff.RowDiff;
import dev.tabletestkit.internal.report.diff.RowOptions;
import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.report.text.CauseSections;
import dev.tabletestkit.internal.runtime.scenario.RunOutcome;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The final rows of a reference run, with which replays are compared. */
public final class Baseline {
    private final Supplier<RecordedChangelog> run;
    private final ActualRows result;
    private final List<ComparedRow> rows;

    public Baseline(Supplier<RecordedChangelog> run, RowOptions options) {
        this(run, ResultView::ofFinalRows, options);
    }

    /** {@code toResult} selects the part of each run's changelog to compare. */
    public Baseline(
            Supplier<RecordedChangelog> run,
            Function<RecordedChangelog, ResultView> toResult,
            RowOptions options) {
        this.run = run;
        this.result = ActualRows.of(toResult.apply(run.get()), options);
        this.rows = List.copyOf(result.getRows());
        if (rows.isEmpty()) {
            result.result().changelog().completeness().requireAllInputs();
        }
    }

    /** Returns whether the run emitted any change, including one that it later retracted. */
    public boolean hasOutput() {
        return !rows.isEmpty() || !result.result().changelog().history().isEmpty();
    }

    /** Fails as inconclusive if the run emitted nothing. Call it after no replay has diverged. */
    public void requireOutput() {
        if (!hasOutput()) {
            String summary = "The check is inconclusive: the result is empty in every replay";
            Failure.Builder failure = Failure.of(FailureKind.NO_OUTPUT, summary);
            CauseSections.addLateRows(failure, "", getLateRows());
            throw failure.advice(
                            "Add input rows that pass the query's filters and joins. To assert that there is no output,\nexpect an empty result and remove this check.")
                    .toError();
        }
    }

    ActualRows getResult() {
        return result;
    }

    public List<String> getLateRows() {
        return CauseSections.getLateRows(result);
    }

    /** Executes {@code otherRun}, and returns its divergence from the baseline, if any. */
    public Optional<Divergence> compareWith(Supplier<RecordedChangelog> otherRun) {
        RunOutcome<ActualRows> outcome =
                RunOutcome.of(() ->
                        ActualRows.of(
                                result.result().withChangelog(otherRun.get()), result.options()));
        if (outcome instanceof RunOutcome.JobFailed<ActualRows>(RuntimeException cause)) {
            return Optional.of(new Divergence.ReplayFailure(this, cause));
        }
        ActualRows other = outcome.getOrThrow();
        Optional<RowDiff> diff = other.compareWith(rows).diffInAnyOrder();
        return diff.map(it -> new Divergence.RowMismatch(this, other, it));
    }

    /** Fails if rerunning the baseline returns different rows, since replays then prove nothing. */
    void requireRepeatable() {
        Optional<Divergence> divergence = compareWith(run);
        if (divergence.isPresent()) {
            String summary =
                    "The query is non-deterministic: two runs on the same input returned different rows";
            Failure.Builder failure = Failure.of(FailureKind.NON_DETERMINISTIC_RESULT, summary);
            failure.advice(
                    "Check for RAND(), UUID() or a function with a static field. Exclude such columns with {call}.",
                    ApiName.IGNORING_COLUMNS);
            throw divergence.get().addTo(failure, "first", "second").toError();
        }
    }
}

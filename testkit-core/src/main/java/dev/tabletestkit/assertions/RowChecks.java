package dev.tabletestkit.assertions;

import static dev.tabletestkit.internal.report.model.FailureKind.INVALID_CALL;
import static dev.tabletestkit.internal.report.model.FailureKind.INVALID_EXPECTATION;
import static dev.tabletestkit.internal.report.model.FailureKind.UNSUPPORTED;

import dev.tabletestkit.internal.data.changelog.CompletenessCheck;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.changelog.ResultView;
import dev.tabletestkit.internal.data.file.FileUsage;
import dev.tabletestkit.internal.report.diff.ActualRows;
import dev.tabletestkit.internal.report.diff.ComparedRow;
import dev.tabletestkit.internal.report.diff.RowComparison;
import dev.tabletestkit.internal.report.diff.RowDiff;
import dev.tabletestkit.internal.report.diff.RowOptions;
import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.text.RowsReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.types.RowKind;

/** Implements the checks on changes or on final rows. */
final class RowChecks {

    private final ResultView result;
    private final ActualRows actual;
    private final RowsReport report;

    RowChecks(ResultView result, RowOptions options) {
        this.result = result;
        this.actual = ActualRows.of(result, options);
        this.report = new RowsReport(actual);
    }

    void checkContainsExactly(ExpectedRows expected) {
        if (!result.isChangelog() && result.changelog().updating()) {
            var failure =
                    Failure.of(INVALID_CALL, "The rows of an updating result have no order")
                            .advice(
                                    "Use containsExactlyInAnyOrder, or check the sequence on the changelog.");
            throw report.toErrorWithActual(failure);
        }
        RowComparison comparison = compareWith(expected);
        List<String> key = actual.options().orderKey();
        List<String> names = actual.columns().getNames();
        ActualRows.requireKnownColumns("perKey", key, "compared", names);
        List<Integer> keyIndexes = key.stream().map(names::indexOf).toList();
        for (var part : key.isEmpty() ? List.of(comparison) : comparison.splitByKey(keyIndexes)) {
            failOnDiff(part.diffInOrder(), diff -> report.sequenceError(comparison, diff));
        }
    }

    private static void failOnDiff(
            Optional<RowDiff> diff, Function<RowDiff, AssertionError> error) {
        if (diff.isPresent()) {
            throw error.apply(diff.get());
        }
    }

    private RowComparison compareWith(ExpectedRows expected) {
        List<ComparedRow> rows = expected.convert(actual);
        requireInputsIfEmpty(rows.size());
        return actual.compareWith(rows);
    }

    /** Only an empty expectation can pass vacuously because an input is missing. */
    private void requireInputsIfEmpty(int expectedCount) {
        if (expectedCount == 0 && result.size() == 0) {
            result.changelog().completeness().requireAllInputs();
        }
    }

    void checkContainsExactlyInAnyOrder(ExpectedRows expected) {
        RowComparison comparison = compareWith(expected);
        failOnDiff(comparison.diffInAnyOrder(), diff -> report.contentsError(comparison, diff));
    }

    void checkContains(ExpectedRows expected) {
        RowComparison comparison = compareWithNonEmpty("contains", expected);
        failOnDiff(comparison.diffAsSubset(), report::containmentError);
    }

    void checkDoesNotContain(ExpectedRows expected) {
        checkAbsent(expected);
        CompletenessCheck completeness = result.changelog().completeness();
        completeness.requireAllInputs();
        Optional<RecordedChangelog> flushed = completeness.findFlushedChangelog();
        try {
            flushed.ifPresent(all ->
                    new RowChecks(result.withChangelog(all), actual.options())
                            .checkAbsent(expected));
        } catch (AssertionError error) {
            throw Failure.find(error).orElseThrow(() -> error).toBuilder()
                    .advice(
                            "The row has not been emitted yet, but is buffered in a window or a mini-batch. The result above includes\nthe buffered rows. To assert only on the changes emitted so far, use {drain}.",
                            ApiName.DRAIN)
                    .toError();
        }
    }

    private void checkAbsent(ExpectedRows expected) {
        RowComparison comparison = compareWithNonEmpty("doesNotContain", expected);
        Optional<RowDiff> anyKindDiff = comparison.withoutKinds().diffAsDisjoint();
        if (anyKindDiff.isPresent()) {
            failOnDiff(comparison.diffAsDisjoint(), report::containmentError);
            throw report.otherKindError(anyKindDiff.get());
        }
    }

    private RowComparison compareWithNonEmpty(String method, ExpectedRows expected) {
        List<ComparedRow> rows = expected.convert(actual);
        if (rows.isEmpty()) {
            String template = "{method} was given no rows, so it would pass on any result";
            throw Failure.of(INVALID_EXPECTATION, template, method)
                    .advice("To check that there are none, use isEmpty().")
                    .toError();
        }
        return actual.compareWith(rows);
    }

    void checkSize(int size) {
        requireInputsIfEmpty(size);
        if (result.size() != size) {
            throw report.sizeError(size);
        }
    }

    void checkKinds(List<RowKind> expected) {
        requireInputsIfEmpty(expected.size());
        List<RowKind> kinds = new ArrayList<>(result.size());
        for (int i = 0; i < result.size(); i++) {
            kinds.add(result.getKind(result.getRow(i)));
        }
        if (!kinds.equals(expected)) {
            throw report.kindsError(expected, kinds);
        }
    }

    void checkDroppedLateRows(int count) {
        Optional<List<String>> lateRows = result.changelog().trace().findLateRows();
        if (lateRows.isEmpty()) {
            String problem =
                    "hasDroppedLateRows requires Engine.DIRECT, which records late rows, but a job ran on a cluster";
            throw Failure.of(UNSUPPORTED, problem).toError();
        }
        requireInputsIfEmpty(count);
        if (lateRows.get().size() != count) {
            throw report.lateRowsError(count, lateRows.get());
        }
    }

    void checkMatchesFile(ExpectedFile file) {
        // Outside the try, or an update would store the empty result.
        requireInputsIfEmpty(0);
        try {
            String text = file.read();
            ExpectedRows expected = ExpectedRows.ofFile(file.path(), text);
            if (result.isChangelog()) {
                checkContainsExactly(expected);
            } else {
                checkContainsExactlyInAnyOrder(expected);
            }
            FileUsage.recordMatch(file.path(), text);
        } catch (AssertionError mismatch) {
            file.updateOrThrow(mismatch, () -> result.formatTable(actual.columns(), result.size()));
        }
    }
}

package dev.tabletestkit.internal.report.text;

import static dev.tabletestkit.internal.report.model.FailureKind.CHANGELOG_DIFFERS;
import static dev.tabletestkit.internal.report.model.FailureKind.COLUMN_CHANGES_DIFFER;
import static dev.tabletestkit.internal.report.model.FailureKind.LATE_ROW_COUNT_DIFFERS;
import static dev.tabletestkit.internal.report.model.FailureKind.ROWS_DIFFER;
import static dev.tabletestkit.internal.report.model.FailureKind.SIZE_DIFFERS;
import static dev.tabletestkit.internal.report.text.FailureText.formatCount;

import dev.tabletestkit.internal.data.changelog.ResultColumns;
import dev.tabletestkit.internal.data.changelog.ResultView;
import dev.tabletestkit.internal.report.diff.ActualRows;
import dev.tabletestkit.internal.report.diff.ComparedRow;
import dev.tabletestkit.internal.report.diff.DiffLine;
import dev.tabletestkit.internal.report.diff.DiffLine.Changed;
import dev.tabletestkit.internal.report.diff.DiffLine.Missing;
import dev.tabletestkit.internal.report.diff.DiffLine.Unexpected;
import dev.tabletestkit.internal.report.diff.RowComparison;
import dev.tabletestkit.internal.report.diff.RowDiff;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.report.model.FailureRenderer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.apache.flink.types.RowKind;

/** Creates the assertion errors for checks on changes and final rows. */
public record RowsReport(ActualRows actual) {

    private static final int MAX_UNABRIDGED_ROWS = 50;
    private static final int ABRIDGED_ROW_COUNT = 10;
    private static final int MAX_IDE_DIFF_LINES = 1000;
    private static final int KIND_CONTEXT = 15;

    /** Reports the diff of a sequence, or of one key's changes in {@code comparison}. */
    public AssertionError sequenceError(RowComparison comparison, RowDiff diff) {
        ResultColumns columns = actual.columns();
        StringJoiner key = new StringJoiner(", ", " for ", "").setEmptyValue("");
        for (String name : actual.options().orderKey()) {
            int column = columns.getNames().indexOf(name);
            String value = columns.formatValue(column, diff.lines().getFirst().row().values());
            key.add("`" + name + "` = " + value);
        }
        DiffSummary summary = new DiffSummary(actual, diff);
        String headline = summary.summarizeSequence(key.toString());
        return createDiffError(headline + summary.describeFinalEffect(comparison), diff);
    }

    public AssertionError contentsError(RowComparison comparison, RowDiff diff) {
        DiffSummary summary = new DiffSummary(actual, diff);
        return createDiffError(
                summary.summarizeContents() + summary.describeFinalEffect(comparison), diff);
    }

    /** Reports missing rows or forbidden rows. */
    public AssertionError containmentError(RowDiff diff) {
        return createDiffError(new DiffSummary(actual, diff).summarizeContents(), diff);
    }

    /** Reports values passed to {@code doesNotContain} that occur with another row kind. */
    public AssertionError otherKindError(RowDiff diff) {
        ComparedRow row = diff.unexpected().getFirst();
        RowKind kind = actual.result().changelog().history().get(row.sourceIndex()).getKind();
        List<String> cells = actual.columns().formatRow(kind, row.values());
        String table = actual.columns().formatTable(true, List.of(cells));
        var failure =
                Failure.of(
                                CHANGELOG_DIFFERS,
                                "The values given to doesNotContain occur with a different row kind")
                        .fact("{change}", table.indent(FailureRenderer.INDENT))
                        .advice(
                                "A pass would imply that the values never occur. To assert the row kinds, use containsExactly or hasKindsExactly;\nto check that a row is absent from the final rows, use rows().doesNotContain.");
        CauseSections.addInputs(failure, actual.result(), List.of(row.sourceIndex()));
        return toErrorWithActual(failure);
    }

    public AssertionError sizeError(int expected) {
        int size = actual.result().size();
        String count = formatCount(expected, actual.result().getItemNoun());
        var failure =
                Failure.of(SIZE_DIFFERS, "Expected {expected}, but found {actual}", count, size);
        if (size < expected) {
            CauseSections.addMissingOutputCauses(failure, actual);
        }
        return toErrorWithActual(failure.diff("", String.valueOf(expected), String.valueOf(size)));
    }

    public AssertionError lateRowsError(int expected, List<String> lateRows) {
        String template = "Expected {expected} dropped as late, but found {actual}";
        int size = lateRows.size();
        var failure =
                Failure.of(LATE_ROW_COUNT_DIFFERS, template, formatCount(expected, "row"), size);
        CauseSections.addLateRows(failure, "", lateRows);
        return toErrorWithActual(failure.diff("", String.valueOf(expected), String.valueOf(size)));
    }

    /** Reports that a transformation changed columns that it should have preserved. */
    public AssertionError oldColumnsError(RowDiff diff) {
        var failure = Failure.of(COLUMN_CHANGES_DIFFER, "The existing columns were changed");
        CauseSections.addInputs(failure, actual.result(), getMismatchIndexes(diff));
        return setDiff(failure, diff, DiffLabels.ofRuns("before", "after")).toError();
    }

    public AssertionError kindsError(List<RowKind> expected, List<RowKind> kinds) {
        int first = Arrays.mismatch(expected.toArray(), kinds.toArray());
        Failure.Builder failure;
        if (first == kinds.size()) {
            String problem = formatCount(expected.size() - first, "missing change");
            failure = Failure.of(CHANGELOG_DIFFERS, "Changelog differs: {problem}", problem);
        } else {
            String surplus = formatCount(kinds.size() - first, "unexpected change");
            String problem = first == expected.size() ? surplus : "wrong kind";
            String template = "Changelog differs at change {number} of {count}: {problem}";
            failure = Failure.of(CHANGELOG_DIFFERS, template, first + 1, kinds.size(), problem);
            int historyIndex = actual.result().historyIndexes().get(first);
            CauseSections.addInputs(failure, actual.result(), List.of(historyIndex));
        }
        if (kinds.size() < expected.size()) {
            CauseSections.addMissingOutputCauses(failure, actual);
        }
        String expectedKinds = formatKindsAround(expected, first);
        String actualKinds = formatKindsAround(kinds, first);
        String table = "Expected kinds: " + expectedKinds + "\nActual kinds:   " + actualKinds;
        return toErrorWithActual(failure.diff(table, expectedKinds, actualKinds));
    }

    private static String formatKindsAround(List<RowKind> kinds, int position) {
        int from = Math.max(0, position - KIND_CONTEXT);
        int to = Math.min(kinds.size(), position + KIND_CONTEXT);
        StringJoiner text =
                new StringJoiner(" ", from > 0 ? "... " : "", to < kinds.size() ? " ..." : "");
        kinds.subList(from, to).forEach(kind -> text.add(kind.shortString()));
        return text.setEmptyValue("none").toString();
    }

    private AssertionError createDiffError(String summary, RowDiff diff) {
        DiffLabels labels = diff.isOrderOnly() ? DiffLabels.ORDER : DiffLabels.EXPECTATION;
        FailureKind kind = actual.result().isChangelog() ? CHANGELOG_DIFFERS : ROWS_DIFFER;
        var failure = setDiff(Failure.of(kind, "{difference}", summary), diff, labels);
        CauseSections.addInputs(failure, actual.result(), getMismatchIndexes(diff));
        if (!diff.missing().isEmpty()) {
            CauseSections.addMissingOutputCauses(failure, actual);
        }
        return toErrorWithActual(failure);
    }

    private static List<Integer> getMismatchIndexes(RowDiff diff) {
        return diff.lines().stream()
                .filter(line -> line instanceof Changed || line instanceof Unexpected)
                .map(line -> line.row().sourceIndex())
                .toList();
    }

    /** Appends the actual result, which is usable as an expectation unless truncated. */
    public AssertionError toErrorWithActual(Failure.Builder failure) {
        return appendResult(failure, "Actual").toError();
    }

    /** Appends the result below {@code title}. */
    public Failure.Builder appendResult(Failure.Builder failure, String title) {
        ResultView result = actual.result();
        if (result.size() == 0) {
            return failure.fact("{title}: no {noun}s", title, result.getItemNoun());
        }
        if (result.size() <= MAX_UNABRIDGED_ROWS) {
            String table = result.formatTable(actual.columns(), MAX_UNABRIDGED_ROWS);
            return failure.fact("{title}:\n{result}", title, table);
        }
        String total = formatCount(result.size(), result.getItemNoun());
        String table = result.formatTable(actual.columns(), ABRIDGED_ROW_COUNT);
        return failure.fact(
                "{title} (the first {shown} of {total}):\n{result}",
                title,
                ABRIDGED_ROW_COUNT,
                total,
                table);
    }

    /** Sets the diff of {@code failure}: the table for the message, and both sides for an IDE. */
    public Failure.Builder setDiff(Failure.Builder failure, RowDiff diff, DiffLabels labels) {
        Failure.Diff sides = createDiff(diff, labels);
        return failure.diff(sides.table(), sides.expected(), sides.actual());
    }

    /** Matching lines have identical text on both sides. */
    private Failure.Diff createDiff(RowDiff diff, DiffLabels labels) {
        int from = Math.max(0, diff.getFirstDiffIndex() - MAX_IDE_DIFF_LINES / 2);
        List<DiffLine> lines =
                diff.lines()
                        .subList(from, Math.min(diff.lines().size(), from + MAX_IDE_DIFF_LINES));
        List<List<String>> rows = new ArrayList<>();
        lines.stream()
                .filter(line -> !(line instanceof Unexpected))
                .map(line -> line instanceof Changed(var expected, _) ? expected : line.row())
                .forEach(row -> rows.add(formatRow(row)));
        int expectedEnd = rows.size() + 1;
        lines.stream()
                .filter(line -> !(line instanceof Missing))
                .forEach(line -> rows.add(formatRow(line.row())));
        // Format both sides as one table, so that column widths cause no differences.
        String bothSides = actual.columns().formatTable(actual.result().isChangelog(), rows);
        List<String> text = new ArrayList<>(bothSides.lines().toList());
        String expected = String.join("\n", text.subList(0, expectedEnd));
        text.subList(1, expectedEnd).clear();
        String table = new DiffTable(actual, diff, labels).render();
        return new Failure.Diff(table, expected, String.join("\n", text));
    }

    private List<String> formatRow(ComparedRow row) {
        return actual.columns()
                .formatRow(actual.result().isChangelog() ? row.kind() : null, row.values());
    }
}

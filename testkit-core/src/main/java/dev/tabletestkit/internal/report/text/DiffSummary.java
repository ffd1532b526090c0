package dev.tabletestkit.internal.report.text;

import static dev.tabletestkit.internal.report.text.FailureText.formatCount;
import static dev.tabletestkit.internal.report.text.FailureText.formatNumber;

import dev.tabletestkit.internal.report.diff.ActualRows;
import dev.tabletestkit.internal.report.diff.ComparedRow;
import dev.tabletestkit.internal.report.diff.DiffLine;
import dev.tabletestkit.internal.report.diff.DiffLine.Changed;
import dev.tabletestkit.internal.report.diff.DiffLine.Missing;
import dev.tabletestkit.internal.report.diff.RowComparison;
import dev.tabletestkit.internal.report.diff.RowDiff;
import dev.tabletestkit.internal.util.text.TableHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.RowKind;

/** Builds the first line of a failure message about rows. */
record DiffSummary(ActualRows actual, RowDiff diff) {

    private static final int MAX_COLUMNS = 4;

    /** Describes the first difference between two sequences, and its location. */
    String summarizeSequence(String scope) {
        DiffLine first = diff.lines().get(diff.getFirstDiffIndex());
        List<Changed> changed = getChangedLines();
        String problem;
        if (diff.isOrderOnly()) {
            problem = "wrong order of the right " + getItemNoun() + "s";
        } else if (changed.isEmpty()) {
            problem = String.join(", ", describeCounts(0));
        } else {
            int missing = diff.missing().size();
            int unexpected = diff.unexpected().size();
            int paired = diff.complete() ? changed.size() : Integer.MAX_VALUE;
            int differences =
                    missing + unexpected - Math.min(paired, Math.min(missing, unexpected));
            String firstProblem =
                    switch (first) {
                        case Changed pair -> describeChanges(List.of(pair));
                        case Missing _ -> "missing " + getItemNoun();
                        case DiffLine.Unexpected _, DiffLine.Accepted _ ->
                                "unexpected " + getItemNoun();
                    };
            problem = firstProblem + FailureText.formatMoreSuffix(differences - 1);
        }
        return getSubject() + scope + describeLocation() + ": " + problem;
    }

    private String describeLocation() {
        int first = diff.getFirstDiffIndex();
        for (DiffLine line : diff.lines().subList(first, diff.lines().size())) {
            if (!(line instanceof Missing)) {
                return " at " + describePosition(line.row());
            }
        }
        return first == 0 ? "" : " after " + describePosition(diff.lines().get(first - 1).row());
    }

    /** Summarizes the differences between two multisets. */
    String summarizeContents() {
        // With many differences only the first few are paired, which skews the counts.
        List<Changed> changed =
                diff.missing().size() <= RowDiff.MAX_REPORTED ? getChangedLines() : List.of();
        List<String> problems = describeCounts(changed.size());
        if (!changed.isEmpty()) {
            String count = formatCount(changed.size(), getItemNoun());
            problems.addFirst(describeChanges(changed) + " in " + count);
        }
        return getSubject() + ": " + String.join(", ", problems);
    }

    private List<Changed> getChangedLines() {
        return diff.lines().stream()
                .filter(Changed.class::isInstance)
                .map(Changed.class::cast)
                .toList();
    }

    /** Returns a note if the difference does not affect the materialized table. */
    String describeFinalEffect(RowComparison comparison) {
        if (!actual.result().isChangelog() || !actual.result().changelog().updating()) {
            return "";
        }
        if (!diff.isOrderOnly()
                && Stream.concat(diff.missing().stream(), diff.unexpected().stream())
                        .allMatch(row -> row.kind() == RowKind.UPDATE_BEFORE)) {
            return "; only -U rows differ";
        }
        List<Integer> key =
                actual.result().changelog().getKeyNames().stream()
                        .map(actual.columns().getNames()::indexOf)
                        .toList();
        return comparison.hasSameFinalRows(key.contains(-1) ? List.of() : key)
                ? "; the final rows agree"
                : "";
    }

    private List<String> describeCounts(int paired) {
        List<String> counts = new ArrayList<>();
        if (diff.missing().size() > paired) {
            counts.add(formatCount(diff.missing().size() - paired, "missing " + getItemNoun()));
        }
        if (diff.unexpected().size() > paired) {
            counts.add(
                    formatCount(diff.unexpected().size() - paired, "unexpected " + getItemNoun()));
        }
        return counts;
    }

    private String describeChanges(List<Changed> changed) {
        List<String> names = actual.columns().getNames();
        List<String> differing =
                IntStream.range(0, names.size())
                        .filter(column ->
                                changed.stream().anyMatch(pair -> differsInColumn(pair, column)))
                        .mapToObj(names::get)
                        .toList();
        List<String> problems = new ArrayList<>();
        if (differing.size() == 1) {
            problems.add("column " + TableHeader.formatNames(differing) + " has a wrong value");
        } else if (differing.size() > MAX_COLUMNS) {
            problems.add(differing.size() + " columns have wrong values");
        } else if (!differing.isEmpty()) {
            problems.add("columns " + TableHeader.formatNames(differing) + " have wrong values");
        }
        if (changed.stream().anyMatch(pair -> pair.expected().kind() != pair.row().kind())) {
            problems.add("wrong kind");
        }
        return String.join(", and a ", problems);
    }

    private boolean differsInColumn(Changed pair, int column) {
        return pair.expected().differsIn(column, pair.row(), actual.options().tolerance());
    }

    private String describePosition(ComparedRow row) {
        int number = actual.result().historyIndexes().indexOf(row.sourceIndex()) + 1;
        return getItemNoun()
                + " "
                + formatNumber(number)
                + " of "
                + formatNumber(actual.result().size());
    }

    private String getSubject() {
        return actual.result().isChangelog() ? "Changelog differs" : "Rows differ";
    }

    private String getItemNoun() {
        return actual.result().getItemNoun();
    }
}

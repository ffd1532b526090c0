package dev.tabletestkit.internal.report.diff;

import dev.tabletestkit.internal.report.diff.DiffLine.Accepted;
import dev.tabletestkit.internal.report.diff.DiffLine.Changed;
import dev.tabletestkit.internal.report.diff.DiffLine.Missing;
import dev.tabletestkit.internal.report.diff.DiffLine.Unexpected;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Aligns two row sequences by edit distance. To keep the cost linear, it uses a fixed-size
 * lookahead window and stops after as many differences as a message can show.
 */
final class SequenceAligner {

    private static final int WINDOW_SIZE = 128;
    private static final int GAP_COST = 1000;
    private static final int UNRELATED_COST = 3 * GAP_COST;

    private final List<ComparedRow> expected;
    private final List<ComparedRow> actual;
    private final Tolerance tolerance;
    private final boolean pairsSimilarRows;

    private final List<DiffLine> lines = new ArrayList<>();
    private int nextExpected;
    private int nextActual;
    private int differenceCount;

    private SequenceAligner(
            List<ComparedRow> expected,
            List<ComparedRow> actual,
            Tolerance tolerance,
            boolean pairsSimilarRows) {
        this.expected = expected;
        this.actual = actual;
        this.tolerance = tolerance;
        this.pairsSimilarRows = pairsSimilarRows;
    }

    static RowDiff computeDiff(
            List<ComparedRow> expected,
            List<ComparedRow> actual,
            Tolerance tolerance,
            List<ComparedRow> missing,
            List<ComparedRow> unexpected) {
        int prefixLength = countCommonPrefix(expected, actual, tolerance);
        int expectedEnd = expected.size();
        int actualEnd = actual.size();
        while (expectedEnd > prefixLength
                && actualEnd > prefixLength
                && expected.get(expectedEnd - 1).matches(actual.get(actualEnd - 1), tolerance)) {
            expectedEnd--;
            actualEnd--;
        }
        // If only the order differs, no pair of rows is reported as changed.
        SequenceAligner aligner =
                new SequenceAligner(
                        expected.subList(0, expectedEnd),
                        actual.subList(0, actualEnd),
                        tolerance,
                        !missing.isEmpty() && !unexpected.isEmpty());
        boolean complete = aligner.align();
        if (complete) {
            IntStream.range(actualEnd, actual.size())
                    .forEach(a -> aligner.lines.add(new Accepted(actual, a)));
        }
        return new RowDiff(aligner.lines, complete, missing, unexpected);
    }

    /** Counts the leading rows that match. */
    static int countCommonPrefix(
            List<ComparedRow> expected, List<ComparedRow> actual, Tolerance tolerance) {
        int minSize = Math.min(expected.size(), actual.size());
        int prefixLength = 0;
        while (prefixLength < minSize
                && expected.get(prefixLength).matches(actual.get(prefixLength), tolerance)) {
            prefixLength++;
        }
        return prefixLength;
    }

    private boolean align() {
        while (nextExpected < expected.size() || nextActual < actual.size()) {
            if (differenceCount >= RowDiff.MAX_REPORTED) {
                return false;
            }
            if (nextExpected < expected.size()
                    && nextActual < actual.size()
                    && expected.get(nextExpected).matches(actual.get(nextActual), tolerance)) {
                nextExpected++;
                lines.add(new Accepted(actual, nextActual++));
            } else {
                alignWindow(getWindow(expected, nextExpected), getWindow(actual, nextActual));
            }
        }
        return true;
    }

    private static List<ComparedRow> getWindow(List<ComparedRow> rows, int from) {
        return List.copyOf(rows.subList(from, Math.min(rows.size(), from + WINDOW_SIZE)));
    }

    private void alignWindow(List<ComparedRow> expectedRows, List<ComparedRow> actualRows) {
        int[][] cost = computeCosts(expectedRows, actualRows);
        // The second half of a full window is realigned together with the next rows.
        int commitLimit =
                Math.max(expectedRows.size(), actualRows.size()) < WINDOW_SIZE
                        ? WINDOW_SIZE
                        : WINDOW_SIZE / 2;
        int e = 0;
        int a = 0;
        while ((e < expectedRows.size() || a < actualRows.size()) && Math.max(e, a) < commitLimit) {
            DiffLine line;
            if (e < expectedRows.size()
                    && a < actualRows.size()
                    && cost[e][a]
                            == cost[e + 1][a + 1]
                                    + getPairCost(expectedRows.get(e), actualRows.get(a))) {
                ComparedRow expectedRow = expectedRows.get(e++);
                ComparedRow row = actualRows.get(a++);
                line =
                        expectedRow.matches(row, tolerance)
                                ? new Accepted(actualRows, a - 1)
                                : new Changed(expectedRow, row);
            } else if (e < expectedRows.size() && cost[e][a] == cost[e + 1][a] + GAP_COST) {
                line = new Missing(expectedRows.get(e++));
            } else {
                line = new Unexpected(actualRows.get(a++));
            }
            lines.add(line);
            differenceCount += line instanceof Accepted ? 0 : 1;
        }
        nextExpected += e;
        nextActual += a;
    }

    private int[][] computeCosts(List<ComparedRow> expectedRows, List<ComparedRow> actualRows) {
        int[][] cost = new int[expectedRows.size() + 1][actualRows.size() + 1];
        for (int e = expectedRows.size(); e >= 0; e--) {
            for (int a = actualRows.size(); a >= 0; a--) {
                cost[e][a] =
                        e == expectedRows.size() || a == actualRows.size()
                                ? GAP_COST * (expectedRows.size() - e + actualRows.size() - a)
                                : Math.min(
                                        cost[e + 1][a + 1]
                                                + getPairCost(
                                                        expectedRows.get(e), actualRows.get(a)),
                                        GAP_COST + Math.min(cost[e + 1][a], cost[e][a + 1]));
            }
        }
        return cost;
    }

    private int getPairCost(ComparedRow expectedRow, ComparedRow row) {
        if (expectedRow.matches(row, tolerance)) {
            return 0;
        }
        if (!pairsSimilarRows) {
            return UNRELATED_COST;
        }
        int columnCount = row.values().getArity();
        int distance = expectedRow.distanceTo(row, tolerance);
        int kindDistance = expectedRow.kind() == row.kind() ? 0 : 1;
        boolean similar = distance < columnCount || distance + kindDistance == 1;
        return similar
                ? GAP_COST + GAP_COST * (distance + kindDistance) / (columnCount + 2)
                : UNRELATED_COST;
    }
}

package dev.tabletestkit.internal.report.diff;

import dev.tabletestkit.internal.report.diff.DiffLine.Accepted;
import dev.tabletestkit.internal.report.diff.DiffLine.Changed;
import dev.tabletestkit.internal.report.diff.DiffLine.Missing;
import dev.tabletestkit.internal.report.diff.DiffLine.Unexpected;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Builds a diff of expected and actual rows that ignores order and pairs similar rows. */
final class UnorderedDiffBuilder {

    private final List<ComparedRow> expected;
    private final List<ComparedRow> actual;
    private final Tolerance tolerance;
    private final RowMatching matching;
    private final boolean exhaustive;

    /** If {@code exhaustive} is true, an unmatched actual row is a difference. */
    UnorderedDiffBuilder(RowComparison comparison, RowMatching matching, boolean exhaustive) {
        this.expected = comparison.expected();
        this.actual = comparison.actual();
        this.tolerance = comparison.tolerance();
        this.matching = matching;
        this.exhaustive = exhaustive;
    }

    RowDiff buildDiff() {
        // Copy the rows once, since the search for similar rows reads them repeatedly.
        List<ComparedRow> missing =
                RowComparison.selectRows(expected, matching.getUnmatchedExpected());
        List<ComparedRow> extra = RowComparison.selectRows(actual, matching.getUnmatchedActual());
        Map<Integer, Integer> missingByExtra = findSimilarPairs(missing, extra);
        List<DiffLine> lines = new ArrayList<>();
        int nextExtra = 0;
        for (int a = 0; a < actual.size(); a++) {
            boolean isExtra = matching.getExpectedIndex(a) == RowMatching.NONE;
            int extraIndex = isExtra ? nextExtra++ : RowMatching.NONE;
            Integer missingIndex = missingByExtra.get(extraIndex);
            if (missingIndex != null) {
                lines.add(new Changed(missing.get(missingIndex), extra.get(extraIndex)));
            } else if (exhaustive && isExtra) {
                lines.add(new Unexpected(extra.get(extraIndex)));
            } else {
                lines.add(new Accepted(actual, a));
            }
        }
        Set<Integer> paired = new HashSet<>(missingByExtra.values());
        for (int e = 0; e < missing.size(); e++) {
            if (!paired.contains(e)) {
                lines.add(new Missing(missing.get(e)));
            }
        }
        return new RowDiff(lines, true, missing, exhaustive ? extra : List.of());
    }

    /**
     * A missing and an extra row, as indexes into their lists. The first column usually identifies
     * a row, so it breaks ties between equal distances.
     */
    private record Candidate(int expected, int actual, int distance, boolean sameFirstColumn) {
        int getRank() {
            return 2 * distance + (sameFirstColumn ? 0 : 1);
        }
    }

    /** Maps extra rows to similar missing rows, for the rows that a message shows. */
    private Map<Integer, Integer> findSimilarPairs(
            List<ComparedRow> missing, List<ComparedRow> extra) {
        int limit = Math.min((exhaustive ? extra : missing).size(), RowDiff.MAX_REPORTED);
        List<Candidate> candidates = new ArrayList<>();
        for (int i = 0; i < limit; i++) {
            List<Candidate> nearest = new ArrayList<>();
            for (int j = 0; j < (exhaustive ? missing : extra).size(); j++) {
                int e = exhaustive ? j : i;
                int a = exhaustive ? i : j;
                retainNearest(nearest, createCandidate(e, missing.get(e), a, extra.get(a)));
            }
            candidates.addAll(nearest);
        }
        candidates.sort(Comparator.comparingInt(Candidate::getRank));
        boolean onlyPair = missing.size() == 1 && extra.size() == 1;
        Map<Integer, Integer> missingByExtra = new HashMap<>();
        for (Candidate candidate : candidates) {
            int columnCount = extra.get(candidate.actual()).values().getArity();
            boolean similar =
                    candidate.distance() <= Math.max(1, columnCount / 2)
                            && (candidate.sameFirstColumn()
                                    || (columnCount > 1 ? exhaustive : onlyPair));
            if (similar && !missingByExtra.containsValue(candidate.expected())) {
                missingByExtra.putIfAbsent(candidate.actual(), candidate.expected());
            }
        }
        return missingByExtra;
    }

    private Candidate createCandidate(int e, ComparedRow expectedRow, int a, ComparedRow row) {
        int distance =
                expectedRow.distanceTo(row, tolerance) + (expectedRow.kind() == row.kind() ? 0 : 1);
        return new Candidate(e, a, distance, !expectedRow.differsIn(0, row, tolerance));
    }

    private static void retainNearest(List<Candidate> nearest, Candidate candidate) {
        if (!nearest.isEmpty() && candidate.getRank() < nearest.getFirst().getRank()) {
            nearest.clear();
        }
        if (nearest.isEmpty()
                || (candidate.getRank() == nearest.getFirst().getRank()
                        && nearest.size() < RowDiff.MAX_REPORTED)) {
            nearest.add(candidate);
        }
    }
}

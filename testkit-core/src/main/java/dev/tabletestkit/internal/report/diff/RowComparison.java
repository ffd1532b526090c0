package dev.tabletestkit.internal.report.diff;

import dev.tabletestkit.internal.data.changelog.CanonicalRow;
import dev.tabletestkit.internal.data.changelog.ChangelogMaterializer;
import dev.tabletestkit.internal.data.changelog.RowIdentity;
import dev.tabletestkit.internal.report.diff.DiffLine.Accepted;
import dev.tabletestkit.internal.report.diff.DiffLine.Unexpected;
import dev.tabletestkit.internal.util.LazyLists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.types.RowKind;

/**
 * Compares expected and actual rows.
 *
 * <p>The comparison is by sequence, multiset, subset or disjointness. Each returns a {@link
 * RowDiff} if the rows do not match, and empty otherwise.
 */
public record RowComparison(
        List<ComparedRow> expected, List<ComparedRow> actual, Tolerance tolerance) {
    private RowMatching computeMatching() {
        return RowMatching.of(expected, actual, tolerance);
    }

    public Optional<RowDiff> diffInOrder() {
        if (expected.size() == actual.size()
                && SequenceAligner.countCommonPrefix(expected, actual, tolerance)
                        == actual.size()) {
            return Optional.empty();
        }
        RowMatching matching = computeMatching();
        List<ComparedRow> missing = selectRows(expected, matching.getUnmatchedExpected());
        List<ComparedRow> extra = selectRows(actual, matching.getUnmatchedActual());
        return Optional.of(
                SequenceAligner.computeDiff(expected, actual, tolerance, missing, extra));
    }

    /** Splits the comparison by the columns at {@code key}, in order of appearance. */
    public Collection<RowComparison> splitByKey(List<Integer> key) {
        Map<CanonicalRow, RowComparison> groups = new LinkedHashMap<>();
        Function<CanonicalRow, RowComparison> newGroup =
                cells -> new RowComparison(new ArrayList<>(), new ArrayList<>(), tolerance);
        for (ComparedRow row : actual) {
            groups.computeIfAbsent(row.canonical().project(key), newGroup).actual.add(row);
        }
        for (ComparedRow row : expected) {
            groups.computeIfAbsent(row.canonical().project(key), newGroup).expected.add(row);
        }
        return groups.values();
    }

    /**
     * Returns whether both sides, applied as changes, materialize to the same rows.
     *
     * @param key the indexes of the upsert key columns; empty if there is no key
     */
    public boolean hasSameFinalRows(List<Integer> key) {
        Optional<List<ComparedRow>> expectedRows = materialize(expected, key);
        Optional<List<ComparedRow>> actualRows = materialize(actual, key);
        return expectedRows.isPresent()
                && actualRows.isPresent()
                && new RowComparison(expectedRows.get(), actualRows.get(), tolerance)
                        .withoutKinds()
                        .matchesInAnyOrder();
    }

    private static Optional<List<ComparedRow>> materialize(
            List<ComparedRow> changes, List<Integer> key) {
        ChangelogMaterializer materializer = new ChangelogMaterializer(new RowIdentity(key, null));
        for (ComparedRow change : changes) {
            CanonicalRow row = change.canonical();
            if (!materializer.apply(change.kind(), key.isEmpty() ? row : row.project(key))) {
                return Optional.empty();
            }
        }
        return Optional.of(selectRows(changes, materializer.getLiveIndexes(0, changes.size())));
    }

    public Optional<RowDiff> diffInAnyOrder() {
        RowMatching matching = computeMatching();
        return matching.size() == expected.size() && matching.size() == actual.size()
                ? Optional.empty()
                : Optional.of(new UnorderedDiffBuilder(this, matching, true).buildDiff());
    }

    private boolean matchesInAnyOrder() {
        return expected.size() == actual.size() && computeMatching().size() == actual.size();
    }

    /** Requires all expected rows, and allows additional actual rows. */
    public Optional<RowDiff> diffAsSubset() {
        RowMatching matching = computeMatching();
        return matching.size() == expected.size()
                ? Optional.empty()
                : Optional.of(new UnorderedDiffBuilder(this, matching, false).buildDiff());
    }

    /** Requires that no actual row matches an expected row. */
    public Optional<RowDiff> diffAsDisjoint() {
        RowMatching matching = computeMatching();
        if (matching.size() == 0) {
            return Optional.empty();
        }
        List<DiffLine> lines = new ArrayList<>();
        List<ComparedRow> forbidden = new ArrayList<>();
        for (int a = 0; a < actual.size(); a++) {
            if (matching.getExpectedIndex(a) == RowMatching.NONE) {
                lines.add(new Accepted(actual, a));
            } else {
                lines.add(new Unexpected(actual.get(a)));
                forbidden.add(actual.get(a));
            }
        }
        return Optional.of(new RowDiff(lines, true, List.of(), forbidden));
    }

    /** Returns a comparison that ignores row kinds. */
    public RowComparison withoutKinds() {
        return new RowComparison(asInserts(expected), asInserts(actual), tolerance);
    }

    private static List<ComparedRow> asInserts(List<ComparedRow> rows) {
        return LazyLists.of(rows.size(), i -> rows.get(i).withKind(RowKind.INSERT));
    }

    static List<ComparedRow> selectRows(List<ComparedRow> rows, List<Integer> indexes) {
        return indexes.stream().map(rows::get).toList();
    }
}

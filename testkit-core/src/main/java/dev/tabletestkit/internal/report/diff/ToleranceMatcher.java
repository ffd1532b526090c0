package dev.tabletestkit.internal.report.diff;

import dev.tabletestkit.internal.data.changelog.CanonicalRow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Computes a maximum bipartite matching under a tolerance. Closeness is not transitive, so a greedy
 * match can take another row's only candidate; augmenting paths undo such choices.
 *
 * <p>Rows are grouped by their exact values, and a row's candidates are a range on one of the
 * group's numeric values. That keeps the cost near linear.
 */
final class ToleranceMatcher {

    private static final class Point {
        final int index;
        final ComparedRow row;
        final double[] numbers;
        double position;

        Point(int index, ComparedRow row, List<Double> numbers) {
            this.index = index;
            this.row = row;
            this.numbers = new double[numbers.size()];
            for (int i = 0; i < this.numbers.length; i++) {
                this.numbers[i] = numbers.get(i);
            }
        }
    }

    private static final Comparator<Point> BY_POSITION =
            Comparator.<Point>comparingDouble(point -> point.position)
                    .thenComparing(point -> point.numbers, Arrays::compare)
                    .thenComparingInt(point -> point.index);

    private final RowMatching matching;
    private final Tolerance tolerance;
    private final List<Point> expected = new ArrayList<>(1);
    private final List<Point> actual = new ArrayList<>(1);

    private ToleranceMatcher(RowMatching matching, Tolerance tolerance) {
        this.matching = matching;
        this.tolerance = tolerance;
    }

    static void matchAll(
            RowMatching matching,
            List<ComparedRow> expected,
            List<ComparedRow> actual,
            Tolerance tolerance) {
        Map<CanonicalRow, ToleranceMatcher> groups = new HashMap<>();
        for (int e = 0; e < expected.size(); e++) {
            ComparedRow row = expected.get(e);
            List<Double> numbers = new ArrayList<>();
            groups.computeIfAbsent(
                            getGroupKey(row, numbers),
                            groupKey -> new ToleranceMatcher(matching, tolerance))
                    .expected
                    .add(new Point(e, row, numbers));
        }
        for (int a = 0; a < actual.size(); a++) {
            ComparedRow row = actual.get(a);
            List<Double> numbers = new ArrayList<>();
            ToleranceMatcher group = groups.get(getGroupKey(row, numbers));
            if (group != null) {
                group.actual.add(new Point(a, row, numbers));
            }
        }
        groups.values().forEach(ToleranceMatcher::matchGroup);
    }

    private static CanonicalRow getGroupKey(ComparedRow row, List<Double> numbers) {
        List<@Nullable Object> groupKey = new ArrayList<>();
        groupKey.add(row.kind());
        for (Object value : row.canonical().getValues()) {
            groupKey.add(Tolerance.maskNumbers(value, numbers));
        }
        return new CanonicalRow(groupKey.toArray());
    }

    private void matchGroup() {
        projectOntoBestAxis();
        expected.sort(BY_POSITION);
        NavigableSet<Point> available = new TreeSet<>(BY_POSITION);
        available.addAll(actual);
        List<Point> unmatched = new ArrayList<>();
        for (Point point : expected) {
            List<Point> match = removeMatches(point, available, 1);
            if (match.isEmpty()) {
                unmatched.add(point);
            } else {
                matching.addPair(point.index, match.get(0).index);
            }
        }
        if (!unmatched.isEmpty() && !available.isEmpty()) {
            augment(unmatched);
        }
    }

    private void projectOntoBestAxis() {
        if (actual.size() < 2) {
            return;
        }
        int axis = -1;
        long maxBuckets = 0;
        for (int i = 0; i < actual.get(0).numbers.length; i++) {
            int candidate = i;
            long bucketCount =
                    actual.stream()
                            .map(point -> Math.floor(point.numbers[candidate] / tolerance.limit()))
                            .distinct()
                            .count();
            if (bucketCount > maxBuckets) {
                axis = i;
                maxBuckets = bucketCount;
            }
        }
        for (List<Point> side : List.of(expected, actual)) {
            for (Point point : side) {
                point.position = axis < 0 ? 0 : point.numbers[axis];
            }
        }
    }

    private void augment(List<Point> unmatched) {
        Map<Integer, Point> expectedByIndex = new HashMap<>();
        expected.forEach(point -> expectedByIndex.put(point.index, point));
        NavigableSet<Point> unvisited = new TreeSet<>(BY_POSITION);
        unvisited.addAll(actual);
        for (Point start : unmatched) {
            List<Point> visited = new ArrayList<>();
            // Points visited by a failed search never reach an unmatched row; skip them.
            if (augmentFrom(start, unvisited, visited, expectedByIndex)) {
                unvisited.addAll(visited);
            }
        }
    }

    private boolean augmentFrom(
            Point start,
            NavigableSet<Point> unvisited,
            List<Point> visited,
            Map<Integer, Point> expectedByIndex) {
        Map<Integer, Integer> reachedFrom = new HashMap<>();
        Deque<Point> queue = new ArrayDeque<>(List.of(start));
        while (!queue.isEmpty()) {
            Point from = queue.remove();
            List<Point> reached = removeMatches(from, unvisited, Integer.MAX_VALUE);
            visited.addAll(reached);
            for (Point to : reached) {
                reachedFrom.put(to.index, from.index);
                Point matchedExpected = expectedByIndex.get(matching.getExpectedIndex(to.index));
                if (matchedExpected == null) {
                    flipAugmentingPath(to.index, reachedFrom);
                    return true;
                }
                queue.add(matchedExpected);
            }
        }
        return false;
    }

    private void flipAugmentingPath(int unmatchedActual, Map<Integer, Integer> reachedFrom) {
        int match = unmatchedActual;
        for (Integer e = reachedFrom.get(match); e != null; e = reachedFrom.get(match)) {
            int released = matching.getActualIndex(e);
            matching.addPair(e, match);
            match = released;
        }
    }

    /** Removes and returns up to {@code maxCount} matching candidates, lowest first. */
    private List<Point> removeMatches(Point point, NavigableSet<Point> candidates, int maxCount) {
        double radius = tolerance.getSearchRadius(point.position);
        Point lowest = new Point(-1, point.row, List.of());
        lowest.position = point.position - radius;
        List<Point> matches = new ArrayList<>(1);
        for (Point candidate : candidates.tailSet(lowest)) {
            if (matches.size() == maxCount || candidate.position > point.position + radius) {
                break;
            }
            if (point.row.matches(candidate.row, tolerance)) {
                matches.add(candidate);
            }
        }
        matches.forEach(candidates::remove);
        return matches;
    }
}

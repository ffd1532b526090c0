package dev.tabletestkit.internal.report.diff;

import dev.tabletestkit.internal.data.changelog.CanonicalRow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.types.RowKind;

/** A maximum one-to-one matching of expected and actual rows, ignoring order. */
final class RowMatching {

    static final int NONE = -1;

    private final int[] actualByExpected;
    private final int[] expectedByActual;
    private int size;

    private RowMatching(int expected, int actual) {
        actualByExpected = new int[expected];
        expectedByActual = new int[actual];
        Arrays.fill(actualByExpected, NONE);
        Arrays.fill(expectedByActual, NONE);
    }

    static RowMatching of(
            List<ComparedRow> expected, List<ComparedRow> actual, Tolerance tolerance) {
        RowMatching matching = new RowMatching(expected.size(), actual.size());
        if (tolerance.isExact()) {
            record Key(RowKind kind, CanonicalRow values) {}
            Map<Key, Deque<Integer>> unmatched = new HashMap<>();
            for (int a = 0; a < actual.size(); a++) {
                ComparedRow row = actual.get(a);
                unmatched
                        .computeIfAbsent(
                                new Key(row.kind(), row.canonical()), _ -> new ArrayDeque<>(1))
                        .add(a);
            }
            for (int e = 0; e < expected.size(); e++) {
                ComparedRow row = expected.get(e);
                Deque<Integer> equalRows = unmatched.get(new Key(row.kind(), row.canonical()));
                if (equalRows != null && !equalRows.isEmpty()) {
                    matching.addPair(e, equalRows.remove());
                }
            }
        } else {
            ToleranceMatcher.matchAll(matching, expected, actual, tolerance);
        }
        return matching;
    }

    /** Pairs two rows. The caller must rematch the actual row's previous match. */
    void addPair(int expected, int actual) {
        size += actualByExpected[expected] == NONE ? 1 : 0;
        actualByExpected[expected] = actual;
        expectedByActual[actual] = expected;
    }

    int getActualIndex(int expected) {
        return actualByExpected[expected];
    }

    int getExpectedIndex(int actual) {
        return expectedByActual[actual];
    }

    int size() {
        return size;
    }

    List<Integer> getUnmatchedExpected() {
        return findUnmatched(actualByExpected);
    }

    List<Integer> getUnmatchedActual() {
        return findUnmatched(expectedByActual);
    }

    private static List<Integer> findUnmatched(int[] matches) {
        List<Integer> unmatched = new ArrayList<>();
        for (int i = 0; i < matches.length; i++) {
            if (matches[i] == NONE) {
                unmatched.add(i);
            }
        }
        return unmatched;
    }
}

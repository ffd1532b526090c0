package dev.tabletestkit.internal.report.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.internal.data.changelog.CanonicalRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

class MatchingPropertyTest {

    private static List<ComparedRow> randomRows(Random random, int dimensions) {
        List<ComparedRow> rows = new ArrayList<>();
        for (int i = random.nextInt(8); i > 0; i--) {
            Object[] values = random.ints(dimensions, 0, 5).mapToObj(n -> n / 10.0).toArray();
            RowKind kind = random.nextInt(8) == 0 ? RowKind.DELETE : RowKind.INSERT;
            rows.add(new ComparedRow(kind, Row.of(values), new CanonicalRow(values), rows.size()));
        }
        return rows;
    }

    private static boolean isClose(ComparedRow left, ComparedRow right, int tenths) {
        return left.kind() == right.kind()
                && IntStream.range(0, left.values().getArity())
                        .allMatch(i ->
                                Math.round(
                                                10
                                                        * Math.abs(
                                                                left.values().<Double>getFieldAs(i)
                                                                        - right.values()
                                                                                .<Double>getFieldAs(
                                                                                        i)))
                                        <= tenths);
    }

    private static int countMaxPairs(
            List<ComparedRow> expected, List<ComparedRow> actual, int usedMask, int tenths) {
        if (expected.isEmpty()) {
            return 0;
        }
        List<ComparedRow> rest = expected.subList(1, expected.size());
        int best = countMaxPairs(rest, actual, usedMask, tenths);
        for (int a = 0; a < actual.size() && best < expected.size(); a++) {
            if ((usedMask & (1 << a)) == 0 && isClose(expected.get(0), actual.get(a), tenths)) {
                best = Math.max(best, 1 + countMaxPairs(rest, actual, usedMask | (1 << a), tenths));
            }
        }
        return best;
    }

    @Test
    void findsAsManyPairsAsAnExhaustiveSearch() {
        Random random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            int dimensions = 1 + random.nextInt(3);
            int tenths = random.nextInt(3);
            List<ComparedRow> expected = randomRows(random, dimensions);
            List<ComparedRow> actual = randomRows(random, dimensions);

            RowMatching matching = RowMatching.of(expected, actual, new Tolerance(tenths / 10.0));

            assertThat(matching.size())
                    .as("round %d", round)
                    .isEqualTo(countMaxPairs(expected, actual, 0, tenths));
            assertThat(matching.getUnmatchedActual()).hasSize(actual.size() - matching.size());
            for (int e = 0; e < expected.size(); e++) {
                int a = matching.getActualIndex(e);
                assertThat(
                                a == RowMatching.NONE
                                        || (matching.getExpectedIndex(a) == e
                                                && isClose(expected.get(e), actual.get(a), tenths)))
                        .isTrue();
            }
        }
    }

    @Test
    void alignmentPreservesOrderOfBothSequences() {
        Random random = new Random(2);
        for (int round = 0; round < 2000; round++) {
            List<ComparedRow> expected = randomRows(random, 2);
            List<ComparedRow> actual = randomRows(random, 2);

            Optional<RowDiff> diff =
                    new RowComparison(expected, actual, Tolerance.NONE).diffInOrder();

            assertThat(diff.isEmpty())
                    .isEqualTo(formatRows(expected.stream()).equals(formatRows(actual.stream())));
            if (diff.isPresent()) {
                List<DiffLine> lines = diff.get().lines();
                assertThat(
                                lines.stream()
                                        .filter(line -> !(line instanceof DiffLine.Missing))
                                        .map(DiffLine::row))
                        .containsExactlyElementsOf(actual);
                assertThat(
                                formatRows(
                                        lines.stream()
                                                .filter(line ->
                                                        !(line instanceof DiffLine.Unexpected))
                                                .map(line ->
                                                        line instanceof DiffLine.Changed pair
                                                                ? pair.expected()
                                                                : line.row())))
                        .isEqualTo(formatRows(expected.stream()));
            }
        }
    }

    private static List<String> formatRows(Stream<ComparedRow> rows) {
        return rows.map(row -> row.kind() + " " + row.values()).toList();
    }
}

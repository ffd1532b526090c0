package dev.tabletestkit.assertions;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.assertions.TestChangelogs.assertFails;
import static dev.tabletestkit.assertions.TestChangelogs.changelog;
import static dev.tabletestkit.assertions.TestChangelogs.rawChangelog;
import static dev.tabletestkit.assertions.TestChangelogs.schema;
import static dev.tabletestkit.assertions.TestChangelogs.withKey;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.Changelog;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

class DiffTableTest {

    private static final int ROW_COUNT = 100_000;

    private static Row[] createRows(int count) {
        return IntStream.range(0, count).mapToObj(i -> insert(i, "v" + i)).toArray(Row[]::new);
    }

    private static Changelog largeChangelog() {
        return rawChangelog(schema("id INT, v STRING"), List.of(createRows(ROW_COUNT)));
    }

    @Test
    void findsDistantDifferencesInLargeResult() {
        List<Row> expected = new ArrayList<>(List.of(createRows(ROW_COUNT)));
        expected.set(90_000, insert(90_000, "other"));
        expected.remove(10);

        assertFails(() ->
                        assertThat(largeChangelog()).containsExactly(expected.toArray(Row[]::new)))
                .hasMessageStartingWith("Changelog differs at change 11 of 100,000")
                .hasMessageContainingAll(
                        "| v10 ", "expected other, was v90000", "the first 10 of 100,000 changes")
                .satisfies(error -> assertThat(error.getMessage().lines()).hasSizeLessThan(60));
    }

    @Test
    void messageStaysShortWhenEveryRowDiffers() {
        Row[] expected =
                IntStream.range(0, ROW_COUNT).mapToObj(i -> insert(i, "w")).toArray(Row[]::new);
        ChangelogAssert largeAssert = assertThat(largeChangelog());

        assertFails(() -> largeAssert.containsExactly(expected))
                .hasMessageContaining("99,999 more differences")
                .satisfies(error -> assertThat(error.getMessage().lines()).hasSizeLessThan(60));
        assertFails(() -> largeAssert.rows().containsExactlyInAnyOrder(expected))
                .hasMessageContaining("100,000 missing rows, 100,000 unexpected rows")
                .satisfies(error -> assertThat(error.getMessage().lines()).hasSizeLessThan(60));
    }

    @Test
    void manyUnexpectedRowsAreNotReportedAsChanged() {
        Row[] rows = createRows(1000);

        assertFails(() ->
                        assertThat(rawChangelog(schema("id INT, v STRING"), List.of(rows)))
                                .containsExactly(rows[0], rows[999]))
                .hasMessageStartingWith(
                        "Changelog differs at change 2 of 1,000: 998 unexpected changes");
    }

    @Test
    void alignsWideCharactersAndQuotesWhitespace() {
        Changelog names =
                changelog("name STRING, note STRING", insert("韩梅梅", "a "), insert("lucy", "b\tc"));

        assertFails(() ->
                        assertThat(names)
                                .containsExactly(insert("韩梅梅", "a"), insert("lucy", "b c")))
                .hasMessageContainingAll(
                        "| 韩梅梅 | expected a, was 'a ' ",
                        "| lucy   | expected b c, was 'b'<TAB>'c' |");
    }

    @Test
    void wideRowShowsKeyAndDifferingColumns() {
        String ddl =
                String.join(
                        ", ", IntStream.range(0, 40).mapToObj(i -> "column" + i + " INT").toList());
        Object[] values = IntStream.range(0, 40).boxed().toArray();
        Changelog wide = withKey(changelog(ddl, insert(values)), 30);
        values[35] = -1;

        assertFails(() -> assertThat(wide).containsExactly(insert(values)))
                .hasMessageContainingAll(
                        "| column30 | column35 ", "expected -1, was 35", "other columns not shown");
    }

    @Test
    void longValueIsTruncatedAroundDifference() {
        String padding = "x".repeat(200);

        assertFails(() ->
                        assertThat(changelog("s STRING", insert(padding + "A" + padding)))
                                .containsExactly(insert(padding + "B" + padding)))
                .hasMessageContaining(
                        "expected ..." + "x".repeat(20) + "B" + "x".repeat(19) + "..., was ...");
    }
}

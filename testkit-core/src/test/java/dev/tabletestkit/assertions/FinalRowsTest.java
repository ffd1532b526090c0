package dev.tabletestkit.assertions;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.assertions.TestChangelogs.assertFails;
import static dev.tabletestkit.assertions.TestChangelogs.changelog;
import static dev.tabletestkit.assertions.TestChangelogs.withKey;
import static dev.tabletestkit.assertions.TestChangelogs.withStart;
import static dev.tabletestkit.internal.report.model.FailureKind.DANGLING_RETRACTION;
import static dev.tabletestkit.internal.report.model.FailureKind.INVALID_CALL;
import static dev.tabletestkit.internal.report.model.FailureKind.ROWS_DIFFER;
import static dev.tabletestkit.internal.report.model.FailureKind.SIZE_DIFFERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import java.util.List;
import java.util.Map;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

class FinalRowsTest {

    private static final String COUNTS = "name STRING, n INT";

    @Test
    void retractionRemovesOneDuplicate() {
        Changelog changes =
                changelog(
                        COUNTS,
                        insert("a", 1),
                        insert("a", 1),
                        insert("a", 1),
                        delete("a", 1),
                        updateBefore("a", 1),
                        updateAfter("a", 2));

        assertThat(changes)
                .rows()
                .containsExactlyInAnyOrder(rowOf("a", 1), rowOf("a", 2))
                .hasSize(2);
        assertThat(changes.materialize()).containsExactly(insert("a", 1), insert("a", 2));
    }

    @Test
    void upsertsReplaceByKeyAndADeleteNeedsOnlyTheKey() {
        Changelog changes =
                withKey(
                        changelog(
                                COUNTS,
                                updateAfter("a", 1),
                                insert("b", 1),
                                updateAfter("a", 2),
                                delete("b", null)),
                        0);

        assertThat(changes).rows().containsExactlyInAnyOrder(rowOf("a", 2));
    }

    @Test
    void insertAfterStateExpiryReplacesRowByKey() {
        Changelog changes =
                withKey(
                        changelog(
                                COUNTS,
                                insert("a", 7),
                                insert("a", 1),
                                updateBefore("a", 1),
                                updateAfter("a", 2)),
                        0);

        assertThat(changes).rows().containsExactlyInAnyOrder(rowOf("a", 2));
    }

    @Test
    void danglingRetractionIsReported() {
        RecordedChangelog changes = changelog(COUNTS, insert("a", 1), delete("b", 1));

        assertFails(DANGLING_RETRACTION, () -> assertThat(changes).rows())
                .hasMessageStartingWith("Change 2 of 2 retracts a row that does not exist")
                .hasMessageContaining("input 2");
        assertFails(DANGLING_RETRACTION, () -> assertThat(withKey(changes, 0)).rows())
                .hasMessageContaining("`name`");
        assertThatIllegalStateException().isThrownBy(changes::materialize);
    }

    @Test
    void keyOnlyDeleteMayBeRepeated() {
        RecordedChangelog changes =
                changelog(COUNTS, insert("a", null), delete("a", null), delete("a", null));

        assertThat(withKey(changes, 0)).rows().isEmpty();
        assertFails(DANGLING_RETRACTION, () -> assertThat(changes).rows())
                .hasMessageStartingWith("Change 3 of 3 retracts");
    }

    @Test
    void changesAreMaterializedBeforeProjection() {
        assertThat(withKey(changelog(COUNTS, insert("a", 1), insert("b", 1), delete("a", null)), 0))
                .onColumns("n")
                .rows()
                .containsExactlyInAnyOrder(rowOf(1));
    }

    @Test
    void drainContainsOnlyRowsThatItWrote() {
        Changelog drained =
                withStart(
                        2,
                        changelog(
                                COUNTS,
                                insert("a", 1),
                                insert("b", 1),
                                updateBefore("a", 1),
                                updateAfter("a", 2)));

        assertThat(drained).rows().containsExactlyInAnyOrder(rowOf("a", 2));
    }

    @Test
    void orderedCheckRequiresInsertOnlyResult() {
        RecordedChangelog inserts = changelog(COUNTS, insert("a", 1), insert("b", 2));

        assertThat(inserts).rows().containsExactly(rowOf("a", 1), rowOf("b", 2));
        assertFails(
                        ROWS_DIFFER,
                        () ->
                                assertThat(inserts)
                                        .rows()
                                        .containsExactly(rowOf("b", 2), rowOf("a", 1)))
                .hasFactContaining("difference", "wrong order");
        assertFails(
                        INVALID_CALL,
                        () ->
                                assertThat(withKey(inserts, 0))
                                        .rows()
                                        .containsExactly(rowOf("a", 1), rowOf("b", 2)))
                .hasMessageContaining("have no order");
    }

    @Test
    void everyCheckOnRowsCanFail() {
        RowsAssert rows =
                assertThat(changelog(COUNTS, insert("a", 1), insert("b", 2), insert("c", 3)))
                        .rows();

        assertFails(
                        ROWS_DIFFER,
                        () ->
                                rows.containsExactlyInAnyOrder(
                                        rowOf("z", 9), rowOf("b", 5), rowOf("a", 1)))
                .hasMessageStartingWith(
                        "Rows differ: column `n` has a wrong value in 1 row, 1 missing row, 1 unexpected row");
        assertFails(ROWS_DIFFER, () -> rows.contains(rowOf("z", 9)))
                .hasFactContaining("difference", "1 missing row");
        assertFails(ROWS_DIFFER, () -> rows.doesNotContain(rowOf("a", 1)))
                .hasFactContaining("difference", "1 unexpected row");
        assertFails(ROWS_DIFFER, rows::isEmpty)
                .hasFactContaining("difference", "3 unexpected rows");
        assertFails(SIZE_DIFFERS, () -> rows.hasSize(4))
                .hasMessageContaining("Expected 4 rows, but found 3");
    }

    @Test
    void pairsRowsThatShareTheirFirstColumn() {
        RowsAssert rows = assertThat(changelog(COUNTS, insert("a", 1), insert("b", 2))).rows();

        assertFails(ROWS_DIFFER, () -> rows.containsExactlyInAnyOrder(rowOf("b", 1), rowOf("a", 2)))
                .hasMessageStartingWith("Rows differ: column `n` has a wrong value in 2 rows");
        assertFails(ROWS_DIFFER, () -> rows.contains(rowOf("z", 1)))
                .hasMessageStartingWith("Rows differ: 1 missing row");
    }

    @Test
    void returnedRowsAreNamedDeepCopies() {
        Changelog result =
                changelog(
                        "tags ARRAY<STRING>, b BYTES, r ROW<m MAP<INT, INT>>",
                        insert(List.of("x"), new byte[] {1}, rowOf(Map.of(1, 2))));
        String before = result.toString();

        Row row = result.changes().get(0);
        row.<String[]>getFieldAs("tags")[0] = "y";
        row.<byte[]>getFieldAs("b")[0] = 2;
        row.<Row>getFieldAs("r").<Map<?, ?>>getFieldAs("m").clear();
        row.setKind(RowKind.DELETE);

        assertThat(row).hasToString("-D[[y], [2], +I[{}]]");
        assertThat(result).hasToString(before);
        assertThatThrownBy(() -> result.changes().remove(0))
                .isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void equalityComparesColumnsAndChanges() {
        assertThat(withStart(1, changelog(COUNTS, insert("a", 1), insert("b", 2))))
                .isEqualTo(changelog(COUNTS, insert("b", 2)))
                .hasSameHashCodeAs(changelog(COUNTS, insert("b", 2)))
                .isNotEqualTo(changelog(COUNTS, delete("b", 2)));
    }
}

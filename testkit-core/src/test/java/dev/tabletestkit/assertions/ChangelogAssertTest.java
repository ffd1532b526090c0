package dev.tabletestkit.assertions;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.assertions.TestChangelogs.assertFails;
import static dev.tabletestkit.assertions.TestChangelogs.changelog;
import static dev.tabletestkit.assertions.TestChangelogs.withStart;
import static dev.tabletestkit.assertions.TestChangelogs.withTrace;
import static dev.tabletestkit.internal.report.model.FailureKind.CHANGELOG_DIFFERS;
import static dev.tabletestkit.internal.report.model.FailureKind.LATE_ROW_COUNT_DIFFERS;
import static dev.tabletestkit.internal.report.model.FailureKind.SIZE_DIFFERS;
import static dev.tabletestkit.internal.report.model.FailureKind.UNSUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import java.util.List;
import java.util.Optional;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.opentest4j.AssertionFailedError;

class ChangelogAssertTest {

    private static final String MEANS = "username STRING, mean DOUBLE";
    private final RecordedChangelog means =
            changelog(MEANS, insert("ann", 80), updateBefore("ann", 80), updateAfter("ann", 90));
    private final RecordedChangelog twoUsers =
            changelog(
                    MEANS,
                    insert("ann", 80),
                    insert("bob", 20),
                    updateBefore("ann", 80),
                    updateAfter("ann", 90));

    @Test
    void acceptsRowsAndTextConvertedByType() {
        assertThat(means)
                .containsExactly(
                        insert("ann", 80), updateBefore("ann", 80L), updateAfter("ann", 90.0))
                .containsExactly(
                        """
                        | op | mean | username |
                        | +I | 80   | ann      |
                        | -U | 80   | ann      |
                        | +U | 90   | ann      |
                        """)
                .containsExactly(means.toString())
                .containsExactly(means.changes().toArray(Row[]::new))
                .containsExactlyInAnyOrder(
                        updateAfter("ann", 90), insert("ann", 80), updateBefore("ann", 80))
                .contains(updateAfter("ann", 90), insert("ann", 80))
                .doesNotContain(insert("bob", 80))
                .hasKindsExactly(RowKind.INSERT, RowKind.UPDATE_BEFORE, RowKind.UPDATE_AFTER)
                .hasSize(3)
                .hasDroppedLateRows(0);
    }

    @Test
    void reportsWrongValueWithInputAndActualResult() {
        assertFails(
                        CHANGELOG_DIFFERS,
                        () ->
                                assertThat(means)
                                        .containsExactly(
                                                insert("ann", 80),
                                                updateBefore("ann", 80),
                                                updateAfter("ann", 95)))
                .hasMessageStartingWith(
                        "Changelog differs at change 3 of 3: column `mean` has a wrong value\n")
                .hasMessageContaining("  ~  | +U | ann      | expected 95.0, was 90.0 |")
                .hasMessageContaining("Change 3 came from input 3")
                .hasMessageEndingWith(means.toString().indent(5).stripTrailing());
    }

    @Test
    void ideDiffDiffersOnlyInMismatchedValues() {
        AssertionFailedError error =
                catchThrowableOfType(
                        AssertionFailedError.class,
                        () ->
                                assertThat(means)
                                        .containsExactly(
                                                insert("ann", 80),
                                                updateBefore("ann", 80),
                                                updateAfter("ann", 9500)));

        assertThat(error.getExpected().getStringRepresentation().replace("9500.0", "90.0  "))
                .isEqualTo(error.getActual().getStringRepresentation())
                .isNotEqualTo(error.getExpected().getStringRepresentation());
    }

    @Test
    void reportsWrongRowKind() {
        assertFails(() ->
                        assertThat(means)
                                .containsExactly(
                                        insert("ann", 80),
                                        delete("ann", 80),
                                        updateAfter("ann", 90)))
                .hasMessageStartingWith(
                        "Changelog differs at change 2 of 3: wrong kind; the final rows agree")
                .hasMessageContaining("expected -D, was -U");
    }

    @Test
    void distinguishesWrongOrderFromWrongContents() {
        assertFails(() ->
                        assertThat(twoUsers)
                                .containsExactly(
                                        insert("bob", 20),
                                        insert("ann", 80),
                                        updateBefore("ann", 80),
                                        updateAfter("ann", 90)))
                .hasMessageContaining("wrong order")
                .hasMessageContaining("expected here")
                .hasMessageNotContaining("missing");
    }

    @Test
    void reportsWhenOnlyRetractionsDiffer() {
        assertFails(() ->
                        assertThat(means)
                                .containsExactly(insert("ann", 80), updateAfter("ann", 90)))
                .hasMessageStartingWith(
                        "Changelog differs at change 2 of 3: 1 unexpected change; only -U rows differ");
    }

    @Test
    void reportsWhenFinalRowsMatch() {
        assertFails(() -> assertThat(means).containsExactly(insert("ann", 90)))
                .hasMessageContaining("; the final rows agree");
        assertFails(() -> assertThat(means).containsExactly(insert("ann", 80)))
                .hasMessageNotContaining("agree");
    }

    @Test
    void reportsCausesOnlyForMissingOutput() {
        Changelog traced =
                withTrace(
                        changelog(MEANS, insert("ann", 80)),
                        new TestChangelogs.FixedTrace(
                                Optional.of(List.of("sales +I [7]")),
                                List.of("`rates` has no rows.")));

        assertFails(() -> assertThat(traced).containsExactly(insert("ann", 80), insert("bob", 7)))
                .hasMessageStartingWith("Changelog differs after change 1 of 1: 1 missing change")
                .hasMessageContainingAll(
                        "1 row dropped as late:", "sales +I [7]", "`rates` has no rows.");
        assertFails(() -> assertThat(traced).isEmpty())
                .hasMessageStartingWith("Changelog differs: 1 unexpected change")
                .hasMessageNotContaining("rates");
    }

    @Test
    void countsDuplicates() {
        Changelog duplicates = changelog("n INT", insert(1), insert(1), insert(2));

        assertFails(() ->
                assertThat(duplicates).containsExactlyInAnyOrder(insert(1), insert(2), insert(2)));
        assertFails(() -> assertThat(duplicates).containsExactlyInAnyOrder(insert(1), insert(2)))
                .hasMessageContaining("1 unexpected change");
        assertFails(() -> assertThat(duplicates).contains(insert(2), insert(2)))
                .hasMessageContaining("1 missing change");
        assertThat(duplicates).contains(insert(1), insert(1));
    }

    @Test
    void containsReportsMostSimilarChange() {
        assertFails(() -> assertThat(twoUsers).contains(insert("bob", 21)))
                .hasMessageContaining("expected 21.0, was 20.0")
                .hasMessageNotContaining("unexpected");
    }

    @Test
    void doesNotContainMarksTheChange() {
        assertFails(() -> assertThat(twoUsers).doesNotContain(insert("eve", 1), insert("bob", 20)))
                .hasMessageContaining("  +  | +I | bob      | 20.0 |  unexpected");
    }

    @Test
    void comparesTheSequenceOfKinds() {
        assertFails(() ->
                        assertThat(means)
                                .hasKindsExactly(
                                        RowKind.INSERT,
                                        RowKind.UPDATE_AFTER,
                                        RowKind.UPDATE_BEFORE))
                .hasMessageContainingAll("at change 2 of 3: wrong kind", "+I +U -U", "+I -U +U");
        assertFails(() -> assertThat(means).hasKindsExactly(RowKind.INSERT))
                .hasMessageContaining("2 unexpected changes");
        assertFails(() -> assertThat(changelog(MEANS)).hasKindsExactly(RowKind.INSERT))
                .hasMessageContaining("1 missing change");
    }

    @Test
    void comparesTheSize() {
        assertThat(changelog(MEANS)).isEmpty().hasSize(0).containsExactly("Empty set");
        assertFails(SIZE_DIFFERS, () -> assertThat(means).hasSize(2))
                .hasMessageStartingWith("Expected 2 changes, but found 3");
    }

    @Test
    void lateRowCountRequiresEngineSupport() {
        assertFails(LATE_ROW_COUNT_DIFFERS, () -> assertThat(means).hasDroppedLateRows(1))
                .hasMessageStartingWith("Expected 1 row dropped as late, but found 0");
        assertFails(
                        UNSUPPORTED,
                        () ->
                                assertThat(
                                                withTrace(
                                                        means,
                                                        new TestChangelogs.FixedTrace(
                                                                Optional.empty(), List.of())))
                                        .hasDroppedLateRows(0))
                .hasMessageStartingWith("hasDroppedLateRows requires Engine.DIRECT");
    }

    @Test
    void perKeyComparesOrderWithinEachKey() {
        assertThat(twoUsers)
                .perKey("username")
                .containsExactly(
                        insert("ann", 80),
                        updateBefore("ann", 80),
                        updateAfter("ann", 90),
                        insert("bob", 20));

        assertFails(() ->
                        assertThat(twoUsers)
                                .perKey("username")
                                .containsExactly(
                                        insert("bob", 20),
                                        insert("ann", 80),
                                        updateAfter("ann", 90),
                                        updateBefore("ann", 80)))
                .hasMessageContainingAll("for `username` = ann", "wrong order");
        assertFails(() ->
                        assertThat(means)
                                .perKey("username")
                                .containsExactly(
                                        insert("ann", 80),
                                        updateBefore("ann", 80),
                                        updateAfter("ann", 90),
                                        insert("bob", 20)))
                .hasMessageContainingAll("for `username` = bob", "1 missing change");
        assertFails(() ->
                        assertThat(means)
                                .perKey("username")
                                .onColumns("mean")
                                .containsExactly(insert(80)))
                .hasMessageContaining("perKey names `username`");
    }

    @Test
    void drainedChangesAreNumberedFromOne() {
        assertFails(() ->
                        assertThat(withStart(2, twoUsers))
                                .containsExactly(updateBefore("ann", 80), updateAfter("ann", 95)))
                .hasMessageContainingAll("at change 2 of 2", "Change 2 came from input 4");
    }
}

package dev.tabletestkit.assertions;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.assertions.TestChangelogs.assertFails;
import static dev.tabletestkit.assertions.TestChangelogs.changelog;
import static dev.tabletestkit.assertions.TestChangelogs.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.Changelog;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.table.api.Table;
import org.junit.jupiter.api.Test;

class AssertJIntegrationTest {
    @Test
    void messageSupplierIsCalledOnlyOnFailure() {
        AtomicInteger callCount = new AtomicInteger();
        RowsAssert rows =
                assertThat(TestChangelogs.changelog("n INT", insert(1)))
                        .withFailMessage(() -> "asked " + callCount.incrementAndGet())
                        .rows()
                        .onColumns("n");

        rows.hasSize(1);
        assertThat(callCount).hasValue(0);
        assertThatThrownBy(() -> rows.hasSize(2)).hasMessageStartingWith("asked");
    }

    @Test
    void usingComparatorIsRejected() {
        ChangelogAssert changes =
                assertThat(TestChangelogs.changelog("n INT", insert(1)))
                        .usingComparator(Comparator.comparing(Object::toString));

        assertThatThrownBy(() -> changes.containsExactly(insert(1)))
                .hasMessageContaining("usingComparator");
        assertThatThrownBy(changes::rows).hasMessageContaining("usingComparator");
    }

    private final Changelog shares = changelog("label STRING, share DOUBLE", insert("100%d", 1));

    @Test
    void descriptionSurvivesModifiersAndNavigation() {
        assertFails(() ->
                        assertThat(shares)
                                .as("the %s", "shares")
                                .onColumns("label")
                                .rows()
                                .contains(rowOf("5%s")))
                .hasMessageStartingWith("[the shares] Rows differ")
                .hasMessageContainingAll("100%d", "5%s");
        assertFails(() -> assertThat(shares).as("50% done").contains())
                .hasMessageStartingWith("[50% done] contains");
    }

    @Test
    void failMessageOverridesDefaultMessage() {
        assertFails(() -> assertThat(shares).withFailMessage("no shares").rows().isEmpty())
                .hasMessage("no shares");
    }

    @Test
    void satisfiesReceivesCurrentSubject() {
        assertThat(shares)
                .satisfies(changelog -> assertThat(changelog.changes()).hasSize(1))
                .rows()
                .satisfies(rows -> assertThat(rows.get(0).getField("share")).isEqualTo(1.0));
        assertFails(() -> assertThat(shares).rows().satisfies(rows -> assertThat(rows).isEmpty()));
    }

    @Test
    void modifierDoesNotMutateOriginalAssert() {
        ChangelogAssert strict = assertThat(shares);

        strict.withTolerance(1).contains(insert("100%d", 2));

        assertFails(() -> strict.contains(insert("100%d", 2)));
    }

    @Test
    void nullSubjectFails() {
        assertFails(() -> assertThat((Changelog) null).isEmpty())
                .hasMessageContaining("not to be null");
        assertFails(() -> assertThat((Table) null).rows()).hasMessageContaining("not to be null");
    }

    @Test
    void softAssertionsCollectAcrossModifiersAndNavigation() {
        TableKitSoftAssertions softly = new TableKitSoftAssertions();

        softly.assertThat(shares)
                .as("shares")
                .isEmpty()
                .onColumns("share")
                .hasSize(1)
                .rows()
                .contains(rowOf(2))
                .satisfies(rows -> assertThat(rows).isEmpty());
        softly.assertThat(shares.schema())
                .ignoringLength()
                .hasColumnNames("x")
                .comparedTo(schema("label STRING"))
                .ignoringNullability()
                .addsColumns("y INT");
        softly.assertThat(1).isZero();

        assertThat(softly.errorsCollected()).hasSize(6);
        assertThat(softly.errorsCollected().get(1))
                .hasMessageStartingWith("[shares] Rows differ")
                .hasMessageContaining("at AssertJIntegrationTest.");
        assertFails(softly::assertAll);
    }

    @Test
    void failedSoftNavigationIsReportedOnce() {
        TableKitSoftAssertions softly = new TableKitSoftAssertions();
        ChangelogAssert dangling = softly.assertThat(changelog("n INT", delete(1)));

        dangling.rows().withTolerance(1).hasSize(5).contains(rowOf(1));
        dangling.hasSize(7);

        assertThat(softly.errorsCollected()).hasSize(2);
        assertThat(softly.errorsCollected().get(0))
                .hasMessageContaining("retracts a row that does not exist");
    }

    @Test
    void assertAllOfThrowsOnlyIfACheckFailed() {
        TableKitSoftAssertions.assertAllOf(softly -> softly.assertThat(shares).rows().hasSize(1));
        assertFails(() ->
                TableKitSoftAssertions.assertAllOf(
                        softly -> softly.assertThat(shares).rows().hasSize(2)));
    }
}

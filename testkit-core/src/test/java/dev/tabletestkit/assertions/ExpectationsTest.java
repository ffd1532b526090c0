package dev.tabletestkit.assertions;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.assertions.TestChangelogs.assertFails;
import static dev.tabletestkit.assertions.TestChangelogs.changelog;
import static dev.tabletestkit.assertions.TestChangelogs.rawChangelog;
import static dev.tabletestkit.assertions.TestChangelogs.schema;
import static dev.tabletestkit.internal.report.model.FailureKind.CHANGELOG_DIFFERS;
import static dev.tabletestkit.internal.report.model.FailureKind.INVALID_CALL;
import static dev.tabletestkit.internal.report.model.FailureKind.INVALID_EXPECTATION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tabletestkit.Changelog;
import java.util.List;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

class ExpectationsTest {

    private final Changelog prices =
            changelog(
                    "id INT NOT NULL, name VARCHAR(5), price DECIMAL(5, 2)",
                    insert(1, "tea", 1.5),
                    updateBefore(1, "tea", 1.5),
                    updateAfter(1, "tea", 2));

    @Test
    void emptyContainsOrDoesNotContainFails() {
        assertFails(INVALID_EXPECTATION, () -> assertThat(prices).contains())
                .hasFact("method", "contains");
        assertFails(INVALID_EXPECTATION, () -> assertThat(prices).doesNotContain())
                .hasFact("method", "doesNotContain");
        assertFails(
                        INVALID_EXPECTATION,
                        () -> assertThat(prices).rows().contains("| id | name | price |"))
                .hasFact("method", "contains");
    }

    @Test
    void doesNotContainFailsIfTheValuesOccurUnderAnotherKind() {
        assertFails(CHANGELOG_DIFFERS, () -> assertThat(prices).doesNotContain(rowOf(1, "tea", 2)))
                .hasMessageContainingAll("with a different row kind", "| +U | 1 ");
    }

    @Test
    void updatingChangelogRequiresOpColumn() {
        assertFails(
                        INVALID_EXPECTATION,
                        () ->
                                assertThat(prices)
                                        .contains("| id | name | price |\n| 1 | tea | 1.5 |"))
                .hasMessageContaining("no `op` column");
    }

    @Test
    void valueInvalidForColumnTypeFails() {
        assertFails(
                        INVALID_EXPECTATION,
                        () -> assertThat(prices).doesNotContain(insert(1, "tea", 1.005)))
                .hasMessageContainingAll("Expected row 1, column `price`", "1.005");
        assertFails(
                        INVALID_EXPECTATION,
                        () -> assertThat(prices).doesNotContain(insert("1", "tea", 1)))
                .hasFactContaining("problem", "column `id`");
        assertFails(
                        INVALID_EXPECTATION,
                        () -> assertThat(prices).doesNotContain(insert(null, "tea", 1)))
                .hasFactContaining("problem", "column `id`");
        assertFails(
                        INVALID_EXPECTATION,
                        () ->
                                assertThat(prices)
                                        .rows()
                                        .doesNotContain(
                                                "| id | name | price |\n| 1 | coffee | 1 |"))
                .hasFactContaining("problem", "column `name`");
    }

    @Test
    void invalidValueIsAcceptedIfFlinkProducedIt() {
        Changelog keyOnly =
                rawChangelog(
                        schema("id INT NOT NULL, n BIGINT NOT NULL"),
                        List.of(insert(1, 5L), delete(1, null)));

        assertThat(keyOnly)
                .containsExactly(insert(1, 5), delete(1, null))
                .containsExactly(keyOnly.toString());
    }

    @Test
    void finalRowsRejectRowKinds() {
        assertFails(
                        INVALID_EXPECTATION,
                        () -> assertThat(prices).rows().doesNotContain(updateAfter(1, "tea", 2)))
                .hasFactContaining("problem", "final rows have no kinds");
    }

    @Test
    void expectationMustNameExactlyComparedColumns() {
        assertFails(INVALID_EXPECTATION, () -> assertThat(prices).rows().contains("| id |\n| 1 |"))
                .hasMessageContainingAll("omits `name`, `price`", "onColumns");
        assertFails(INVALID_EXPECTATION, () -> assertThat(prices).rows().contains(rowOf(1)))
                .hasFactContaining("problem", "one value for each compared column");
        assertFails(
                        INVALID_EXPECTATION,
                        () -> assertThat(prices).rows().contains("| id | cost |\n| 1 | 2 |"))
                .hasFactContaining("problem", "no column 'cost'");
        assertFails(() ->
                        assertThat(prices)
                                .rows()
                                .onColumns("id")
                                .contains("| id | price |\n| 1 | 9 |"))
                .hasMessageContaining("only `id` would be compared");
        assertFails(
                        INVALID_EXPECTATION,
                        () ->
                                assertThat(prices)
                                        .rows()
                                        .onColumns("id")
                                        .contains(rowOf(1, "tea", 9)))
                .hasFactContaining("problem", "one value for each compared column: `id`");
        assertFails(INVALID_EXPECTATION, () -> assertThat(prices).rows().contains((Row) null))
                .hasFactContaining("problem", "is null");
    }

    @Test
    void namedRowsMatchByName() {
        Row named = Row.withNames();
        named.setField("price", 2);
        named.setField("id", 1);

        assertThat(prices).rows().ignoringColumns("name").contains(named);
        assertFails(INVALID_EXPECTATION, () -> assertThat(prices).rows().contains(named))
                .hasMessageContaining("omits `name`");
        named.setField("cost", 3);
        assertFails(
                        INVALID_EXPECTATION,
                        () -> assertThat(prices).rows().ignoringColumns("name").contains(named))
                .hasMessageContaining("names `cost`");
    }

    @Test
    void modifiersCombine() {
        assertThat(prices)
                .onColumns("price", "name", "id")
                .ignoringColumns("name")
                .withTolerance(0.1)
                .perKey("id")
                .containsExactly(insert(1.4, 1), updateBefore(1.6, 1), updateAfter(2, 1))
                .rows()
                .containsExactlyInAnyOrder(rowOf(2.1, 1));
        assertFails(() ->
                assertThat(prices)
                        .onColumns("price")
                        .withTolerance(0.1)
                        .rows()
                        .contains(rowOf(2.11)));
    }

    @Test
    void expectationMayContainIgnoredColumn() {
        assertThat(prices)
                .rows()
                .ignoringColumns("name")
                .contains(rowOf(1, "other", 2))
                .contains("| id | name | price |\n| 1 | other | 2 |");
    }

    @Test
    void modifiersRejectInvalidArguments() {
        assertFails(INVALID_CALL, () -> assertThat(prices).ignoringColumns("cost").hasSize(3))
                .hasMessageContaining("ignoringColumns names `cost`");
        assertFails(INVALID_CALL, () -> assertThat(prices).onColumns("cost").hasSize(3))
                .hasMessageContaining("onColumns names `cost`");
        assertFails(
                        INVALID_CALL,
                        () -> assertThat(prices).onColumns("id").ignoringColumns("id").hasSize(3))
                .hasMessageContaining("no column to compare");
        assertThatIllegalArgumentException().isThrownBy(() -> assertThat(prices).onColumns());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> assertThat(prices).onColumns("id", "id"));
        assertThatIllegalArgumentException().isThrownBy(() -> assertThat(prices).withTolerance(-1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> assertThat(prices).withTolerance(Double.NaN));
    }

    @Test
    void columnNamedOpIsDistinctFromRowKind() {
        Changelog audit =
                changelog(
                        "op STRING, id INT",
                        insert("create", 1),
                        delete("create", 1),
                        insert("edit", 2));

        assertThat(audit)
                .containsExactly(audit.toString())
                .ignoringColumns("op")
                .contains("| op | id |\n| -D | 1 |");
        assertThat(audit).rows().containsExactlyInAnyOrder("| op | id |\n| edit | 2 |");
        assertFails(
                        INVALID_EXPECTATION,
                        () -> assertThat(audit).contains("| op | id |\n| edit | 2 |"))
                .hasMessageContaining("no `op` column");
    }
}

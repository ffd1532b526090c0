package dev.tabletestkit.assertions;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.assertions.TestChangelogs.assertFails;
import static dev.tabletestkit.internal.report.model.FailureKind.COLUMN_CHANGES_DIFFER;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.tabletestkit.TableKit;
import org.apache.flink.table.api.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnChangesAssertTest {

    private final TableKit kit = TableKit.create();
    private final Table orders =
            kit.createTable("orders", "product STRING, price DOUBLE")
                    .add(insert("laptop", 80.5), insert("mouse", 20))
                    .asTable();
    private final Table withCode = orders.addColumns($("product").upperCase().as("code"));

    @AfterEach
    void closeKit() {
        kit.close();
    }

    private Table sqlQuery(String sql) {
        return kit.env().sqlQuery(sql);
    }

    @Test
    void acceptsAddedColumnAndValues() {
        assertThat(withCode)
                .comparedTo(kit.env().from("orders"))
                .onlyAddsColumns("code STRING")
                .addsColumns("code STRING")
                .replacesColumns()
                .dropsColumns()
                .hasAddedValues(rowOf("LAPTOP"), rowOf("MOUSE"))
                .hasAddedValues("| code |\n| LAPTOP |\n| MOUSE |");
    }

    @Test
    void addedColumnsMustMatchExactly() {
        Table withSource = withCode.addColumns(lit("Online").as("source"));

        assertThat(withSource)
                .ignoringLength()
                .comparedTo(orders)
                .ignoringNullability()
                .onlyAddsColumns("code STRING", "source STRING");
        assertFails(
                        COLUMN_CHANGES_DIFFER,
                        () -> assertThat(withSource).comparedTo(orders).addsColumns("code STRING"))
                .hasMessageStartingWith("Added columns differ: `source` is unexpected");
        assertFails(() ->
                        assertThat(withSource)
                                .comparedTo(withCode)
                                .onlyAddsColumns("source VARCHAR(6)"))
                .hasMessageContainingAll(
                        "expected VARCHAR(6), was CHAR(6) NOT NULL", "ignoringLength()");
        assertFails(() ->
                        assertThat(withCode)
                                .comparedTo(orders)
                                .addsColumns("price DOUBLE, code STRING"))
                .hasMessageContaining("`price` is missing");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            textBlock =
                    """
                    product; `price` is missing
                    price, product; `price` has moved
                    product, CAST(price AS INT) AS price; `price` has a different type
                    """)
    void onlyAddsColumnsRejectsOtherChanges(String oldColumns, String message) {
        ColumnChangesAssert changes =
                assertThat(sqlQuery("SELECT " + oldColumns + ", product AS code FROM orders"))
                        .comparedTo(orders);

        changes.addsColumns("code STRING");
        assertFails(COLUMN_CHANGES_DIFFER, () -> changes.onlyAddsColumns("code STRING"))
                .hasMessageStartingWith("Expected only added columns: " + message);
    }

    @Test
    void detectsColumnReplacedWithSameType() {
        Table doubled = withCode.addOrReplaceColumns($("price").times(2).as("price"));

        assertThat(doubled)
                .comparedTo(orders)
                .replacesColumns("price DOUBLE")
                .hasAddedValues(rowOf("LAPTOP"), rowOf("MOUSE"));
        assertFails(
                        COLUMN_CHANGES_DIFFER,
                        () -> assertThat(doubled).comparedTo(orders).onlyAddsColumns("code STRING"))
                .hasFact("columns", "`price`")
                .hasMessageContaining("the transformation replaces");
        assertFails(() -> assertThat(doubled).comparedTo(orders).replacesColumns("price INT"))
                .hasMessageContaining("expected INT, was DOUBLE");
        assertFails(() -> assertThat(doubled).comparedTo(orders).replacesColumns())
                .hasMessageContaining("`price` is unexpected");
        assertFails(() -> assertThat(withCode).comparedTo(orders).replacesColumns("price DOUBLE"))
                .hasMessageContaining("`price` is unchanged");
    }

    @Test
    void droppedColumnsMustMatchExactly() {
        Table prices = withCode.dropColumns($("product"), $("code"));

        assertThat(prices.getResolvedSchema())
                .comparedTo(withCode.getResolvedSchema())
                .dropsColumns("code", "product");
        assertFails(() -> assertThat(prices).comparedTo(withCode).dropsColumns("code"))
                .hasMessageContaining("expected `code`, was `product`, `code`");
        assertFails(() -> assertThat(withCode).comparedTo(orders).dropsColumns("price"))
                .hasMessageContaining("was none");
    }

    @Test
    void addedValuesAreComparedInOrder() {
        assertFails(() ->
                        assertThat(withCode)
                                .comparedTo(orders)
                                .hasAddedValues(rowOf("LAPTOP"), rowOf("mouse")))
                .hasMessageContaining("expected mouse, was MOUSE");
        assertFails(() ->
                        assertThat(withCode)
                                .comparedTo(orders)
                                .hasAddedValues("| code |\n| MOUSE |\n| LAPTOP |"))
                .hasMessageContaining("wrong order");
        assertThat(orders.addColumns($("price").dividedBy(3).as("third")))
                .comparedTo(orders)
                .withTolerance(0.01)
                .hasAddedValues(rowOf(26.83), rowOf(6.67));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT product, price + 1 AS price, 1 AS flag FROM orders WHERE price > 0",
                "SELECT product, price, 1 AS flag FROM orders WHERE price > 50",
                "SELECT product, 1 AS flag FROM orders"
            })
    void hasAddedValuesFailsIfOldColumnsChange(String sql) {
        assertFails(
                        COLUMN_CHANGES_DIFFER,
                        () ->
                                assertThat(sqlQuery(sql))
                                        .comparedTo(orders)
                                        .hasAddedValues(rowOf(1), rowOf(1)))
                .hasMessageStartingWith("The existing columns were changed");
    }

    @Test
    void hasAddedValuesRequiresTablesAndAddedColumn() {
        assertFails(() -> assertThat(orders).comparedTo(orders).hasAddedValues())
                .hasMessageContaining("no column was added");
        assertThatIllegalStateException()
                .isThrownBy(() ->
                        assertThat(withCode)
                                .comparedTo(orders.getResolvedSchema())
                                .hasAddedValues(rowOf("LAPTOP")));
    }
}

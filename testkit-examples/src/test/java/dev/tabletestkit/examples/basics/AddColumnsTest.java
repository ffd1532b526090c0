package dev.tabletestkit.examples.basics;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.concat;
import static org.apache.flink.table.api.Expressions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import dev.tabletestkit.junit5.InjectTable;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.ValidationException;
import org.junit.jupiter.api.Test;

@FlinkTableTest
@Fixture(
        name = "orders",
        schema = "orderId BIGINT, productName STRING",
        rows =
                """
                | orderId | productName |
                |       1 | Laptop      |
                |       2 | Mouse       |
                |       3 | Keyboard    |
                """)
class AddColumnsTest {
    @InjectTable("orders")
    Table orders;

    @Test
    void derivesAColumnFromAnother() {
        Table result =
                orders.addColumns(
                        concat($("productName"), lit(" (Electronics)")).as("productInfo"));

        assertThat(result)
                .comparedTo(orders)
                .onlyAddsColumns("productInfo STRING")
                .hasAddedValues(
                        """
                        | productInfo            |
                        | Laptop (Electronics)   |
                        | Mouse (Electronics)    |
                        | Keyboard (Electronics) |
                        """);
    }

    @Test
    void aStringLiteralIsAFixedLengthCharThatIsNeverNull() {
        Table result = orders.addColumns(lit("Online").as("source"));

        assertThat(result).hasColumn("source", "CHAR(6) NOT NULL");
        assertThat(result).ignoringLength().ignoringNullability().hasColumn("source", "VARCHAR(6)");
    }

    @Test
    void expectingVarcharShowsBothTypesAndTheWayOut() {
        Table result = orders.addColumns(lit("Online").as("source"));

        assertThatThrownBy(() -> assertThat(result).hasColumn("source", "VARCHAR(6)"))
                .hasMessageContainingAll(
                        "VARCHAR(6)",
                        "CHAR(6) NOT NULL",
                        "ignoringLength()",
                        "ignoringNullability()");
    }

    @Test
    void addsTwoColumnsAtOnce() {
        Table result =
                orders.addColumns($("productName").lowerCase().as("slug"), lit(true).as("inStock"));

        assertThat(result)
                .comparedTo(orders)
                .onlyAddsColumns("slug STRING", "inStock BOOLEAN NOT NULL")
                .hasAddedValues(
                        """
                        | slug     | inStock |
                        | laptop   | true    |
                        | mouse    | true    |
                        | keyboard | true    |
                        """);
    }

    @Test
    void anUnnamedExpressionIsNamedAfterItsPosition() {
        assertThat(orders.addColumns($("orderId").plus(1)))
                .hasColumnNames("orderId", "productName", "_c2");
    }

    @Test
    void aBareReferenceCannotMakeAColumn() {
        assertThatThrownBy(() -> orders.addColumns($("NewColumn")))
                .isInstanceOf(ValidationException.class)
                .hasMessage(
                        "Cannot resolve field [NewColumn], input field list:[orderId, productName].");
    }

    @Test
    void anExistingNameIsAmbiguous() {
        assertThatThrownBy(() -> orders.addColumns(lit("Desk").as("productName")))
                .isInstanceOf(ValidationException.class)
                .hasMessage("Ambiguous column name: productName");
    }

    @Test
    void aReplacedColumnKeepsItsPositionAndTakesTheNewType() {
        Table result =
                orders.addOrReplaceColumns($("orderId").cast(DataTypes.STRING()).as("orderId"));

        assertThat(result).hasSchema("orderId STRING, productName STRING");
        assertThat(result).comparedTo(orders).replacesColumns("orderId STRING");
    }
}

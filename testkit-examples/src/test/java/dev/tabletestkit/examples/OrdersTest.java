package dev.tabletestkit.examples;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.apache.flink.table.api.Expressions.$;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import dev.tabletestkit.junit5.InjectTable;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;

@FlinkTableTest
@Fixture(
        name = "orders",
        schema = "product STRING, price DOUBLE, username STRING",
        rows =
                """
                | product | price | username |
                | laptop  |    80 | ann      |
                | mouse   |    20 | bob      |
                | screen  |   100 | ann      |
                """)
class OrdersTest {

    @Test
    void updatesTheAverage(TableEnvironment env) {
        Table average =
                env.sqlQuery(
                        "SELECT username, AVG(price) AS mean FROM orders WHERE price > 60 GROUP BY username");

        assertThat(average)
                .changelog()
                .containsExactly(
                        insert("ann", 80), updateBefore("ann", 80), updateAfter("ann", 90));
        assertThat(average).rows().containsExactlyInAnyOrder(rowOf("ann", 90));
    }

    @Test
    void addsAColumn(@InjectTable("orders") Table orders) {
        Table result = orders.addColumns($("product").upperCase().as("code"));

        assertThat(result).hasSchema("product STRING, price DOUBLE, username STRING, code STRING");
        assertThat(result)
                .comparedTo(orders)
                .onlyAddsColumns("code STRING")
                .hasAddedValues(
                        """
                        | code   |
                        | LAPTOP |
                        | MOUSE  |
                        | SCREEN |
                        """);
    }
}

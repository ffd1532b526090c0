package dev.tabletestkit.examples.pipelines;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import dev.tabletestkit.junit5.InjectTable;
import org.junit.jupiter.api.Test;

@FlinkTableTest(scripts = "sql/invoices.sql", variables = "stage=test")
@Fixture(
        name = "customers",
        rows =
                """
                | customer_id | name |
                |           7 | Ann  |
                """)
@Fixture(
        name = "rates",
        rows =
                """
                | currency | in_euros | valid_from          |
                | USD      |     0.90 | 2026-03-01 00:00:00 |
                | USD      |     0.80 | 2026-03-02 00:00:00 |
                """)
class InvoicesTest {
    @InjectTable("orders")
    FixtureTable orders;

    @Test
    void usesTheRateThatHeldWhenTheOrderWasPlaced(TableKit kit) {
        orders.add(
                insert(1, 7, "USD", 100, "2026-03-01 09:00:00"),
                insert(2, 7, "USD", 100, "2026-03-02 09:00:00"));
        kit.endInput();

        assertThat(kit.output("invoices"))
                .rows()
                .containsExactlyInAnyOrder(rowOf(1, "Ann", 90), rowOf(2, "Ann", 80));
    }

    @Test
    void anOrderWaitsUntilTheRatesHaveCaughtUp(TableKit kit) {
        TableOutput invoices = kit.output("invoices");

        orders.add(insert(1, 7, "USD", 100, "2026-03-03 09:00:00"));
        assertThat(invoices.drain()).isEmpty();

        kit.table("rates").advanceWatermark("2026-03-03 09:00:00");
        assertThat(invoices.drain()).containsExactly(insert(1, "Ann", 80));
    }

    @Test
    void aLookupSeesTheCustomersOfItsMoment(TableKit kit) {
        orders.add(insert(1, 8, "USD", 10, "2026-03-01 09:00:00"));
        kit.table("customers").add(insert(8, "Bob"));
        orders.add(insert(2, 8, "USD", 10, "2026-03-01 09:01:00"));

        assertThat(kit.output("invoices")).containsExactly(insert(1, null, 9), insert(2, "Bob", 9));
    }

    @Test
    void followsAnOrderThroughDebeziumsMessages(TableKit kit) {
        String order =
                """
                {"order_id": 1, "customer_id": 7, "currency": "USD", "amount": %s, "placed_at": "2026-03-01 09:00:00"}\
                """;
        orders.addEncoded(
                "{\"op\": \"c\", \"after\": %s}".formatted(order.formatted(100)),
                "{\"op\": \"u\", \"before\": %s, \"after\": %s}"
                        .formatted(order.formatted(100), order.formatted(50)));
        kit.endInput();

        assertThat(kit.output("invoices")).rows().containsExactlyInAnyOrder(rowOf(1, "Ann", 45));
    }

    @Test
    void aCancelledOrderLosesItsInvoice(TableKit kit) {
        orders.add(
                """
                | op | order_id | customer_id | currency | amount | placed_at           |
                | +I |        1 |           7 | USD      |    100 | 2026-03-01 09:00:00 |
                | -D |        1 |           7 | USD      |    100 | 2026-03-01 09:00:00 |
                """);
        kit.endInput();

        assertThat(kit.output("invoices"))
                .containsExactly(insert(1, "Ann", 90), delete(1, "Ann", 90));
    }
}

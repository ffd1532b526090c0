package dev.tabletestkit.examples.pipelines;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import dev.tabletestkit.junit5.InjectTable;
import org.junit.jupiter.api.Test;

@FlinkTableTest(scripts = "sql/revenue.sql")
class RevenueTest {

    @Test
    void dropsALateSale(TableKit kit, @InjectTable("sales") FixtureTable sales) {
        TableOutput revenue = kit.output("revenue");

        sales.add(insert("2026-03-01 10:00:05", 30));
        assertThat(revenue.drain()).isEmpty();

        sales.advanceWatermark("2026-03-01 10:01:00");
        assertThat(revenue.drain()).containsExactly(insert("2026-03-01 10:00:00", 30));

        sales.add(insert("2026-03-01 10:00:40", 99));
        kit.endInput();
        assertThat(revenue.drain()).isEmpty();
    }

    @Test
    @Fixture(
            name = "sales",
            rows =
                    """
                    | sold_at             | amount |
                    | 2026-03-01 10:00:50 |  10.50 |
                    | 2026-03-01 10:01:09 |   7.00 |
                    | 2026-03-01 10:00:59 |   4.25 |
                    | 2026-03-01 10:01:10 |   1.00 |
                    | 2026-03-01 10:00:58 |  99.00 |
                    """)
    void waitsTenSecondsForStragglers(TableKit kit) {
        assertThat(kit.output("revenue"))
                .containsExactly(insert("2026-03-01 10:00:00", 14.75))
                .hasDroppedLateRows(1);
    }

    @Test
    void theEndOfInputClosesTheLastWindow(TableKit kit) {
        kit.table("sales")
                .add(insert("2026-03-01 10:00:05", 30), insert("2026-03-01 10:05:00", 12));
        kit.endInput();

        assertThat(kit.output("revenue"))
                .rows()
                .containsExactlyInAnyOrder(
                        """
                        | window_start        | total |
                        | 2026-03-01 10:00:00 |    30 |
                        | 2026-03-01 10:05:00 |    12 |
                        """);
    }

    @Test
    void readsWhatTheShopSends(TableKit kit, @InjectTable("sales") FixtureTable sales) {
        sales.addEncoded(
                """
                {"sold_at": "2026-03-01T10:00:05", "amount": 19.99, "till": 4}
                """);
        kit.endInput();

        assertThat(kit.output("revenue")).containsExactly(insert("2026-03-01 10:00:00", 19.99));
    }
}

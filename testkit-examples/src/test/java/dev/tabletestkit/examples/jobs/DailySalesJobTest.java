package dev.tabletestkit.examples.jobs;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;

@FlinkTableTest
@Fixture(name = "lake.ods.orders", schema = "product STRING, amount DECIMAL(10, 2), sold_on DATE")
class DailySalesJobTest {
    record Order(String product, double amount, LocalDate sold_on) {}

    record Sales(String product, BigDecimal total) {}

    @Test
    void sumsTheOrdersOfItsDay(TableKit kit) {
        LocalDate day = LocalDate.of(2026, 3, 1);
        kit.given("orders")
                .addObjects(
                        new Order("mouse", 20, day),
                        new Order("mouse", 0.5, day),
                        new Order("mouse", 99, day.plusDays(1)));

        kit.launch(() -> DailySalesJob.main(new String[] {"2026-03-01"}));

        assertThat(kit.output("daily_sales").changelog().materialize(Sales.class))
                .containsExactly(new Sales("mouse", new BigDecimal("20.50")));
    }
}

package dev.tabletestkit.examples.jobs;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import org.junit.jupiter.api.Test;

@FlinkTableTest
@Fixture(
        name = "sales",
        rows =
                """
                | sold_at             | amount |
                | 2026-03-01 10:00:05 |     30 |
                """)
class SqlRunnerTest {

    @Test
    void runsTheScriptAsItIsDeployed(TableKit kit) {
        kit.launch(() -> SqlRunner.main(new String[] {"src/main/resources/sql/revenue.sql"}));
        assertThat(kit.output("revenue").drain()).isEmpty();

        kit.table("sales").advanceWatermark("2026-03-01 10:01:00");

        assertThat(kit.output("revenue")).containsExactly(insert("2026-03-01 10:00:00", 30));
    }
}

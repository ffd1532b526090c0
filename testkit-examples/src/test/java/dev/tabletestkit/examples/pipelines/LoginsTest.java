package dev.tabletestkit.examples.pipelines;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.junit5.FlinkTableTest;
import dev.tabletestkit.junit5.InjectTable;
import org.junit.jupiter.api.Test;

@FlinkTableTest(scripts = "sql/logins.sql")
class LoginsTest {
    @InjectTable("attempts")
    FixtureTable attempts;

    @Test
    void aRepeatedDeliveryIsLoggedOnce(TableKit kit) {
        attempts.addEncoded(
                "a1,ann,true,2026-03-01 10:00:00",
                "a1,ann,true,2026-03-01 10:00:00",
                "b1,bob,true,2026-03-01 10:00:01");

        assertThat(kit.output("audit_log"))
                .containsExactly(insert("a1", "ann"), insert("b1", "bob"));
    }

    @Test
    void ranksTheTwoAccountsWithTheMostFailures(TableKit kit) {
        attempts.add(
                """
                | attempt_id | account | succeeded | made_at             |
                | a1         | ann     | false     | 2026-03-01 10:00:00 |
                | b1         | bob     | false     | 2026-03-01 10:00:01 |
                | b2         | bob     | false     | 2026-03-01 10:00:02 |
                | c1         | cy      | false     | 2026-03-01 10:00:03 |
                | c2         | cy      | false     | 2026-03-01 10:00:04 |
                | c3         | cy      | false     | 2026-03-01 10:00:05 |
                """);

        assertThat(kit.output("most_failures"))
                .rows()
                .containsExactlyInAnyOrder(rowOf(1, "cy", 3), rowOf(2, "bob", 2));
    }

    @Test
    void alertsOnASuccessAfterThreeFailuresEvenOutOfOrder(TableKit kit) {
        TableOutput alerts = kit.output("alerts");

        attempts.add(
                """
                | attempt_id | account | succeeded | made_at             |
                | a1         | ann     | false     | 2026-03-01 10:00:00 |
                | a2         | ann     | false     | 2026-03-01 10:00:02 |
                | a4         | ann     | true      | 2026-03-01 10:00:06 |
                | a3         | ann     | false     | 2026-03-01 10:00:04 |
                """);
        assertThat(alerts.drain()).isEmpty();

        attempts.advanceWatermark("2026-03-01 10:00:07");
        assertThat(alerts.drain()).containsExactly(insert("ann", 3, "2026-03-01 10:00:06"));
    }

    @Test
    void failuresOlderThanAMinuteRaiseNoAlert(TableKit kit) {
        attempts.add(
                """
                | attempt_id | account | succeeded | made_at             |
                | a1         | ann     | false     | 2026-03-01 10:00:00 |
                | a2         | ann     | false     | 2026-03-01 10:00:02 |
                | a3         | ann     | false     | 2026-03-01 10:00:04 |
                | a4         | ann     | true      | 2026-03-01 10:01:01 |
                """);
        kit.endInput();

        assertThat(kit.output("alerts")).isEmpty();
    }
}

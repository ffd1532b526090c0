package dev.tabletestkit.examples.jobs;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.Engine;
import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.junit5.FlinkTableTest;
import org.junit.jupiter.api.Test;

@FlinkTableTest(engine = Engine.DIRECT)
class UnpaidOrdersJobTest {

    @Test
    void remindsOnlyOfAnOrderThatStaysUnpaid(TableKit kit) {
        kit.launch(() -> UnpaidOrdersJob.main(new String[0]));
        FixtureTable events = kit.table("order_events");
        TableOutput reminders = kit.output("reminders");

        events.add(
                insert(1, "placed", "2026-03-01 10:00:00"),
                insert(2, "placed", "2026-03-01 10:01:00"),
                insert(1, "paid", "2026-03-01 10:14:00"));
        assertThat(reminders.drain()).isEmpty();

        events.advanceWatermark("2026-03-01 10:16:00");
        assertThat(reminders.drain()).containsExactly(insert(2));
        assertThat(reminders).survivesRestart();
    }
}

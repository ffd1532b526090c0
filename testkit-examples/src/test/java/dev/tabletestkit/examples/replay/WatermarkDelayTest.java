package dev.tabletestkit.examples.replay;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.FlinkTableTest;
import org.apache.flink.table.api.Table;
import org.junit.jupiter.api.Test;

/** Sales arrive up to half a minute out of order. */
@FlinkTableTest
class WatermarkDelayTest {

    private static Table revenuePerMinute(TableKit kit, int delayInSeconds) {
        String watermark = "WATERMARK FOR ts AS ts - INTERVAL '" + delayInSeconds + "' SECOND";
        kit.createTable("sales", "ts TIMESTAMP(3), amount INT, " + watermark)
                .add(
                        """
                        | ts                  | amount |
                        | 2026-03-01 10:00:10 |     30 |
                        | 2026-03-01 10:01:20 |      5 |
                        | 2026-03-01 10:00:50 |     12 |
                        """);
        return kit.env()
                .sqlQuery(
                        """
                        SELECT window_start, SUM(amount) AS revenue
                        FROM TABLE(TUMBLE(TABLE sales, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
                        GROUP BY window_start, window_end
                        """);
    }

    @Test
    void aShortDelayLosesASale(TableKit kit) {
        Table revenue = revenuePerMinute(kit, 5);

        assertThatThrownBy(() -> assertThat(revenue).matchesBatchResult())
                .hasMessageContainingAll("streaming: 30, batch: 42", "1 row dropped as late");
    }

    @Test
    void aDelayThatCoversTheDisorderLosesNone(TableKit kit) {
        assertThat(revenuePerMinute(kit, 30))
                .isIndependentOfArrivalOrder()
                .survivesRestart()
                .matchesBatchResult()
                .matchesClusterResult(2);
    }
}

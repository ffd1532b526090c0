package dev.tabletestkit.examples.replay;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.FlinkTableTest;
import java.time.Instant;
import org.apache.flink.table.api.Table;
import org.junit.jupiter.api.Test;

/** Daily windows over TIMESTAMP_LTZ, east of UTC. The rows are in order, yet one is lost. */
@FlinkTableTest(config = "table.local-time-zone=Asia/Shanghai")
class TimeZoneTest {

    @Test
    void streamingLosesADayThatBatchModeKeeps(TableKit kit) {
        kit.createTable("clicks", "ts TIMESTAMP_LTZ(3), WATERMARK FOR ts AS ts")
                .add(
                        insert(Instant.parse("2024-03-01T01:00:00Z")),
                        insert(Instant.parse("2024-03-01T20:00:00Z")));
        Table daily =
                kit.env()
                        .sqlQuery(
                                """
                                SELECT window_start, COUNT(*) AS clicks
                                FROM TABLE(TUMBLE(TABLE clicks, DESCRIPTOR(ts), INTERVAL '1' DAY))
                                GROUP BY window_start, window_end
                                """);

        // It is Flink's own behaviour: a real cluster gives the same single row.
        assertThat(daily).rows().containsExactlyInAnyOrder(rowOf("2024-03-02 00:00:00", 1));
        assertThat(daily).matchesClusterResult(1);

        assertThatThrownBy(() -> assertThat(daily).matchesBatchResult())
                .hasMessageContaining("| 2024-03-01 00:00:00.000 | 1      |  only batch");
    }
}

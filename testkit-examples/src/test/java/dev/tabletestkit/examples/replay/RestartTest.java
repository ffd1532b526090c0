package dev.tabletestkit.examples.replay;

import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;

/** Each of a user's visits gets a running number. */
@FlinkTableTest
@Fixture(
        name = "visits",
        schema = "username STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND",
        rows =
                """
                | username | ts                  |
                | ann      | 2026-03-01 10:00:00 |
                | bob      | 2026-03-01 10:01:00 |
                | ann      | 2026-03-01 10:02:00 |
                """)
class RestartTest {

    /** Counts in a field, which is part of no snapshot. */
    public static class VisitNumber extends ScalarFunction {
        private final Map<String, Long> visits = new HashMap<>();

        public Long eval(String username) {
            return visits.merge(username, 1L, Long::sum);
        }
    }

    @Test
    void aCounterInAFieldStartsAgainAfterARestart(TableEnvironment env) {
        env.createTemporaryFunction("visit_number", VisitNumber.class);
        Table numbered =
                env.sqlQuery("SELECT username, visit_number(username) AS visit FROM visits");

        assertThat(numbered).rows().contains(rowOf("ann", 2));

        assertThatThrownBy(() -> assertThat(numbered).survivesRestart())
                .hasMessageContaining("A restart after step 1 of 3");
    }

    @Test
    void anOverWindowCountsInFlinksState(TableEnvironment env) {
        Table numbered =
                env.sqlQuery(
                        """
                        SELECT username, COUNT(*) OVER (PARTITION BY username ORDER BY ts) AS visit
                        FROM visits
                        """);

        assertThat(numbered).rows().contains(rowOf("ann", 2));
        assertThat(numbered)
                .isIndependentOfArrivalOrder()
                .survivesRestart()
                .matchesBatchResult()
                .matchesClusterResult(2);
    }
}

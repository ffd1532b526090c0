package dev.tabletestkit.examples.replay;

import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;

/** Two topics carry an order's status, and Flink reads them at their own pace. */
@FlinkTableTest
@Fixture(
        name = "shop",
        schema = "id INT, status STRING, version INT",
        rows =
                """
                | id | status  | version |
                |  1 | placed  |       1 |
                |  2 | placed  |       1 |
                |  1 | paid    |       2 |
                """)
@Fixture(
        name = "warehouse",
        schema = "id INT, status STRING, version INT",
        rows =
                """
                | id | status  | version |
                |  1 | shipped |       3 |
                |  3 | stocked |       1 |
                """)
class ArrivalOrderTest {

    @Test
    void lastValueTakesWhicheverTopicIsReadLast(TableEnvironment env) {
        Table latest =
                env.sqlQuery(
                        """
                        SELECT id, LAST_VALUE(status) AS status
                        FROM (SELECT * FROM shop UNION ALL SELECT * FROM warehouse)
                        GROUP BY id
                        """);

        // In the order of the fixtures, nothing looks wrong.
        assertThat(latest).rows().contains(rowOf(1, "shipped"));

        assertThatThrownBy(() -> assertThat(latest).isIndependentOfArrivalOrder())
                .hasMessageContaining("in A: shipped, in B: paid");
    }

    @Test
    void theHighestVersionWinsInEveryOrder(TableEnvironment env) {
        Table latest =
                env.sqlQuery(
                        """
                        SELECT id, status FROM (
                          SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY version DESC) AS place
                          FROM (SELECT * FROM shop UNION ALL SELECT * FROM warehouse))
                        WHERE place = 1
                        """);

        assertThat(latest).rows().contains(rowOf(1, "shipped"));
        assertThat(latest)
                .isIndependentOfArrivalOrder()
                .survivesRestart()
                .matchesBatchResult()
                .matchesClusterResult(2);
    }
}

package dev.tabletestkit.examples.replay;

import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import java.util.HashSet;
import java.util.Set;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;

/** Counts the new customers among the pairs of customer and shop. */
@FlinkTableTest
@Fixture(
        name = "orders",
        schema = "customer STRING, shop STRING",
        rows =
                """
                | customer | shop   |
                | ann      | north  |
                | ann      | south  |
                | ann      | east   |
                | ann      | west   |
                | bob      | north  |
                """)
class ParallelismTest {

    private static final String PAIRS = "(SELECT DISTINCT customer, shop FROM orders)";

    /** Remembers only what its own subtask has seen. */
    public static class FirstSeen extends ScalarFunction {
        private final Set<String> seen = new HashSet<>();

        public Boolean eval(String customer) {
            return seen.add(customer);
        }
    }

    @Test
    void aSetInAFieldWorksOnlyAtParallelismOne(TableEnvironment env) {
        env.createTemporaryFunction("first_seen", FirstSeen.class);
        Table customers =
                env.sqlQuery("SELECT SUM(IF(first_seen(customer), 1, 0)) AS n FROM " + PAIRS);

        assertThat(customers).rows().containsExactlyInAnyOrder(rowOf(2));

        assertThatThrownBy(() -> assertThat(customers).matchesClusterResult(4))
                .hasMessageContaining("A cluster at parallelism 4 returns different rows");
    }

    @Test
    void aDistinctCountWorksAtAnyParallelism(TableEnvironment env) {
        Table customers = env.sqlQuery("SELECT COUNT(DISTINCT customer) AS n FROM " + PAIRS);

        assertThat(customers).rows().containsExactlyInAnyOrder(rowOf(2));
        assertThat(customers)
                .isIndependentOfArrivalOrder()
                .survivesRestart()
                .matchesBatchResult()
                .matchesClusterResult(4);
    }
}

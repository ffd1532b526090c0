package dev.tabletestkit.examples.assertions;

import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.assertions.TableKitSoftAssertions;
import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@FlinkTableTest
@Fixture(
        name = "orders",
        schema = "username STRING, price DOUBLE",
        rows =
                """
                | username | price |
                | ann      |    80 |
                | bob      |    20 |
                | ann      |   100 |
                """)
class AssertionTourTest {

    private Table means;

    @BeforeEach
    void averageThePrices(TableEnvironment env) {
        means = env.sqlQuery("SELECT username, AVG(price) AS mean FROM orders GROUP BY username");
    }

    @Test
    void checksColumnsChangesAndFinalRows() {
        assertThat(means).hasSchema("username STRING, mean DOUBLE").hasUpsertKey("username");

        assertThat(means)
                .changelog()
                .containsExactly(
                        """
                        | op | username | mean |
                        | +I | ann      |   80 |
                        | +I | bob      |   20 |
                        | -U | ann      |   80 |
                        | +U | ann      |   90 |
                        """);

        assertThat(means).rows().containsExactlyInAnyOrder(rowOf("ann", 90), rowOf("bob", 20));
    }

    @Test
    void comparesOnlyWhatMatters() {
        assertThat(means).rows().onColumns("mean").withTolerance(0.5).contains(rowOf(89.7));
    }

    @Test
    void keepsALongResultInAFile() {
        assertThat(means).rows().matchesFile("src/test/resources/expected/means.txt");
    }

    @Test
    void reportsSeveralFailuresAtOnce() {
        TableKitSoftAssertions.assertAllOf(softly -> {
            softly.assertThat(means).hasColumnNames("username", "mean");
            softly.assertThat(means).as("one row a user").rows().hasSize(2);
        });
    }
}

package dev.tabletestkit.examples.pipelines;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.FlinkTableTest;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;

@FlinkTableTest
class JavaJobTest {
    @Test
    void aHeldJobIsPlannedForTheRowsThatComeAfterIt(TableKit kit) {
        kit.holdInserts(() -> {
            kit.executeScript(
                    "CREATE TABLE stock (n INT); CREATE TABLE total AS SELECT SUM(n) AS n FROM stock");
            kit.table("stock").add(insert(5), insert(2), delete(5));
        });

        assertThat(kit.output("total")).rows().containsExactlyInAnyOrder(rowOf(2));
    }

    /** The job as it is deployed. It would get its environment from {@code main}. */
    static void countWords(TableEnvironment env) {
        env.executeSql(
                "CREATE TABLE words (word STRING) WITH ('connector' = 'kafka', 'format' = 'csv')");
        env.executeSql(
                """
                CREATE TABLE counts (word STRING PRIMARY KEY NOT ENFORCED, total BIGINT)
                WITH ('connector' = 'jdbc')
                """);
        env.executeSql("INSERT INTO counts SELECT word, COUNT(*) FROM words GROUP BY word");
    }

    @Test
    void anUpsertSinkGetsNoUpdateBefore(TableKit kit) {
        countWords(kit.env());

        kit.table("words").add(insert("flink"), insert("flink"));

        assertThat(kit.output("counts"))
                .containsExactly(insert("flink", 1), updateAfter("flink", 2));
    }
}

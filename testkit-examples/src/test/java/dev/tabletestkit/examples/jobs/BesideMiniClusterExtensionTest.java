package dev.tabletestkit.examples.jobs;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.apache.flink.table.api.Expressions.$;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.Engine;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.FlinkTableTest;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A class can move to the kit one test at a time. */
@FlinkTableTest
class BesideMiniClusterExtensionTest {
    @RegisterExtension static final MiniClusterExtension CLUSTER = new MiniClusterExtension();

    @Test
    void stillRunsOnTheExtensionsCluster() {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        Table words = tables.fromDataStream(env.fromData("a", "b", "a")).as("word");

        assertThat(countDistinct(words).execute().collect())
                .toIterable()
                .last()
                .isEqualTo(Row.ofKind(RowKind.UPDATE_AFTER, 2L));
        assertThat(env).isInstanceOf(TestStreamEnvironment.class);
    }

    @Test
    @FlinkTableTest(engine = Engine.DIRECT)
    void takesTheKitsEnvironments(StreamExecutionEnvironment env, StreamTableEnvironment tables) {
        Table words = tables.fromDataStream(env.fromData("a", "b", "a")).as("word");

        assertThat(countDistinct(words).execute().collect())
                .toIterable()
                .last()
                .isEqualTo(Row.ofKind(RowKind.UPDATE_AFTER, 2L));
    }

    @Test
    void usesAFixtureAndTheKitsChecks(TableKit kit) {
        Table words =
                kit.createTable("words", "word STRING")
                        .add(insert("a"), insert("b"), insert("a"))
                        .asTable();

        assertThat(countDistinct(words))
                .survivesRestart()
                .rows()
                .containsExactlyInAnyOrder(rowOf(2));
    }

    private static Table countDistinct(Table words) {
        return words.select($("word").count().distinct());
    }

    @Test
    void launchesUnderTheKitAllTheSame(TableKit kit) {
        kit.launch(() -> UnpaidOrdersJob.main(new String[0]));
        kit.table("order_events").add(insert(1, "placed", "2026-03-01 10:00:00"));
        kit.endInput();

        assertThat(kit.output("reminders")).containsExactly(insert(1));
        assertThat(StreamExecutionEnvironment.getExecutionEnvironment())
                .isInstanceOf(TestStreamEnvironment.class);
    }
}

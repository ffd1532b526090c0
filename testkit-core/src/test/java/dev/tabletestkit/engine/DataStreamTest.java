package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.TableKit;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

class DataStreamTest extends KitTestBase {

    private static final List<Object> SINK_VALUES = new CopyOnWriteArrayList<>();

    private final TableKit kit = openDirectKit();

    @Test
    void executeEndsTheInputOfAJobOverFixtures() throws Exception {
        kit.createTable("t", EVENTS).add(insert("a", 3, at("10:00:00")));

        kit.env()
                .toDataStream(kit.env().sqlQuery(PER_MINUTE.formatted("t")))
                .map(row -> SINK_VALUES.add(row.getField("total")))
                .sinkTo(new DiscardingSink<>());
        kit.executionEnvironment().execute();

        assertThat(SINK_VALUES).containsExactly(3);
    }

    @Test
    void attachedInsertsRunWithTheExecutionEnvironment() throws Exception {
        kit.createTable("t", "v INT").add(insert(1));
        kit.createTable("sink", "v INT");

        kit.env()
                .createStatementSet()
                .addInsertSql("INSERT INTO sink SELECT v + 1 FROM t")
                .attachAsDataStream();
        kit.executionEnvironment().execute();

        assertThat(kit.output("sink")).containsExactly(insert(2));
    }

    @Test
    void upsertStreamIsMaterializedByKey() {
        kit.createTable("t", "k STRING, v INT").add(insert("a", 1), insert("a", 2));
        Table totals = kit.env().sqlQuery("SELECT k, SUM(v) FROM t GROUP BY k");

        DataStream<Row> upserts =
                kit.env().toChangelogStream(totals, Schema.derived(), ChangelogMode.upsert());

        assertThat(upserts)
                .containsExactly(insert("a", 1), updateAfter("a", 3))
                .rows()
                .containsExactlyInAnyOrder(rowOf("a", 3));
    }
}

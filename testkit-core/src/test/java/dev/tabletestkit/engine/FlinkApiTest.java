package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.TableKit;
import java.time.LocalDateTime;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.api.Expressions;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.Tumble;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rest of Flink's API works in a kit's environment, whether or not a statement is reused. */
class FlinkApiTest extends KitTestBase {

    private static final String TOTALS = "SELECT k, SUM(v) AS total FROM t GROUP BY k";

    private TableKit openKitWithRows(TableKit.Builder builder) {
        TableKit kit = openKit(builder);
        kit.createTable("t", EVENTS)
                .add(insert("a", 1, at("10:00:00")), insert("a", 2, at("10:00:30")));
        kit.createTable("sink", "k STRING, total INT");
        return kit;
    }

    private TableKit openKitWithRows() {
        return openKitWithRows(directBuilder());
    }

    @RepeatedTest(2)
    void statementsCanBeExplained() {
        TableEnvironment env = openKitWithRows().env();

        assertThat(env.sqlQuery(TOTALS).explain()).contains("GroupAggregate");
        assertThat(env.explainSql("INSERT INTO sink " + TOTALS)).contains("GroupAggregate", "sink");
        assertThat(env.createStatementSet().addInsertSql("INSERT INTO sink " + TOTALS).explain())
                .contains("GroupAggregate");
        assertThat(env.executeSql("EXPLAIN " + TOTALS).collect().next().toString())
                .contains("GroupAggregate");
        assertThat(env.executeSql("SHOW TABLES").collect())
                .toIterable()
                .containsExactly(Row.of("sink"), Row.of("t"));
    }

    @RepeatedTest(2)
    void compiledPlanRuns() {
        TableKit kit = openKitWithRows();

        String json = kit.env().compilePlanSql("INSERT INTO sink " + TOTALS).asJsonString();
        kit.env().executePlan(PlanReference.fromJsonString(json));

        assertThat(kit.output("sink")).rows().containsExactlyInAnyOrder(rowOf("a", 3));
    }

    @RepeatedTest(2)
    void sqlAndTableApiCanBeCombined() {
        TableEnvironment env = openKitWithRows().env();
        Table doubled = env.sqlQuery("SELECT k, v * 2 AS v, ts FROM t");
        env.createTemporaryView("doubled", doubled);
        Table windowed =
                doubled.window(Tumble.over(lit(1).minutes()).on($("ts")).as("w"))
                        .groupBy($("w"))
                        .select($("v").sum());

        assertThat(windowed).matchesBatchResult().rows().containsExactly(rowOf(6));
        assertThat(env.sqlQuery("SELECT MAX(v) FROM doubled"))
                .matchesBatchResult()
                .rows()
                .containsExactlyInAnyOrder(rowOf(4));
        assertThat(env.sqlQuery("SELECT v FROM " + doubled.unionAll(env.from("t"))))
                .rows()
                .hasSize(4);
        assertThat(doubled.select(Expressions.callSql("v + 1")))
                .matchesBatchResult()
                .rows()
                .containsExactly(rowOf(3), rowOf(5));
    }

    @RepeatedTest(2)
    void descriptorTableIsStandIn() {
        TableKit kit = openKitWithRows();
        Schema schema = Schema.newBuilder().column("k", "STRING").column("total", "INT").build();
        kit.env()
                .createTemporaryTable(
                        "described",
                        TableDescriptor.forConnector("kafka")
                                .format("debezium-json")
                                .schema(schema)
                                .build());

        kit.env().sqlQuery(TOTALS).executeInsert("described");

        assertThat(kit.output("described"))
                .containsExactly(insert("a", 1), updateBefore("a", 1), updateAfter("a", 3));
        assertThat(kit.env().from("described"))
                .changelog()
                .containsExactly(insert("a", 1), delete("a", 1), insert("a", 3));
    }

    @RepeatedTest(2)
    void scriptViewsAndCtasTablesCanBeReplayed() {
        TableKit kit = openKitWithRows();
        kit.executeScript(
                "CREATE VIEW big AS SELECT * FROM t WHERE v > 1; CREATE TABLE made WITH ('connector' = 'print') AS "
                        + PER_MINUTE.formatted("big"));

        assertThat(kit.output("made"))
                .matchesBatchResult()
                .survivesRestart()
                .matchesClusterResult(2);
        kit.endInput();
        assertThat(kit.output("made")).containsExactly(insert(at("10:00:00"), 2));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "parallelism.default=4",
                "pipeline.object-reuse=true",
                "pipeline.operator-chaining.enabled=false",
                "pipeline.auto-generate-uids=false",
                "table.exec.uid.generation=ALWAYS",
                "table.exec.simplify-operator-name-enabled=false",
                "table.exec.async-state.enabled=true",
                "table.generated-code.max-length=1",
                "table.dml-sync=true"
            })
    void productionSettingDoesNotChangeResult(String setting) {
        String[] parts = setting.split("=", 2);
        TableKit kit = openKitWithRows(directBuilder().config(parts[0], parts[1]));

        kit.env().executeSql("INSERT INTO sink " + TOTALS);
        kit.table("t").add(insert("a", 4, at("10:00:40")));

        assertThat(kit.output("sink")).rows().containsExactlyInAnyOrder(rowOf("a", 7));
        assertThat(kit.env().sqlQuery(PER_MINUTE.formatted("t")))
                .rows()
                .containsExactly(rowOf(at("10:00:00"), 7));
    }

    @Test
    void wideQueryCompiles() {
        String sums =
                IntStream.range(0, 120)
                        .mapToObj(i -> "SUM(CASE WHEN v > %d THEN v END) AS s%1$d".formatted(i))
                        .collect(Collectors.joining(", "));

        assertThat(openKitWithRows().env().sqlQuery("SELECT " + sums + " FROM t"))
                .rows()
                .onColumns("s0", "s1", "s119")
                .containsExactlyInAnyOrder(rowOf(3, 2, null));
    }

    @Test
    void windowBufferGrowsWithoutLosingKeys() {
        TableKit kit = openDirectKit();
        LocalDateTime time = LocalDateTime.of(2026, 3, 1, 10, 0);
        kit.createTable("t", EVENTS)
                .add(
                        IntStream.range(0, 100_000)
                                .mapToObj(i -> insert("k" + i % 50_000, 1, time))
                                .toArray(Row[]::new));

        assertThat(
                        kit.env()
                                .sqlQuery(
                                        "SELECT total, COUNT(*) FROM ("
                                                + PER_MINUTE.formatted("t")
                                                + ", k) GROUP BY total"))
                .rows()
                .containsExactlyInAnyOrder(rowOf(2, 50_000));
    }

    @Test
    void kitWorksFromAnotherThread() {
        TableKit kit = openKitWithRows();
        Table totals = kit.env().sqlQuery("SELECT k, MIN(v) + 17 FROM t GROUP BY k");

        CompletableFuture.runAsync(
                        () -> assertThat(totals).rows().containsExactlyInAnyOrder(rowOf("a", 18)),
                        work -> new Thread(work).start())
                .join();
    }

    @Test
    void invalidZoneReportsLineAndRemoveJarIsNoOp() {
        TableKit kit = openDirectKit();

        kit.executeScript("ADD JAR 'a.jar'; REMOVE JAR 'a.jar'");
        assertThatThrownBy(
                        () -> kit.executeScript("\nSET 'table.local-time-zone' = 'Mars/Olympus'"))
                .hasMessageStartingWith("script:2:");
    }
}

package dev.tabletestkit.assertions;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.assertions.TestChangelogs.assertFails;
import static dev.tabletestkit.internal.report.model.FailureKind.DANGLING_RETRACTION;
import static org.apache.flink.table.api.Expressions.$;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TableAssertTest {

    private final TableKit kit = TableKit.create();
    private final FixtureTable orders =
            kit.createTable("orders", "username STRING, price INT")
                    .add(insert("ann", 80), insert("bob", 20), insert("ann", 100));
    private final Table totals =
            sqlQuery("SELECT username, SUM(price) AS total FROM orders GROUP BY username");

    @AfterEach
    void closeKit() {
        kit.close();
    }

    private Table sqlQuery(String sql) {
        return kit.env().sqlQuery(sql);
    }

    /** Throws on every call. */
    public static class FailingFunction extends ScalarFunction {
        public Integer eval(Integer value) {
            throw new IllegalStateException("ran on " + value);
        }
    }

    @Test
    void schemaAndPlanChecksRunNoJob() {
        kit.env().createTemporaryFunction("explode", FailingFunction.class);

        assertThat(sqlQuery("SELECT explode(price) AS p FROM orders"))
                .hasSchema("p INT")
                .isInsertOnly();
    }

    @Test
    void derivesChangelogModeFromPlan() {
        assertThat(totals).isUpdating();
        assertFails(() -> assertThat(totals).isInsertOnly())
                .hasMessageContaining("the query is updating");
        assertFails(() -> assertThat(orders.asTable()).isUpdating())
                .hasMessageContaining("the query is insert-only");
    }

    @Test
    void checksTheUpsertKeyThatFlinkDerives() {
        assertThat(totals).hasUpsertKey("username");
        assertThat(
                        sqlQuery(
                                "SELECT username, price, COUNT(*) FROM orders GROUP BY username, price"))
                .hasUpsertKey("price", "username");
        assertFails(() -> assertThat(totals).hasUpsertKey("username", "total"))
                .hasMessageContaining("Flink derives (`username`)");
        assertFails(() -> assertThat(totals.select($("total"))).hasUpsertKey("total"))
                .hasMessageContaining("Flink derives none");
    }

    @Test
    void providesRetractAndUpsertChangelogs() {
        assertThat(totals)
                .changelog()
                .containsExactly(
                        insert("ann", 80),
                        insert("bob", 20),
                        updateBefore("ann", 80),
                        updateAfter("ann", 180));
        assertThat(totals)
                .upsertChangelog("username")
                .containsExactly(insert("ann", 80), insert("bob", 20), updateAfter("ann", 180))
                .rows()
                .containsExactlyInAnyOrder(rowOf("ann", 180), rowOf("bob", 20));
        assertFails(() -> assertThat(totals).upsertChangelog("user"))
                .hasMessageContaining("upsertChangelog names `user`");
    }

    @Test
    void reportsInputThatCausedWrongRow() {
        assertFails(() ->
                        assertThat(totals)
                                .as("totals")
                                .rows()
                                .containsExactlyInAnyOrder(rowOf("ann", 100), rowOf("bob", 20)))
                .hasMessageStartingWith("[totals] Rows differ")
                .hasMessageContaining("orders +I [ann, 100]");
    }

    @Test
    void comparesEachTypeAsFlinkReturnsIt() {
        Table values =
                sqlQuery(
                        """
                        SELECT INTERVAL '14' MONTH AS ym, INTERVAL '90' SECOND AS ds, CAST(1.5 AS DECIMAL(30, 4)) AS dec1,
                               TIME '10:00:01' AS t, TO_TIMESTAMP_LTZ(1500, 3) AS ltz, x'01ff' AS b, ARRAY[1, 2] AS a,
                               MAP['k', ARRAY[0.5]] AS m, ROW(1, 'x') AS r, COLLECT(price) AS ms
                        FROM orders WHERE price = 20
                        """);
        Changelog result = kit.observe(values).changelog();

        assertThat(result)
                .containsExactly(result.toString())
                .containsExactly(result.changes().get(0))
                .containsExactly(
                        insert(
                                Period.of(1, 2, 0),
                                Duration.ofSeconds(90),
                                1.5,
                                "10:00:01",
                                Instant.ofEpochMilli(1500),
                                new byte[] {1, -1},
                                List.of(1, 2),
                                Map.of("k", List.of(0.5)),
                                rowOf(1, "x"),
                                List.of(20)));
    }

    @Test
    void keepsTheDuplicatesOfAnInsertOnlyQuery() {
        assertThat(sqlQuery("SELECT username FROM orders"))
                .rows()
                .containsExactly(rowOf("ann"), rowOf("bob"), rowOf("ann"));
    }

    @Test
    void keyWithExpiredStateHasOneFinalRow() {
        kit.env().getConfig().set("table.exec.state.ttl", "1 min");
        kit.advanceClock(Duration.ofMinutes(5));
        orders.add(insert("ann", 1));

        assertThat(totals)
                .changelog()
                .contains(insert("ann", 80), insert("ann", 1))
                .rows()
                .containsExactlyInAnyOrder(rowOf("ann", 1), rowOf("bob", 20));
    }

    @Test
    void reportsARetractionThatTheInputCaused() {
        Table changes = kit.createTable("changes", "n INT").add(insert(1), delete(2)).asTable();

        assertFails(DANGLING_RETRACTION, () -> assertThat(changes).rows())
                .hasMessageContainingAll("retracts a row that does not exist", "changes -D [2]");
    }

    @Test
    void eachCheckRereadsOutput() {
        TableOutput output = kit.observe(totals);
        TableOutputAssert outputAssert = assertThat(output).hasSize(4);

        orders.add(insert("eve", 5));

        outputAssert.hasSize(5).contains(insert("eve", 5)).rows().hasSize(3);
        assertFails(() -> outputAssert.hasSize(4));
    }

    @Test
    void checksAStreamThatWasConvertedFromATable() {
        assertThat(kit.env().toChangelogStream(totals))
                .hasSize(4)
                .contains(updateBefore("ann", 80));
        assertFails(() -> assertThat(kit.env().toDataStream(orders.asTable())).isEmpty())
                .hasMessageContaining("3 unexpected changes");
    }

    @Test
    void explainsMissingOutputByALateRow() {
        kit.createTable("sales", "ts TIMESTAMP(3), WATERMARK FOR ts AS ts")
                .add(insert("2026-03-01 10:01:30"), insert("2026-03-01 10:00:40"));
        Table counts =
                sqlQuery(
                        "SELECT window_start, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE sales, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end");

        assertThat(counts).changelog().hasDroppedLateRows(1);
        assertFails(() -> assertThat(counts).changelog().hasDroppedLateRows(0))
                .hasMessageContaining("10:00:40");
        assertFails(() -> assertThat(counts).rows().contains(rowOf("2026-03-01 10:00:00", 1)))
                .hasMessageContainingAll("1 row dropped as late", "10:00:40");
    }

    @Test
    void softAssertionsSupportEverySubject() {
        kit.executeScript(
                "CREATE TABLE untouched (n INT) WITH ('connector' = 'kafka', 'format' = 'json')");
        TableKitSoftAssertions softly = new TableKitSoftAssertions();

        softly.assertThat(totals)
                .isInsertOnly()
                .onColumns("total")
                .changelog()
                .isEmpty()
                .rows()
                .contains(rowOf(180));
        softly.assertThat(kit.observe(totals)).hasSize(0).survivesRestart();
        softly.assertThat(kit.env().toChangelogStream(totals)).hasSize(0);
        softly.assertThat(sqlQuery("SELECT * FROM untouched"))
                .changelog()
                .hasSize(1)
                .rows()
                .hasSize(1);

        assertThat(softly.errorsCollected()).hasSize(5);
        assertThat(softly.errorsCollected().get(4))
                .hasMessageContainingAll("untouched", "at TableAssertTest.");
    }
}

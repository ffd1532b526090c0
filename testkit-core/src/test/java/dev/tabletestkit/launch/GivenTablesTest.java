package dev.tabletestkit.launch;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.stream.Stream;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GivenTablesTest {
    private static final String SCRIPT =
            """
            CREATE TABLE clicks (page STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts) WITH ('connector' = 'kafka', 'format' = 'json');
            CREATE TABLE counts (page STRING, n BIGINT) WITH ('connector' = 'print');
            CREATE VIEW cleaned AS SELECT LOWER(page) AS page, ts FROM clicks WHERE page <> '';
            CREATE VIEW per_minute AS SELECT page, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE cleaned, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY page, window_start, window_end;
            INSERT INTO counts SELECT * FROM per_minute;
            """;
    private static final Row CLICK = insert("Home", "2026-03-01 10:00:00");

    private final TableKit kit = TableKit.create();

    @AfterEach
    void closeKit() {
        kit.close();
    }

    @Test
    void pendingStepsApplyInOrderOnceTableExists() {
        kit.given("clicks").add(CLICK).advanceWatermark("2026-03-01 10:01:00").add(CLICK);

        kit.executeScript(SCRIPT);

        assertThat(kit.output("counts")).hasDroppedLateRows(1).containsExactly(insert("home", 1));
    }

    @Test
    void rowsOfSeveralTablesKeepCallOrder() throws Exception {
        kit.given("b").add(insert(1));
        kit.given("a").add(insert(2));
        kit.given("b").add(insert(3), delete(3));

        kit.executeScript(
                "CREATE TABLE a (v INT); CREATE TABLE b (v INT); CREATE TABLE both_ (v INT)");
        kit.env().executeSql("INSERT INTO both_ SELECT * FROM a UNION ALL SELECT * FROM b").await();

        assertThat(kit.output("both_")).containsExactly(insert(1), insert(2), insert(3), delete(3));
    }

    @Test
    void unappliedFixtureFailsAndListsExistingTables() {
        kit.given("clciks").add(CLICK);
        kit.executeScript(SCRIPT);

        assertFailure(FailureKind.INVALID_INPUT, kit::close)
                .isInstanceOf(AssertionError.class)
                .hasFactContaining("fixtures", "GivenTablesTest.java:", "`clciks`")
                .hasFactContaining("tables", "clicks, counts");
    }

    @Test
    void invalidValueReportsCallSiteEvenIfMainCatchesError() {
        int line = new Throwable().getStackTrace()[0].getLineNumber();
        kit.given("clicks").add(insert("home", "noon"));

        assertThatThrownBy(() ->
                        kit.launch(() -> {
                            Throwable _ =
                                    catchThrowable(() ->
                                            Stream.of(SCRIPT.strip().split(";"))
                                                    .forEach(
                                                            LaunchTest.createStreamingEnv()
                                                                    ::executeSql));
                        }))
                .hasMessageStartingWith(
                        "GivenTablesTest.java:"
                                + (line + 1)
                                + ": Table `clicks`, row 1, column `ts`");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void viewFixtureReplacesQueryAndKeepsRowtime(boolean beforeTheScript) {
        if (!beforeTheScript) {
            kit.executeScript(SCRIPT);
        }
        kit.given("cleaned").add(CLICK, CLICK);
        if (beforeTheScript) {
            kit.executeScript(SCRIPT);
        }

        assertThat(kit.from("per_minute"))
                .matchesBatchResult()
                .rows()
                .containsExactly(rowOf("Home", 2));
        kit.table("cleaned").advanceWatermark("2026-03-01 10:01:00");
        assertThat(kit.output("counts")).containsExactly(insert("Home", 2));
    }

    @Test
    void viewFixtureDoesNotAffectLaterKit() {
        kit.given("cleaned").add(CLICK);
        kit.executeScript(SCRIPT);

        try (TableKit next = TableKit.create()) {
            next.executeScript(SCRIPT);
            next.table("clicks").add(CLICK);
            next.endInput();
            assertThat(next.output("counts")).containsExactly(insert("home", 1));
        }
    }

    @Test
    void replacedUpdatingViewRemainsUpdating() {
        kit.executeScript(
                "CREATE TABLE t (k INT); CREATE TEMPORARY VIEW n AS SELECT k, COUNT(*) AS n FROM t GROUP BY k");
        kit.given("n").add(insert(1, 5));

        assertThat(kit.env().sqlQuery("SELECT n FROM n"))
                .isUpdating()
                .rows()
                .containsExactlyInAnyOrder(rowOf(5));
    }

    @Test
    void viewFixtureIsRejectedAfterJobHasWritten() {
        kit.executeScript(SCRIPT);
        kit.table("clicks").add(CLICK).advanceWatermark("2026-03-01 10:01:00");

        assertFailure(FailureKind.INVALID_CALL, () -> kit.given("cleaned"))
                .hasFactContaining("job", "`counts`")
                .hasFact("table", "cleaned")
                .hasMessageContaining("Add the view's fixture rows before the job starts");
    }

    @Test
    void declaredTableIsCreatedWithItsCatalog() {
        kit.createTable("lake.ods.orders", "v INT").add(insert(1));

        kit.executeScript(
                """
                CREATE CATALOG lake WITH ('type' = 'hive'); USE CATALOG lake; DESCRIBE CATALOG lake;
                USE ods; CREATE DATABASE ods;
                CREATE TABLE copied AS SELECT * FROM orders;
                USE CATALOG default_catalog;
                """);

        assertThat(kit.output("copied")).containsExactly(insert(1));
    }

    @Test
    void anonymousTableIsAccessibleByReportedName() {
        Schema schema = Schema.newBuilder().column("v", "INT").build();
        kit.given("*anonymous_kafka$1*").add(insert(1));

        kit.launch(() ->
                LaunchTest.createStreamingEnv()
                        .from(
                                TableDescriptor.forConnector("kafka")
                                        .format("json")
                                        .schema(schema)
                                        .build())
                        .executeInsert(TableDescriptor.forConnector("print").build())
                        .await());
        kit.table("*anonymous_kafka$1*").add(insert(2));

        assertThat(kit.output("*anonymous_print$2*")).containsExactly(insert(1), insert(2));
        assertThat(kit.from("*anonymous_kafka$1*")).rows().hasSize(2);
        assertThatThrownBy(() -> kit.table("kafka"))
                .hasMessageContaining("*anonymous_kafka$1*, *anonymous_print$2*");
    }
}

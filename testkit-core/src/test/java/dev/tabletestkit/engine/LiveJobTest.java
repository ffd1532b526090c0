package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.internal.report.model.FailureKind;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.Table;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

class LiveJobTest extends KitTestBase {

    private static final String ENRICHED =
            "SELECT o.id, d.name FROM orders o LEFT JOIN dim FOR SYSTEM_TIME AS OF o.pt d ON o.k = d.k";

    private final TableKit kit = openDirectKit();

    @Test
    void jobProcessesEarlierAndLaterRows() {
        FixtureTable t = kit.createTable("t", "v INT").add(insert(1));
        TableOutput out = kit.observe("SELECT SUM(v) FROM t");

        Changelog first = out.drain();
        t.add(insert(2));

        assertThat(first).containsExactly(insert(1));
        assertThat(out.drain()).containsExactly(updateBefore(1), updateAfter(3));
        assertThat(out).hasSize(3);
    }

    @Test
    void tableAssertionLeavesLiveJobsRunning() {
        FixtureTable t = kit.createTable("t", EVENTS).add(insert("a", 1, at("10:00:00")));
        Table totals = kit.env().sqlQuery(PER_MINUTE.formatted("t"));
        TableOutput out = kit.observe(totals);

        assertThat(totals).rows().containsExactly(rowOf(at("10:00:00"), 1));
        assertThat(out).isEmpty();
        t.add(insert("a", 2, at("10:00:01")));
        assertThat(totals).rows().containsExactly(rowOf(at("10:00:00"), 3));
    }

    @Test
    void endInputEndsWritersBeforeReaders() {
        kit.createTable("t", EVENTS).add(insert("a", 5, at("10:00:00")));
        kit.createTable("mid", "ts TIMESTAMP(3), v INT, WATERMARK FOR ts AS ts");
        TableOutput reader = kit.observe(PER_MINUTE.formatted("mid"));
        kit.env().executeSql("INSERT INTO mid " + PER_MINUTE.formatted("t"));

        assertThat(kit.env().from("mid")).rows().containsExactly(rowOf(at("10:00:00"), 5));
        kit.endInput();

        assertThat(reader).containsExactly(insert(at("10:00:00"), 5));
        assertFailure(
                        FailureKind.INVALID_INPUT,
                        () -> kit.table("t").add(insert("a", 1, at("11:00:00"))))
                .hasFact("endCall", "END_INPUT");
    }

    @Test
    void awaitEndsOneJobAndLaterRowsFailItsOutput() throws Exception {
        FixtureTable t = kit.createTable("t", EVENTS).add(insert("a", 5, at("10:00:00")));
        kit.createTable("sink", "ts TIMESTAMP(3), v INT");
        TableOutput other = kit.observe(PER_MINUTE.formatted("t"));

        kit.env().executeSql("INSERT INTO sink " + PER_MINUTE.formatted("t")).await();
        assertThat(kit.output("sink")).containsExactly(insert(at("10:00:00"), 5));
        assertThat(other).isEmpty();

        t.add(insert("a", 1, at("10:00:01")));
        assertFailure(FailureKind.MISSED_INPUT, () -> assertThat(kit.output("sink")).hasSize(1))
                .isInstanceOf(AssertionError.class)
                .hasFact("table", "t");
        assertFailure(
                        FailureKind.MISSED_INPUT,
                        () -> assertThat(kit.env().from("sink")).rows().hasSize(1))
                .hasFact("table", "t");
    }

    @Test
    void cancelledJobReceivesNoMoreInput() throws Exception {
        kit.createTable("t", EVENTS).add(insert("a", 5, at("10:00:00")));
        kit.createTable("sink", "ts TIMESTAMP(3), v INT");
        JobClient job =
                kit.env()
                        .executeSql("INSERT INTO sink " + PER_MINUTE.formatted("t"))
                        .getJobClient()
                        .orElseThrow();
        assertThat(job.getJobStatus().get()).isEqualTo(JobStatus.RUNNING);

        job.cancel().get();
        kit.endInput();

        assertThat(job.getJobStatus().get()).isEqualTo(JobStatus.CANCELED);
        assertThat(kit.output("sink")).isEmpty();
    }

    @Test
    void assertionOnUnusedTableFails() {
        kit.executeScript(
                "CREATE TABLE src (v INT); CREATE TABLE sink (v INT); CREATE TABLE idle (v INT); INSERT INTO sink SELECT * FROM src");

        assertFailure(
                        FailureKind.NO_INPUT,
                        () -> assertThat(kit.env().from("src")).rows().isEmpty())
                .hasFact("tables", "`src`");
        assertFailure(FailureKind.NO_INPUT, () -> assertThat(kit.output("sink")).isEmpty())
                .hasFact("tables", "`src`");
        assertFailure(FailureKind.NO_WRITER, () -> assertThat(kit.output("idle")).isEmpty())
                .hasFact("table", "idle")
                .hasFactContaining("writtenTables", "sink");
    }

    @Test
    void lookupSeesSetupRowsAndLaterChangesInOrder() {
        FixtureTable orders =
                kit.createTable("orders", "id INT, k INT, pt AS PROCTIME()").add(insert(1, 7));
        FixtureTable dim =
                kit.createTable("dim", "k INT PRIMARY KEY NOT ENFORCED, name STRING")
                        .add(insert(7, "old"));
        TableOutput live = kit.observe(ENRICHED);

        dim.add(updateAfter(7, "new"));
        orders.add(insert(2, 7));
        dim.add(delete(7, null));
        orders.add(insert(3, 7));

        Row[] expected = {insert(1, "old"), insert(2, "new"), insert(3, null)};
        assertThat(live).containsExactly(expected);
        assertThat(kit.env().sqlQuery(ENRICHED)).changelog().containsExactly(expected);
    }

    @Test
    void lookupSeesEarlierJobOutputAndSkipsRetries() {
        kit.createTable("orders", "id INT, k INT, pt AS PROCTIME()")
                .add(insert(1, 7), insert(2, 8));
        kit.createTable("dim", "k INT, name STRING");
        kit.env().executeSql("INSERT INTO dim VALUES (7, 'x'), (7, 'x')");
        String hint =
                "SELECT /*+ LOOKUP('table'='d', 'retry-predicate'='lookup_miss', 'retry-strategy'='fixed_delay', 'fixed-delay'='1 h', 'max-attempts'='3') */";

        assertThat(kit.observe(ENRICHED.replace("SELECT", hint)))
                .containsExactly(insert(1, "x"), insert(1, "x"), insert(2, null));
    }

    @Test
    void valuesKeepDeclaredOrder() {
        assertThat(
                        kit.env()
                                .sqlQuery(
                                        "VALUES (1, CAST(NULL AS INT)), (2, 1 + 1), (1, CAST(NULL AS INT)), (3, 3), (2, 1 + 1)"))
                .changelog()
                .containsExactly(
                        insert(1, null), insert(2, 2), insert(1, null), insert(3, 3), insert(2, 2));
    }

    @Test
    void unplannedRowKindRejectsEntireAdd() {
        FixtureTable t = kit.createTable("t", "v INT");
        TableOutput out = kit.observe("SELECT * FROM t");

        assertFailure(FailureKind.INVALID_INPUT, () -> t.add(insert(1), delete(1)))
                .hasFact("table", "t")
                .hasFact("kind", "-D")
                .hasFact("reads", "READS");
        assertThat(out).isEmpty();
    }

    @Test
    void queryIsPlannedForRowKindsAddedLater() {
        FixtureTable t = kit.createTable("t", "v INT");
        Table total = kit.env().sqlQuery("SELECT MAX(v) FROM t");

        t.add(insert(1), insert(5), delete(5));

        assertThat(total).rows().containsExactlyInAnyOrder(rowOf(1));
    }

    @Test
    void writeCycleConvergesOrIsReported() {
        FixtureTable a = kit.createTable("a", "n INT");
        kit.createTable("b", "n INT");
        kit.executeScript(
                "INSERT INTO b SELECT n + 1 FROM a WHERE n <> 3; INSERT INTO a SELECT n FROM b");

        a.add(insert(0));
        assertThat(kit.output("b")).containsExactly(insert(1), insert(2), insert(3));

        assertThatThrownBy(() -> a.add(insert(4)))
                .isInstanceOf(JobFailedException.class)
                .hasMessageMatching("(?s).*did not converge: (a -> b -> a|b -> a -> b).*");
    }

    @Test
    void dropTableRemovesRowsAndAlterKeepsThem() {
        FixtureTable old = kit.createTable("t", "v INT").add(insert(1));
        kit.executeScript("DROP TABLE t; CREATE TABLE t (v INT)");
        kit.table("t").add(insert(2));
        kit.executeScript("ALTER TABLE t ADD note STRING");

        assertThat(kit.env().from("t")).rows().containsExactly(rowOf(2, null));
        assertThatThrownBy(() -> old.add(insert(3))).hasMessageContaining("dropped");
    }

    @Test
    void createTableQuotesNameAndValidatesSchema() {
        kit.createTable("order by", "v INT -- a comment").add(insert(1));

        assertThat(kit.table("`order by`").asTable()).rows().containsExactly(rowOf(1));
        assertThatThrownBy(() -> kit.createTable("t", "v INT) WITH ('connector' = 'kafka'"))
                .hasMessageContaining("list of columns");
        assertThatThrownBy(() -> kit.createTable("t", "v INT,\nw STRNG"))
                .hasMessageContainingAll("schema of table `t`", "line 2, column 3", "STRNG");
        assertThatThrownBy(() -> kit.table("missing"))
                .hasMessageContainingAll("no table `missing`", "order by");
    }

    @Test
    void resultMayHaveTwoRowtimes() {
        kit.createTable("t", EVENTS).add(insert("a", 1, at("10:00:00")));

        assertThat(kit.observe("SELECT ts, ts AS again FROM t"))
                .containsExactly(insert(at("10:00:00"), at("10:00:00")));
    }

    @Test
    void closedKitRejectsUse() {
        FixtureTable t = kit.createTable("t", "v INT");
        Table table = t.asTable();

        kit.close();

        assertThatThrownBy(() -> t.add(insert(1))).hasMessageContaining("closed");
        assertThatThrownBy(() -> assertThat(table).rows().isEmpty()).hasMessageContaining("closed");
    }
}

package dev.tabletestkit.production;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static dev.tabletestkit.internal.report.model.FailureKind.UNSUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the rows that a table stores after jobs have written to it. */
class StoredRowsTest extends ProductionTestBase {
    private static final String KEYED = "id INT PRIMARY KEY NOT ENFORCED, v INT";

    private void runPaimonJob(String options) {
        kit.executeScript(
                """
                CREATE TABLE parts (id INT PRIMARY KEY NOT ENFORCED, name STRING, stock INT) WITH ('connector' = 'paimon', %s);
                CREATE TABLE deliveries (id INT NOT NULL, name STRING, stock INT) WITH ('connector' = 'kafka', 'format' = 'json');
                INSERT INTO parts SELECT * FROM deliveries;
                """
                        .formatted(options));
        kit.table("deliveries").add(insert(1, "bolt", null), insert(1, null, 7));
    }

    @ParameterizedTest
    @ValueSource(strings = {"paimon", "upsert-kafka", "in-house"})
    void filteredUpdateDeletesRowDownstream(String connector) {
        kit.executeScript(
                """
                CREATE TABLE cdc (%1$s) WITH ('connector' = 'mysql-cdc');
                CREATE TABLE a (%1$s) WITH ('connector' = '%2$s');
                CREATE TABLE b (%1$s) WITH ('connector' = '%2$s');
                INSERT INTO a SELECT * FROM cdc WHERE v > 20;
                INSERT INTO b SELECT * FROM a;
                """
                        .formatted(KEYED, connector));

        kit.table("cdc").add(insert(1, 30), updateBefore(1, 30), updateAfter(1, 5));

        assertThat(kit.output("a")).containsExactly(insert(1, 30), updateBefore(1, 30));
        assertThat(kit.output("a")).rows().isEmpty();
        assertThat(kit.output("b")).rows().isEmpty();
    }

    @Test
    void keyedJdbcTableStoresOneRowPerKey() {
        kit.executeScript(
                """
                SET 'table.exec.sink.require-on-conflict' = 'false';
                CREATE TABLE t (%s) WITH ('connector' = 'jdbc');
                INSERT INTO t VALUES (1, 10), (1, 20);
                """
                        .formatted(KEYED));

        assertThat(query("SELECT COUNT(*), SUM(v) FROM t"))
                .rows()
                .containsExactlyInAnyOrder(rowOf(1, 20));
        assertThat(query("SELECT COUNT(*), SUM(v) FROM t"))
                .matchesBatchResult()
                .matchesClusterResult(2);
        assertThat(kit.output("t")).rows().containsExactlyInAnyOrder(rowOf(1, 20));
    }

    @Test
    void replacingJdbcRowAfterScanFails() {
        kit.executeScript("CREATE TABLE t (%s) WITH ('connector' = 'jdbc')".formatted(KEYED));
        kit.table("t").add(insert(1, 10));
        kit.observe("SELECT SUM(v) FROM t");

        assertThatThrownBy(() -> kit.table("t").add(insert(1, 20)))
                .hasMessageContaining("write the rows before the job starts");
    }

    @Test
    void partialUpdateKeepsOtherColumns() {
        runPaimonJob("'merge-engine' = 'partial-update'");

        assertThat(kit.output("parts"))
                .containsExactly(insert(1, "bolt", null), insert(1, null, 7));
        assertThat(kit.output("parts")).rows().containsExactlyInAnyOrder(rowOf(1, "bolt", 7));
        assertThat(query("SELECT * FROM parts"))
                .rows()
                .containsExactlyInAnyOrder(rowOf(1, "bolt", 7));
    }

    @Test
    void firstRowEngineKeepsFirstRow() {
        runPaimonJob("'merge-engine' = 'first-row'");

        assertThat(kit.output("parts")).rows().containsExactlyInAnyOrder(rowOf(1, "bolt", null));
        assertThat(query("SELECT * FROM parts"))
                .rows()
                .containsExactlyInAnyOrder(rowOf(1, "bolt", null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'merge-engine' = 'aggregation'",
                "'sequence.field' = 'stock'",
                "'merge-engine' = 'partial-update', 'fields.stock.sequence-group' = 'name'"
            })
    void unknownMergeRuleExposesChangelogButNotRows(String options) {
        runPaimonJob(options);

        assertThat(kit.output("parts"))
                .containsExactly(insert(1, "bolt", null), insert(1, null, 7));
        assertFailure(UNSUPPORTED, () -> assertThat(kit.output("parts")).rows().hasSize(1))
                .hasMessageContaining("The rows of table `parts` cannot be computed");
        assertFailure(UNSUPPORTED, () -> kit.output("parts").changelog().materialize())
                .hasMessageContaining("The rows of table `parts` cannot be computed");
        assertThatThrownBy(() -> assertThat(query("SELECT * FROM parts")).rows().hasSize(1))
                .hasMessageContaining("The rows of table `parts` cannot be computed");
    }

    @Test
    void fixtureDefinesRowsUnderUnknownMergeRule() {
        kit.executeScript(
                "CREATE TABLE t (%s) WITH ('connector' = 'paimon', 'merge-engine' = 'aggregation')"
                        .formatted(KEYED));
        kit.table("t").add(insert(1, 10), insert(2, 5));

        assertThat(query("SELECT SUM(v) FROM t")).rows().containsExactlyInAnyOrder(rowOf(15));

        kit.table("t").add(insert(1, 1));
        assertThatThrownBy(() -> assertThat(query("SELECT SUM(v) FROM t")).rows().hasSize(1))
                .hasMessageContaining("The rows of table `t` cannot be computed");
    }
}

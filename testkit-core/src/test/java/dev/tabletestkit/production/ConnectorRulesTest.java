package dev.tabletestkit.production;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.JobFailedException;
import org.apache.flink.table.api.Table;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the profile rules that apply without any connector jar on the classpath. */
class ConnectorRulesTest extends ProductionTestBase {
    private static final String KAFKA = "'connector' = 'kafka', 'format' = 'json'";

    private void createTable(String name, String columns, String options) {
        kit.executeScript("CREATE TABLE %s (%s) WITH (%s)".formatted(name, columns, options));
    }

    @ParameterizedTest
    @ValueSource(strings = {"upsert_kafka", "Upsert-Kafka", "upsert-kakfa"})
    void misspelledConnectorIsRejected(String name) {
        createTable("t", "id INT PRIMARY KEY NOT ENFORCED", "'connector' = '" + name + "'");

        assertThatThrownBy(() -> kit.observe("SELECT * FROM t"))
                .hasMessageContainingAll("Did you mean 'upsert-kafka'?", "declared at script:1:1");
    }

    @Test
    void invalidMetadataKeysAreRejected() {
        createTable("misspelled", "ts TIMESTAMP(3) METADATA FROM 'timestmap'", KAFKA);
        createTable("persisted", "id INT, `offset` BIGINT METADATA", KAFKA);

        assertThatThrownBy(() -> kit.observe("SELECT * FROM misspelled"))
                .hasMessageContaining("timestmap");
        assertThatThrownBy(() -> kit.executeScript("INSERT INTO persisted VALUES (1, 2)"))
                .hasMessageContainingAll("script:1:1", "'offset'", "VIRTUAL");
    }

    @Test
    void omittedMetadataIsNull() {
        createTable(
                "t",
                "id INT PRIMARY KEY NOT ENFORCED, pos BIGINT METADATA FROM 'offset' VIRTUAL, part BIGINT METADATA FROM 'partition' VIRTUAL, ts TIMESTAMP(3) METADATA FROM 'timestamp'",
                "'connector' = 'upsert-kafka'");

        kit.table("t").add("| id |\n| 1 |\n| 1 |");

        assertThat(query("SELECT id, pos, pos + 1, part, ts FROM t"))
                .rows()
                .containsExactlyInAnyOrder(rowOf(1, null, null, null, null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'connector' = 'filesystem', 'path' = '/data', 'format' = 'json'",
                "'connector' = 'postgres-cdc'"
            })
    void nullRowtimeFailsBeforeAnyFilter(String options) {
        createTable("t", "ts TIMESTAMP(3), WATERMARK FOR ts AS ts", options);
        kit.table("t").add(insert((Object) null));

        assertThatThrownBy(() ->
                        kit.observe(
                                "SELECT COUNT(*) FROM t WHERE ts IS NOT NULL GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE)"))
                .isInstanceOf(JobFailedException.class)
                .hasMessageContaining("RowTime field should not be null");
    }

    @Test
    void kafkaHasNoSourceWatermark() {
        createTable("t", "ts TIMESTAMP(3), WATERMARK FOR ts AS SOURCE_WATERMARK()", KAFKA);
        kit.table("t").add(insert("2026-03-01 10:00:00"));

        assertThatThrownBy(() ->
                        kit.observe(
                                "SELECT COUNT(*) FROM t GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE)"))
                .hasStackTraceContaining("SOURCE_WATERMARK()");
    }

    @Test
    void batchModeRejectsUnboundedTopicButBatchCheckWorks() {
        createTable("t", "n INT", KAFKA);
        createTable("bounded", "n INT", KAFKA + ", 'scan.bounded.mode' = 'latest-offset'");
        kit.table("t").add(insert(1), insert(2));
        kit.table("bounded").add(insert(4));
        assertThat(query("SELECT SUM(n) FROM t")).matchesBatchResult();

        kit.executeScript("SET 'execution.runtime-mode' = 'batch'");

        assertThatThrownBy(() -> assertThat(query("SELECT SUM(n) FROM t")).rows())
                .hasStackTraceContaining("unbounded");
        assertThat(query("SELECT SUM(n) FROM bounded")).rows().containsExactlyInAnyOrder(rowOf(4));
    }

    @Test
    void keylessSinkRejectsParallelismChangeForUpdates() {
        kit.createTable("words", "word STRING");
        createTable("counts", "n BIGINT", "'connector' = 'print', 'sink.parallelism' = '8'");

        assertThatThrownBy(() ->
                        kit.executeScript(
                                "INSERT INTO counts SELECT COUNT(*) FROM words GROUP BY word"))
                .hasMessageContaining("primary key");
    }

    @Test
    void kinesisSinkUsesChangelogModeOfFormat() {
        kit.createTable("words", "word STRING");
        createTable("counts", "n BIGINT", "'connector' = 'kinesis', 'format' = 'json'");

        assertThatThrownBy(() -> kit.executeScript("INSERT INTO counts SELECT COUNT(*) FROM words"))
                .hasMessageContaining("doesn't support consuming update changes");
    }

    @Test
    void oracleCdcIsPlannedAsUpdating() {
        createTable("t", "n INT", "'connector' = 'oracle-cdc'");
        createTable("appended", "n INT", KAFKA);

        assertThatThrownBy(() -> kit.executeScript("INSERT INTO appended SELECT * FROM t"))
                .hasMessageContaining("doesn't support consuming update and delete changes");
    }

    @Test
    void legacyFilesystemTableSupportsLookups() {
        kit.createTable("bid", "auction BIGINT, seen AS PROCTIME()").add(insert(10_001));
        createTable(
                "side_input",
                "key BIGINT, `value` VARCHAR",
                "'connector.type' = 'filesystem', 'connector.path' = 'file:///data/side_input.txt', 'format.type' = 'csv'");
        kit.table("side_input").add(insert(1, "one"));

        assertThat(
                        query(
                                "SELECT s.`value` FROM bid b JOIN side_input FOR SYSTEM_TIME AS OF b.seen AS s ON MOD(b.auction, 10000) = s.key"))
                .rows()
                .containsExactlyInAnyOrder(rowOf("one"));
    }

    @Test
    void tableWithoutConnectorUsesCatalogType() {
        kit.executeScript(
                """
                CREATE CATALOG lake WITH ('type' = 'paimon', 'warehouse' = 's3://bucket');
                USE CATALOG lake;
                CREATE TABLE t (id INT PRIMARY KEY NOT ENFORCED, v INT) WITH ('merge-engine' = 'first-row');
                INSERT INTO t VALUES (1, 10), (1, 20);
                """);

        assertThat(kit.output("t")).rows().containsExactlyInAnyOrder(rowOf(1, 10));
    }

    @Test
    void appendOnlyCdcTurnsEachChangeIntoARow() {
        createTable(
                "t",
                "id INT, kind STRING METADATA FROM 'row_kind' VIRTUAL",
                "'connector' = 'postgres-cdc', 'scan.read-changelog-as-append-only.enabled' = 'true'");

        kit.table("t").add("| op | id |\n| +I | 1 |\n| -D | 1 |");

        assertThat(query("SELECT * FROM t"))
                .changelog()
                .containsExactly(insert(1, "+I"), insert(1, "-D"));
    }

    @Test
    void pushedDownFilterIsApplied() {
        createTable("t", "id INT, name STRING, r ROW<a INT, b INT>", "'connector' = 'jdbc'");
        kit.table("t")
                .add(
                        insert(1, "it's", Row.of(1, 2)),
                        insert(2, "b", null),
                        insert(null, "it's", null));
        Table filtered = query("SELECT r.b FROM t WHERE id < 2 AND name LIKE 'it''%'");

        assertThat(filtered).rows().containsExactlyInAnyOrder(rowOf(2));
        assertThat(filtered).matchesClusterResult(2);
    }

    @Test
    void unsupportedPartialInsertIsRejected() {
        createTable("t", "id INT PRIMARY KEY NOT ENFORCED, a INT, b INT", "'connector' = 'fluss'");

        assertThatThrownBy(() -> kit.executeScript("INSERT INTO t (id, a) VALUES (1, 2)"))
                .hasMessageContaining("does not model");
    }
}

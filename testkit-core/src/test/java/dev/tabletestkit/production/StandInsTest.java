package dev.tabletestkit.production;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StandInsTest extends ProductionTestBase {
    private static final String WORDS =
            "CREATE TABLE words (word STRING) WITH ('connector' = 'kafka', 'format' = 'json');";

    @Test
    void metadataIsReadAndPersistedMetadataIsWritten() {
        kit.executeScript(
                """
                CREATE TABLE src (
                  pos BIGINT METADATA FROM 'offset' VIRTUAL, n INT, twice AS n * 2, sent TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'
                ) WITH ('connector' = 'kafka', 'format' = 'json');
                CREATE TABLE sink (
                  sent TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', part INT METADATA FROM 'partition' VIRTUAL,
                  total BIGINT, half AS total / 2
                ) WITH ('connector' = 'kafka', 'format' = 'json');
                INSERT INTO sink SELECT sent, pos + twice FROM src;
                """);

        kit.table("src").add(insert(100, 2, "2026-03-01 10:00:00"));

        assertThat(kit.output("sink"))
                .containsExactly("| sent | total |\n| 2026-03-01 10:00:00 | 104 |");
        assertThat(kit.output("sink").changelog().schema()).hasColumnNames("sent", "total");
    }

    @Test
    void sourceWatermarkIsAdvancedByTest() {
        kit.executeScript(
                """
                CREATE TABLE src (ts TIMESTAMP(3), WATERMARK FOR ts AS SOURCE_WATERMARK())
                WITH ('connector' = 'in-house')
                """);
        TableOutput counts =
                kit.observe("SELECT COUNT(*) FROM src GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE)");

        kit.table("src").add(insert("2026-03-01 10:00:05"));
        assertThat(counts.drain()).isEmpty();

        kit.table("src").advanceWatermark("2026-03-01 10:01:00");
        assertThat(counts.drain()).containsExactly(insert(1));
    }

    @Test
    void partitionsAndBucketsAreAccepted() {
        kit.executeScript(
                WORDS
                        + """
                        CREATE TABLE sink (word STRING, dt STRING) DISTRIBUTED BY HASH(word) INTO 4 BUCKETS PARTITIONED BY (dt)
                        WITH ('connector' = 'lakehouse');
                        INSERT INTO sink PARTITION (dt = 'monday') SELECT word FROM words;
                        """);

        kit.table("words").add(insert("a"));

        assertThat(kit.output("sink")).containsExactly(insert("a", "monday"));
        assertThat(query("SELECT word FROM sink WHERE dt = 'monday'"))
                .rows()
                .containsExactly(rowOf("a"));
    }

    @Test
    void insertOverwriteRunsInABatchScript() {
        try (TableKit batch = TableKit.builder().runtimeMode(RuntimeExecutionMode.BATCH).build()) {
            batch.createTable("words", "word STRING").add(insert("a"), insert("a"));

            batch.executeScript(
                    """
                    SET 'execution.runtime-mode' = 'batch';
                    CREATE TABLE sink (total BIGINT, dt STRING) PARTITIONED BY (dt)
                    WITH ('connector' = 'filesystem', 'path' = '/data', 'format' = 'csv');
                    INSERT OVERWRITE sink PARTITION (dt = 'monday') SELECT COUNT(*) FROM words;
                    """);

            assertThat(batch.output("sink")).containsExactly(insert(2, "monday"));
        }
    }

    @Test
    void legacyConnectorOptionsUseStandIn() {
        kit.executeScript(
                """
                CREATE TABLE src (n INT) WITH ('connector.type' = 'kafka', 'connector.version' = 'universal', 'format.type' = 'json');
                CREATE TABLE sink (n INT) WITH ('connector.type' = 'jdbc', 'connector.table' = 'numbers');
                INSERT INTO sink SELECT n FROM src;
                """);

        kit.table("src").add(insert(1));

        assertThat(kit.output("sink")).containsExactly(insert(1));
    }

    @Test
    void upsertSinkOmitsUpdateBeforeAndFeedsNextJob() {
        kit.executeScript(
                WORDS
                        + """
                        CREATE TABLE counts (word STRING PRIMARY KEY NOT ENFORCED, n BIGINT)
                        WITH ('connector' = 'upsert-kafka', 'key.format' = 'json', 'value.format' = 'json');
                        CREATE TABLE total (n BIGINT) WITH ('connector' = 'print');
                        INSERT INTO total SELECT SUM(n) FROM counts;
                        INSERT INTO counts SELECT word, COUNT(*) FROM words GROUP BY word;
                        """);

        kit.table("words").add(insert("a"), insert("a"), insert("b"));

        assertThat(kit.output("counts"))
                .containsExactly(insert("a", 1), updateAfter("a", 2), insert("b", 1));
        assertThat(kit.output("total")).rows().containsExactlyInAnyOrder(rowOf(3));
    }

    @Test
    void debeziumUpdateIsReadAsDeleteAndInsert() {
        kit.executeScript(
                WORDS
                        + """
                        CREATE TABLE counts (n BIGINT) WITH ('connector' = 'kafka', 'format' = 'debezium-json');
                        INSERT INTO counts SELECT COUNT(*) FROM words GROUP BY word;
                        """);
        TableOutput reader = kit.observe("SELECT * FROM counts");

        kit.table("words").add(insert("a"), insert("a"));

        assertThat(kit.output("counts"))
                .containsExactly(insert(1), updateBefore(1), updateAfter(2));
        assertThat(reader).containsExactly(insert(1), delete(1), insert(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc", "elasticsearch-7", "in-house"})
    void lookupReadsRowsCurrentAtLookupTime(String connector) {
        kit.executeScript(
                """
                CREATE TABLE src (id INT, seen AS PROCTIME()) WITH ('connector' = 'datagen');
                CREATE TABLE names (id INT PRIMARY KEY NOT ENFORCED, name STRING) WITH ('connector' = '%s');
                """
                        .formatted(connector));
        kit.table("names").add(insert(1, "ann"));
        TableOutput joined =
                kit.observe(
                        "SELECT name FROM src LEFT JOIN names FOR SYSTEM_TIME AS OF seen ON src.id = names.id");

        kit.table("src").add(insert(1), insert(2));
        kit.table("names").add(insert(2, "bob"));
        kit.table("src").add(insert(2));

        assertThat(joined).containsExactly(insert("ann"), insert((Object) null), insert("bob"));
    }
}

package dev.tabletestkit.proofs.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.Message;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Stand-ins produce the same messages and rows as Kafka, PostgreSQL and Paimon. */
class SameRowsTest {
    private static final String JSON = "'format' = 'json'";
    private static final String UPSERT_JSON = "'key.format' = 'json', 'value.format' = 'json'";
    private static final String DEBEZIUM = "'format' = 'debezium-json'";
    private static final String KEYED = "id INT PRIMARY KEY NOT ENFORCED, v INT";
    private static final String PARTS = "id INT PRIMARY KEY NOT ENFORCED, name STRING, stock INT";
    private static final String[] SALES = {
        "{\"id\":1,\"v\":10}", "{\"id\":2,\"v\":5}", "{\"id\":1,\"v\":20}"
    };
    private static final String[] CHANGES = {
        "{\"op\":\"c\",\"after\":{\"id\":1,\"v\":30}}",
        "{\"op\":\"c\",\"after\":{\"id\":2,\"v\":40}}",
        "{\"op\":\"c\",\"after\":{\"id\":3,\"v\":50}}",
        "{\"op\":\"u\",\"before\":{\"id\":1,\"v\":30},\"after\":{\"id\":1,\"v\":5}}",
        "{\"op\":\"u\",\"before\":{\"id\":2,\"v\":40},\"after\":{\"id\":2,\"v\":41}}",
        "{\"op\":\"d\",\"before\":{\"id\":3,\"v\":50}}"
    };
    private static final String[] DELIVERIES = {
        "{\"id\":1,\"name\":\"bolt\"}", "{\"id\":1,\"stock\":7}", "{\"id\":2,\"stock\":1}"
    };

    @TempDir Path directory;

    private static ConnectorPipeline createSalesPipeline(String name) {
        return new ConnectorPipeline(name)
                .withKafkaTable("sales", "id INT NOT NULL, v INT", JSON)
                .withInput("sales", SALES);
    }

    private static ConnectorPipeline createCdcPipeline(String name) {
        return new ConnectorPipeline(name)
                .withKafkaTable("cdc", KEYED, DEBEZIUM)
                .withInput("cdc", CHANGES);
    }

    private static ConnectorPipeline createDeliveryPipeline(String engine) {
        return new ConnectorPipeline("Paimon's " + engine)
                .withKafkaTable("deliveries", "id INT NOT NULL, name STRING, stock INT", JSON)
                .withInput("deliveries", DELIVERIES)
                .withPaimonTable("parts", PARTS, "'merge-engine' = '" + engine + "'")
                .withInserts("INSERT INTO parts SELECT * FROM deliveries")
                .withQueries("SELECT * FROM parts");
    }

    static Stream<ConnectorPipeline> sound() {
        Instant time = Instant.parse("2026-03-01T10:00:05.123Z");
        String typedColumns = "s STRING, d DECIMAL(10, 2), ts TIMESTAMP(3), tags ARRAY<STRING>";
        String metadataColumns =
                "id INT, v INT, hs MAP<STRING, BYTES> METADATA FROM 'headers', ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'";
        return Stream.of(
                new ConnectorPipeline("JSON through CSV and Avro")
                        .withKafkaTable("a", typedColumns, JSON)
                        .withKafkaTable("b", typedColumns, "'format' = 'csv'")
                        .withKafkaTable("c", typedColumns, "'format' = 'avro'")
                        .withKafkaTable("d", typedColumns, JSON)
                        .withInput(
                                "a",
                                "{\"s\":\"李, \\\"雷\\\"\",\"d\":19.9,\"ts\":\"2026-03-01 10:00:05.1\",\"tags\":[\"x\",\"y\"]}",
                                "{\"d\":1,\"ts\":\"2026-03-01 10:00:05\",\"tags\":[\"z\"]}")
                        .withInserts(
                                "INSERT INTO b SELECT * FROM a",
                                "INSERT INTO c SELECT * FROM b",
                                "INSERT INTO d SELECT * FROM c")
                        .withOutputs("b", "c", "d"),
                new ConnectorPipeline("Avro's bytes")
                        .withKafkaTable("a", "n INT NOT NULL", "'format' = 'avro'")
                        .withKafkaTable("b", "n INT", JSON)
                        .withInput("a", Message.of(new byte[] {(byte) 0xC8, 1}))
                        .withInserts("INSERT INTO b SELECT * FROM a")
                        .withOutputs("b"),
                new ConnectorPipeline("Protobuf in and out")
                        .withKafkaTable(
                                "a",
                                "`seconds` BIGINT, nanos INT",
                                "'format' = 'protobuf', 'protobuf.message-class-name' = 'com.google.protobuf.Duration'")
                        .withKafkaTable(
                                "b",
                                "name STRING, root STRING",
                                "'format' = 'protobuf', 'protobuf.message-class-name' = 'com.google.protobuf.Mixin'")
                        .withInput(
                                "a",
                                Message.of(
                                        com.google.protobuf.Duration.newBuilder()
                                                .setSeconds(90)
                                                .build()
                                                .toByteArray()))
                        .withInserts(
                                "INSERT INTO b SELECT CAST(`seconds` AS STRING), CAST(nanos AS STRING) FROM a")
                        .withOutputs("b"),
                new ConnectorPipeline("raw keys and values")
                        .withKafkaTable(
                                "a",
                                "k STRING, v INT",
                                "'key.format' = 'raw', 'key.fields' = 'k', 'value.format' = 'raw', 'value.fields-include' = 'EXCEPT_KEY'")
                        .withKafkaTable("b", "line STRING", "'format' = 'raw'")
                        .withInput(
                                "a",
                                Message.of(new byte[] {0, 0, 1, 0}).withKey("one"),
                                Message.of(new byte[] {0, 0, 0, 2}))
                        .withInserts(
                                "INSERT INTO b SELECT COALESCE(k, '-') || CAST(v AS STRING) FROM a")
                        .withOutputs("b"),
                new ConnectorPipeline("headers and record times")
                        .withKafkaTable("a", metadataColumns, JSON)
                        .withKafkaTable("b", metadataColumns, JSON)
                        .withInput(
                                "a",
                                Message.of(SALES[0]).withHeader("trace", "t-1").withTimestamp(time),
                                Message.of(SALES[1]).withTimestamp(time.plusSeconds(1)))
                        .withInserts(
                                "INSERT INTO b SELECT id, CARDINALITY(hs), hs, ts + INTERVAL '1' HOUR FROM a")
                        .withOutputs("b")
                        .withTimestamps(),
                createSalesPipeline("key fields with a prefix")
                        .withKafkaTable(
                                "b",
                                "k_id INT, v INT",
                                "'key.format' = 'json', 'key.fields' = 'k_id', 'key.fields-prefix' = 'k_', 'value.format' = 'json', 'value.fields-include' = 'EXCEPT_KEY'")
                        .withKafkaTable("c", "id INT, v INT", "'format' = 'csv'")
                        .withInserts(
                                "INSERT INTO b SELECT * FROM sales",
                                "INSERT INTO c SELECT * FROM b")
                        .withOutputs("b", "c"),
                new ConnectorPipeline("what JSON takes as it is")
                        .withKafkaTable(
                                "a", "ts TIMESTAMP(3), code VARCHAR(3), s STRING NOT NULL", JSON)
                        .withKafkaTable("b", "ts STRING, code STRING, s STRING", JSON)
                        .withInput(
                                "a",
                                "{\"ts\":\"2026-03-01 10:00:05.123456\",\"code\":\"abcdef\",\"s\":\"x\"}",
                                "{\"code\":\"a\"}")
                        .withInserts(
                                "INSERT INTO b SELECT DATE_FORMAT(ts, 'ss.SSSSSS'), code, s FROM a")
                        .withOutputs("b"),
                new ConnectorPipeline("ignored parse errors")
                        .withKafkaTable(
                                "a",
                                "id INT, v INT",
                                JSON + ", 'json.ignore-parse-errors' = 'true'")
                        .withKafkaTable("b", "id INT, v INT", JSON)
                        .withInput("a", "no json", "{\"id\":1,\"v\":\"x\"}", SALES[0])
                        .withInserts("INSERT INTO b SELECT * FROM a")
                        .withOutputs("b"),
                new ConnectorPipeline("Debezium's source time")
                        .withKafkaTable(
                                "a",
                                "id INT, ts TIMESTAMP(3) METADATA FROM 'value.source.timestamp' VIRTUAL",
                                "'value.format' = 'debezium-json'")
                        .withKafkaTable("b", "id INT, ts TIMESTAMP(3)", DEBEZIUM)
                        .withInput(
                                "a",
                                "{\"op\":\"c\",\"after\":{\"id\":1},\"source\":{\"ts_ms\":1772359205123}}")
                        .withInserts("INSERT INTO b SELECT * FROM a")
                        .withOutputs("b"),
                createSalesPipeline("an aggregate as Debezium")
                        .withKafkaTable("b", "id INT, v INT", DEBEZIUM)
                        .withKafkaTable("c", "total INT", DEBEZIUM)
                        .withInserts(
                                "INSERT INTO b SELECT id, SUM(v) FROM sales GROUP BY id",
                                "INSERT INTO c SELECT SUM(v) FROM b")
                        .withOutputs("b", "c"),
                createCdcPipeline("a filtered update as a tombstone")
                        .withUpsertKafkaTable("b", KEYED, UPSERT_JSON)
                        .withInserts("INSERT INTO b SELECT * FROM cdc WHERE v > 20")
                        .withOutputs("b"),
                new ConnectorPipeline("tombstones in")
                        .withUpsertKafkaTable(
                                "a", KEYED, UPSERT_JSON + ", 'value.fields-include' = 'EXCEPT_KEY'")
                        .withKafkaTable("b", "total INT", DEBEZIUM)
                        .withInput(
                                "a",
                                Message.of("{\"v\":1}").withKey("{\"id\":1}"),
                                Message.of("{\"v\":2}").withKey("{\"id\":2}"),
                                Message.of("{\"v\":5}").withKey("{\"id\":1}"),
                                Message.tombstone("{\"id\":2}"),
                                Message.tombstone("{\"id\":9}"))
                        .withInserts("INSERT INTO b SELECT SUM(v) FROM a")
                        .withOutputs("b"),
                createCdcPipeline("two tables on one topic")
                        .withUpsertKafkaTable("b_upserts", KEYED, UPSERT_JSON)
                        .withKafkaTable("b_log", "v BIGINT", JSON)
                        .withKafkaTable("c", "v BIGINT", "'format' = 'csv'")
                        .withInserts(
                                "INSERT INTO b_upserts SELECT * FROM cdc",
                                "INSERT INTO c SELECT * FROM b_log")
                        .withOutputs("b_upserts", "c"),
                createSalesPipeline("a keyed JDBC table")
                        .withJdbcTable("totals", KEYED)
                        .withKafkaTable("b", "n BIGINT, total INT", DEBEZIUM)
                        .withInserts(
                                "INSERT INTO totals SELECT * FROM sales WHERE id = 1",
                                "INSERT INTO b SELECT COUNT(*), SUM(v) FROM totals")
                        .withOutputs("b")
                        .withQueries("SELECT COUNT(*), SUM(v) FROM totals"),
                createSalesPipeline("a JDBC table with no key")
                        .withJdbcTable("lines", "id INT, v INT")
                        .withInserts(
                                "INSERT INTO lines SELECT * FROM sales",
                                "INSERT INTO lines SELECT * FROM sales")
                        .withQueries("SELECT * FROM lines WHERE v > 5"),
                createCdcPipeline("changes into JDBC")
                        .withJdbcTable("big", KEYED)
                        .withInserts("INSERT INTO big SELECT * FROM cdc WHERE v > 20")
                        .withQueries("SELECT * FROM big"),
                createSalesPipeline("a JDBC lookup")
                        .withJdbcTable("names", "id INT PRIMARY KEY NOT ENFORCED, name STRING")
                        .withKafkaTable("b", "name STRING, v INT", JSON)
                        .withInserts(
                                "INSERT INTO names VALUES (1, 'old'), (3, 'nut')",
                                "INSERT INTO names VALUES (1, 'bolt')",
                                "INSERT INTO b SELECT name, v FROM (SELECT *, PROCTIME() AS seen FROM sales) s LEFT JOIN names FOR SYSTEM_TIME AS OF s.seen ON s.id = names.id")
                        .withOutputs("b"),
                createCdcPipeline("a filtered update into Paimon")
                        .withPaimonTable("a", KEYED, "")
                        .withInserts("INSERT INTO a SELECT * FROM cdc WHERE v > 20")
                        .withQueries("SELECT * FROM a"),
                createSalesPipeline("Paimon keeps the last row")
                        .withPaimonTable("a", KEYED, "")
                        .withInserts("INSERT INTO a SELECT * FROM sales")
                        .withQueries("SELECT * FROM a", "SELECT COUNT(*), SUM(v) FROM a"),
                createCdcPipeline("Paimon ignores deletes")
                        .withPaimonTable("a", KEYED, "'ignore-delete' = 'true'")
                        .withInserts("INSERT INTO a SELECT * FROM cdc")
                        .withQueries("SELECT * FROM a"),
                createDeliveryPipeline("partial-update"),
                createDeliveryPipeline("first-row"));
    }

    @ParameterizedTest
    @MethodSource("sound")
    void standInResultsMatchRealServers(ConnectorPipeline pipeline) throws Exception {
        ConnectorPipeline.Outcome expected = pipeline.runOnServers(directory);

        assertThat(expected.failure()).isEmpty();
        assertThat(expected.results())
                .isNotEmpty()
                .allSatisfy((name, result) -> assertThat(result).isNotEmpty());
        assertThat(pipeline.runOnStandIns()).isEqualTo(expected);
    }

    static Stream<Arguments> broken() {
        return Stream.of(
                Arguments.of(
                        createSalesPipeline("a NULL map key")
                                .withKafkaTable("b", "m MAP<STRING, INT>", JSON)
                                .withInserts(
                                        "INSERT INTO b SELECT MAP[CASE WHEN id = 1 THEN 'a' END, v] FROM sales"),
                        "null key"),
                Arguments.of(
                        new ConnectorPipeline("text for a number")
                                .withKafkaTable("a", "n INT", JSON)
                                .withKafkaTable("b", "n INT", JSON)
                                .withInput("a", "{\"n\":\"x\"}")
                                .withInserts("INSERT INTO b SELECT * FROM a"),
                        "{\"n\":\"x\"}"),
                Arguments.of(
                        new ConnectorPipeline("CSV cannot read the NULL that it wrote")
                                .withKafkaTable("a", "id INT, d DECIMAL(5, 2)", JSON)
                                .withKafkaTable("b", "id INT, d DECIMAL(5, 2)", "'format' = 'csv'")
                                .withKafkaTable("c", "id INT, d DECIMAL(5, 2)", JSON)
                                .withInput("a", "{\"id\":1}")
                                .withInserts(
                                        "INSERT INTO b SELECT * FROM a",
                                        "INSERT INTO c SELECT * FROM b"),
                        "field: d"),
                Arguments.of(
                        new ConnectorPipeline("SOURCE_WATERMARK")
                                .withKafkaTable(
                                        "a",
                                        "ts TIMESTAMP(3), WATERMARK FOR ts AS SOURCE_WATERMARK()",
                                        JSON)
                                .withKafkaTable("b", "n BIGINT", JSON)
                                .withInput("a", "{\"ts\":\"2026-03-01 10:00:00\"}")
                                .withInserts(
                                        "INSERT INTO b SELECT COUNT(*) FROM a GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE)"),
                        "SOURCE_WATERMARK"),
                Arguments.of(
                        createCdcPipeline("Paimon behind the materializer")
                                .withPaimonTable("a", KEYED, "")
                                .withInserts("INSERT INTO a SELECT v, id FROM cdc"),
                        "upsert-materialize"),
                Arguments.of(
                        createCdcPipeline("a delete in a partial update")
                                .withPaimonTable("a", KEYED, "'merge-engine' = 'partial-update'")
                                .withInserts("INSERT INTO a SELECT * FROM cdc"),
                        "aimon"));
    }

    @ParameterizedTest
    @MethodSource("broken")
    void standInsAndRealServersFailWithSameReason(ConnectorPipeline pipeline, String reason)
            throws Exception {
        assertThat(pipeline.runOnServers(directory).failure()).contains(reason);
        assertThat(pipeline.runOnStandIns().failure()).contains(reason);
    }
}

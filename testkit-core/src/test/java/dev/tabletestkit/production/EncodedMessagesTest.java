package dev.tabletestkit.production;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.FixtureTable;
import org.junit.jupiter.api.Test;

class EncodedMessagesTest extends ProductionTestBase {

    @Test
    void jsonIsDecodedWithTableOptions() {
        FixtureTable table =
                createKafkaTable(
                        "ts TIMESTAMP(0), tags ARRAY<STRING>, pos BIGINT METADATA FROM 'offset' VIRTUAL",
                        "'value.format' = 'json', 'value.json.timestamp-format.standard' = 'ISO-8601'");

        table.addEncoded("{\"ts\": \"2026-03-01T10:00:00\", \"tags\": [\"李雷\"], \"other\": 1}");

        assertThat(query("SELECT ts, tags[1], pos FROM t"))
                .changelog()
                .containsExactly(insert("2026-03-01 10:00:00", "李雷", null));
    }

    @Test
    void csvIsDecodedWithItsDelimiter() {
        FixtureTable table =
                createKafkaTable(
                        "n INT, s STRING", "'format' = 'csv', 'csv.field-delimiter' = ';'");

        table.addEncoded("1;a,b", "2;c");

        assertThat(table.asTable()).changelog().containsExactly(insert(1, "a,b"), insert(2, "c"));
    }

    @Test
    void debeziumMessagesDecodeToAllRowKinds() {
        FixtureTable table = createKafkaTable("n INT", "'format' = 'debezium-json'");

        table.addEncoded(
                "{\"op\": \"c\", \"after\": {\"n\": 1}}",
                "{\"op\": \"u\", \"before\": {\"n\": 1}, \"after\": {\"n\": 2}}",
                "{\"op\": \"d\", \"before\": {\"n\": 2}}");

        assertThat(table.asTable())
                .changelog()
                .containsExactly(insert(1), updateBefore(1), updateAfter(2), delete(2));
    }

    @Test
    void formatMetadataIsDecoded() {
        FixtureTable table =
                createKafkaTable(
                        "n INT, origin STRING METADATA FROM 'value.source.table' VIRTUAL",
                        "'value.format' = 'debezium-json'");

        table.addEncoded(
                "{\"op\": \"c\", \"after\": {\"n\": 1}, \"source\": {\"table\": \"orders\"}}");

        assertThat(table.asTable()).changelog().containsExactly(insert(1, "orders"));
    }

    @Test
    void invalidMessageFailsCallAndAddsNoRows() {
        FixtureTable table = createKafkaTable("n INT", "'format' = 'json'");

        assertThatThrownBy(() -> table.addEncoded("{\"n\": 1}", "{\"n\": \"two\"}"))
                .hasMessageContaining("Table `t`, message 2")
                .hasStackTraceContaining("two");
        assertThat(table.asTable()).changelog().isEmpty();
    }

    @Test
    void ignoreParseErrorsSkipsInvalidMessages() {
        FixtureTable table =
                createKafkaTable("n INT", "'format' = 'json', 'json.ignore-parse-errors' = 'true'");

        table.addEncoded("not json", "{\"n\": 1}");

        assertThat(table.asTable()).changelog().containsExactly(insert(1));
    }

    @Test
    void missingFormatErrorNamesJar() {
        FixtureTable table = createKafkaTable("n INT", "'format' = 'avro'");

        assertThatThrownBy(() -> table.addEncoded("x")).hasMessageContaining("flink-avro");
    }

    @Test
    void addEncodedFailsForTableWithoutFormat() {
        assertThatThrownBy(() -> kit.createTable("plain", "n INT").addEncoded("1"))
                .hasMessageContainingAll("plain", "format");
    }

    private FixtureTable createKafkaTable(String columns, String options) {
        kit.executeScript(
                "CREATE TABLE t (%s) WITH ('connector' = 'kafka', %s)".formatted(columns, options));
        return kit.table("t");
    }
}

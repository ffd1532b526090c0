package dev.tabletestkit.production;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.Message;
import dev.tabletestkit.TableOutput;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class MessagesTest extends ProductionTestBase {
    private static final String JSON = "'connector' = 'kafka', 'format' = 'json'";
    private static final String UPSERTS =
            "'connector' = 'upsert-kafka', 'key.format' = 'json', 'value.format' = 'json', 'value.fields-include' = 'EXCEPT_KEY'";
    private static final Instant TIME = Instant.parse("2026-03-01T10:00:05Z");

    private void createTable(String name, String columns, String options) {
        kit.executeScript("CREATE TABLE %s (%s) WITH (%s)".formatted(name, columns, options));
    }

    @Test
    void keysAndTombstonesRoundTrip() {
        createTable("a", "id INT PRIMARY KEY NOT ENFORCED, v INT", UPSERTS);
        createTable("b", "id INT PRIMARY KEY NOT ENFORCED, v INT", UPSERTS);
        kit.executeScript("INSERT INTO b SELECT id, v * 2 FROM a");

        kit.table("a")
                .addMessages(
                        Message.of("{\"v\":1}").withKey("{\"id\":7}"),
                        Message.tombstone("{\"id\":7}"));

        assertThat(kit.output("b").messages())
                .extracting(Message::keyText, Message::valueText)
                .containsExactly(tuple("{\"id\":7}", "{\"v\":2}"), tuple("{\"id\":7}", null));
    }

    @Test
    void headersAndTimestampsRoundTrip() {
        String columns =
                "n INT, hs MAP<STRING, BYTES> METADATA FROM 'headers', ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'";
        createTable("a", columns, JSON);
        createTable("b", columns, JSON);
        kit.executeScript("INSERT INTO b SELECT * FROM a");
        Message timestamped =
                Message.of("{\"n\":1}").withHeader("trace", "t-1").withTimestamp(TIME);

        kit.table("a").addMessages(timestamped, Message.of("{\"n\":2}"));
        kit.advanceClock(Duration.ofSeconds(3));
        kit.table("a").addMessages(Message.of("{\"n\":3}"));

        List<Message> sent = kit.output("b").messages();
        assertThat(sent.get(0))
                .isEqualTo(timestamped)
                .isNotEqualTo(timestamped.withHeader("trace", "t-2"));
        assertThat(Duration.between(sent.get(1).timestamp(), sent.get(2).timestamp()))
                .hasSeconds(3);
    }

    @Test
    void decodedValuesAreNotValidatedAgainstSchema() {
        createTable(
                "t", "ts TIMESTAMP(3), code VARCHAR(3), s STRING NOT NULL, n INT NOT NULL", JSON);

        kit.table("t").addEncoded("{\"ts\":\"2026-03-01 10:00:05.123456\",\"code\":\"abcdef\"}");

        assertThat(query("SELECT DATE_FORMAT(ts, 'ss.SSS'), CHAR_LENGTH(code) FROM t"))
                .rows()
                .containsExactlyInAnyOrder(rowOf("05.123", 6));
        createTable("copied", "s STRING, n INT", JSON);
        kit.executeScript("INSERT INTO copied SELECT s, n FROM t");
        // Flink's generated code emits these for NULL in a NOT NULL column, as in production.
        assertThat(kit.output("copied")).containsExactly(insert("", -1));
    }

    @Test
    void debeziumSourceTimeIsCastToTimestamp() {
        createTable(
                "t",
                "id INT, ts TIMESTAMP(3) METADATA FROM 'value.source.timestamp' VIRTUAL",
                "'connector' = 'kafka', 'format' = 'debezium-json'");

        kit.table("t")
                .addEncoded(
                        "{\"op\":\"c\",\"after\":{\"id\":1},\"source\":{\"ts_ms\":"
                                + TIME.toEpochMilli()
                                + "}}");

        assertThat(query("SELECT ts FROM t"))
                .rows()
                .containsExactlyInAnyOrder(rowOf("2026-03-01 10:00:05"));
    }

    @Test
    void decodeErrorNamesMessageFieldAndReason() {
        createTable("t", "id INT, amount INT", JSON);

        assertThatThrownBy(() -> kit.table("t").addEncoded("{\"id\":1}", "{\"amount\":\"ten\"}"))
                .hasMessageContainingAll(
                        "message 2", "{\"amount\":\"ten\"}", "field: amount", "\"ten\"");
        assertThat(query("SELECT * FROM t")).rows().isEmpty();
    }

    @Test
    void textIsRejectedForBinaryFormat() {
        createTable("t", "n INT", "'connector' = 'kafka', 'format' = 'raw'");

        assertThatThrownBy(() -> kit.table("t").addEncoded("1000"))
                .hasMessageContainingAll("binary", "addMessages");
        assertThatThrownBy(() -> kit.table("t").addEncoded((String) null))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("tombstone");
        kit.table("t").addMessages(Message.of(new byte[] {0, 0, 1, 0}));
        assertThat(query("SELECT * FROM t")).rows().containsExactlyInAnyOrder(rowOf(256));
    }

    @Test
    void encodingFailureFailsTheStep() {
        FixtureTable keys = kit.createTable("keys", "k STRING");
        createTable("t", "m MAP<STRING, INT>", JSON);
        kit.executeScript("INSERT INTO t SELECT MAP[k, 1] FROM keys");
        keys.add(insert("a"));

        assertThatThrownBy(() -> keys.add(insert((Object) null)))
                .isInstanceOf(JobFailedException.class)
                .hasMessageContaining("null key");
    }

    @Test
    void schemaRegistryIsNeverCalled() {
        createTable(
                "t",
                "n INT",
                "'connector' = 'kafka', 'format' = 'avro-confluent', 'avro-confluent.url' = 'http://registry.invalid'");
        kit.executeScript("INSERT INTO t VALUES (1)");

        assertThat(kit.output("t")).containsExactly(insert(1));
        assertThatThrownBy(() -> kit.output("t").messages())
                .hasMessageContaining("schema registry");
        assertThatThrownBy(() -> kit.table("t").addMessages(Message.of(new byte[5])))
                .hasMessageContaining("schema registry");
    }

    @Test
    void separateJobsChainThroughATopic() {
        String topic = JSON + ", 'topic' = 'clean', 'properties.bootstrap.servers' = '${kafka}'";
        FixtureTable raw = kit.createTable("raw_rows", "id INT, name STRING");
        createTable("written", "id INT, name STRING", topic);
        createTable("read_back", "name STRING, missing INT", topic);
        createTable("elsewhere", "name STRING", topic.replace("${kafka}", "other:9092"));
        kit.table("elsewhere");
        kit.executeScript("INSERT INTO written SELECT * FROM raw_rows");
        TableOutput names = kit.observe("SELECT * FROM read_back");

        raw.add(insert(1, "a"));
        kit.table("written").add(insert(2, "b"));

        assertThat(names).containsExactly(insert("a", null), insert("b", null));
        assertThat(query("SELECT * FROM read_back")).matchesClusterResult(2).survivesRestart();
        assertThat(query("SELECT * FROM elsewhere")).rows().isEmpty();
    }

    @Test
    void messageCopiesByteArrays() {
        byte[] bytes = {1};
        Message message = Message.of(bytes).withKey(bytes).withHeader("h", bytes);

        bytes[0] = 2;
        message.value()[0] = 3;

        assertThat(message)
                .isEqualTo(
                        Message.of(new byte[] {1})
                                .withKey(new byte[] {1})
                                .withHeader("h", new byte[] {1}))
                .hasToString("x'01', key x'01', header h=x'01'");
    }
}

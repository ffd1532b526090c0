package dev.tabletestkit.examples.pipelines;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tabletestkit.Message;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.FlinkTableTest;
import org.junit.jupiter.api.Test;

@FlinkTableTest
class LabelsTest {
    private static final String TOPIC =
            """
            WITH ('connector' = 'upsert-kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '${kafka.servers}',
                  'key.format' = 'raw', 'value.format' = 'json', 'value.fields-include' = 'EXCEPT_KEY')
            """;

    @Test
    void aTombstoneTravelsThroughTheJob(TableKit kit) {
        kit.executeScript(
                "CREATE TABLE prices (item STRING PRIMARY KEY NOT ENFORCED, cents INT) "
                        + TOPIC.formatted("prices"));
        kit.executeScript(
                "CREATE TABLE labels (item STRING PRIMARY KEY NOT ENFORCED, label STRING) "
                        + TOPIC.formatted("labels"));
        kit.executeScript(
                "INSERT INTO labels SELECT item, CAST(CAST(cents / 100.0 AS DECIMAL(6, 2)) AS STRING) || ' EUR' FROM prices");

        kit.table("prices")
                .addMessages(
                        Message.of("{\"cents\": 250}").withKey("tea"), Message.tombstone("tea"));

        assertThat(kit.output("labels").messages())
                .extracting(Message::keyText, Message::valueText)
                .containsExactly(tuple("tea", "{\"label\":\"2.50 EUR\"}"), tuple("tea", null));
    }
}

package dev.tabletestkit.proofs.parallel;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.Message;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.proofs.EmbeddedKafkaBroker;
import dev.tabletestkit.proofs.RealCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A job on a real cluster and broker that fails between checkpoints writes the same messages as
 * with crash().
 */
@org.junit.jupiter.api.Timeout(120)
class FailoverTest {
    private static final AtomicBoolean SHOULD_FAIL = new AtomicBoolean();
    private static final String POISON_MESSAGE = "{\"k\":\"fatal\",\"n\":0}";

    /** Filters out the poison row, and throws the first time that it reads it. */
    public static class FailOnceFilter extends ScalarFunction {
        public boolean eval(String key) {
            if (key.equals("fatal") && SHOULD_FAIL.getAndSet(false)) {
                throw new IllegalStateException("The planned failure.");
            }
            return !key.equals("fatal");
        }
    }

    private static List<Message> createMessages(String key, int... numbers) {
        return IntStream.of(numbers)
                .mapToObj(n -> Message.of("{\"k\":\"%s\",\"n\":%d}".formatted(key, n)))
                .toList();
    }

    private static List<String> getValueTexts(List<Message> messages) {
        return messages.stream().map(Message::valueText).toList();
    }

    @ParameterizedTest
    @CsvSource({
        "at-least-once, true",
        "at-least-once, false",
        "exactly-once, true",
        "exactly-once, false"
    })
    void realFailoverOutputMatchesSimulatedCrash(
            String guarantee, boolean checkpoint, @TempDir Path savepoints) throws Exception {
        String topic = "failover-" + guarantee + "-" + checkpoint;
        String kafka =
                "'properties.bootstrap.servers' = '"
                        + EmbeddedKafkaBroker.getBootstrapServers()
                        + "'";
        List<String> statements =
                List.of(
                        "CREATE TEMPORARY FUNCTION survives AS '"
                                + FailOnceFilter.class.getName()
                                + "'",
                        "CREATE TABLE src (k STRING NOT NULL, n INT) WITH ('connector' = 'kafka', 'topic' = '%s-in', %s, 'scan.startup.mode' = 'earliest-offset', 'format' = 'json')"
                                .formatted(topic, kafka),
                        "CREATE TABLE totals (k STRING PRIMARY KEY NOT ENFORCED, total INT) WITH ('connector' = 'upsert-kafka', 'topic' = '%1$s', %2$s, 'key.format' = 'raw', 'value.format' = 'json', 'sink.delivery-guarantee' = '%3$s', 'sink.transactional-id-prefix' = '%1$s')"
                                .formatted(topic, kafka, guarantee));
        String insert = "INSERT INTO totals SELECT k, SUM(n) FROM src WHERE survives(k) GROUP BY k";

        List<String> simulated;
        try (TableKit kit = TableKit.create()) {
            kit.executeScript(String.join(";", statements) + ";" + insert);
            kit.table("src").addMessages(createMessages("a", 1, 2).toArray(Message[]::new));
            if (checkpoint) {
                kit.checkpoint();
            }
            kit.table("src").addMessages(createMessages("a", 4, 8).toArray(Message[]::new));
            kit.crash();
            kit.table("src").addMessages(createMessages("b", 16).toArray(Message[]::new));
            simulated = getValueTexts(kit.output("totals").messages());
        }

        EmbeddedKafkaBroker.createTopics(List.of(topic, topic + "-in"));
        // The interval only enables checkpointing. The pause prevents periodic checkpoints.
        StreamTableEnvironment env =
                RealCluster.createEnvironment(
                        Map.of(
                                "execution.checkpointing.interval",
                                "3650 d",
                                "execution.checkpointing.min-pause",
                                "365 d",
                                "restart-strategy.type",
                                "fixed-delay",
                                "restart-strategy.fixed-delay.delay",
                                "0 s"));
        statements.forEach(env::executeSql);
        JobClient job = env.executeSql(insert).getJobClient().orElseThrow();
        EmbeddedKafkaBroker.send(topic + "-in", createMessages("a", 1, 2));
        EmbeddedKafkaBroker.awaitMessages(topic, 2);
        if (checkpoint) {
            RealCluster.getCluster().triggerCheckpoint(job.getJobID()).get();
            EmbeddedKafkaBroker.awaitCommitted(topic, 2);
        }
        EmbeddedKafkaBroker.send(topic + "-in", createMessages("a", 4, 8));
        EmbeddedKafkaBroker.awaitMessages(topic, 4);
        SHOULD_FAIL.set(true);
        EmbeddedKafkaBroker.send(
                topic + "-in", List.of(Message.of(POISON_MESSAGE), createMessages("b", 16).get(0)));
        EmbeddedKafkaBroker.awaitMessages(topic, checkpoint ? 7 : 9);
        job.stopWithSavepoint(false, savepoints.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();

        assertThat(SHOULD_FAIL).isFalse();
        assertThat(getValueTexts(EmbeddedKafkaBroker.awaitCommitted(topic, 5)))
                .isEqualTo(simulated);
    }
}

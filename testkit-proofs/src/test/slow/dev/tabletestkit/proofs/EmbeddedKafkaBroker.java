package dev.tabletestkit.proofs;

import dev.tabletestkit.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;

/** An in-process Kafka broker shared by all tests of this module. */
public final class EmbeddedKafkaBroker {
    private static KafkaClusterTestKit cluster;

    private EmbeddedKafkaBroker() {}

    public static synchronized String getBootstrapServers() {
        if (cluster == null) {
            try {
                cluster =
                        new KafkaClusterTestKit.Builder(
                                        new TestKitNodes.Builder()
                                                .setCombined(true)
                                                .setNumBrokerNodes(1)
                                                .setNumControllerNodes(1)
                                                .build())
                                .setConfigProp("offsets.topic.replication.factor", "1")
                                .setConfigProp("offsets.topic.num.partitions", "1")
                                .setConfigProp("transaction.state.log.replication.factor", "1")
                                .setConfigProp("transaction.state.log.num.partitions", "1")
                                .setConfigProp("transaction.state.log.min.isr", "1")
                                .setConfigProp("transaction.max.timeout.ms", "3600000")
                                .setConfigProp("log.retention.ms", "-1")
                                .setConfigProp(
                                        "log.message.timestamp.after.max.ms",
                                        Long.toString(Long.MAX_VALUE))
                                .build();
                cluster.format();
                cluster.startup();
                cluster.waitForReadyBrokers();
            } catch (Exception e) {
                throw new IllegalStateException("The broker did not start.", e);
            }
        }
        return cluster.bootstrapServers();
    }

    public static void createTopics(Collection<String> topics) throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", getBootstrapServers()))) {
            admin.createTopics(
                            topics.stream()
                                    .map(topic -> new NewTopic(topic, 1, (short) 1))
                                    .toList())
                    .all()
                    .get();
            // A consumer waits for the partition leader, whereas Flink's source does not.
            topics.forEach(EmbeddedKafkaBroker::readCommitted);
        }
    }

    public static void send(String topic, List<Message> messages) throws Exception {
        try (KafkaProducer<byte[], byte[]> producer =
                new KafkaProducer<>(
                        Map.of("bootstrap.servers", getBootstrapServers()),
                        new ByteArraySerializer(),
                        new ByteArraySerializer())) {
            for (Message message : messages) {
                ProducerRecord<byte[], byte[]> record =
                        new ProducerRecord<>(
                                topic,
                                0,
                                message.timestamp() == null
                                        ? null
                                        : message.timestamp().toEpochMilli(),
                                message.key(),
                                message.value());
                message.headers().forEach(record.headers()::add);
                producer.send(record).get();
            }
        }
    }

    /** Returns all committed messages. */
    public static List<Message> readCommitted(String topic) {
        return readMessages(topic, "read_committed", 0);
    }

    /** Waits for at least {@code count} messages, committed or not, and returns all of them. */
    public static List<Message> awaitMessages(String topic, int count) {
        return readMessages(topic, "read_uncommitted", count);
    }

    public static List<Message> awaitCommitted(String topic, int count) {
        return readMessages(topic, "read_committed", count);
    }

    private static List<Message> readMessages(String topic, String isolation, int minCount) {
        TopicPartition partition = new TopicPartition(topic, 0);
        List<Message> messages = new ArrayList<>();
        try (KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(
                        Map.of(
                                "bootstrap.servers",
                                getBootstrapServers(),
                                "isolation.level",
                                isolation,
                                "fetch.max.wait.ms",
                                "10"),
                        new ByteArrayDeserializer(),
                        new ByteArrayDeserializer())) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            long endOffset = consumer.endOffsets(List.of(partition)).get(partition);
            while (consumer.position(partition) < endOffset || messages.size() < minCount) {
                consumer.poll(Duration.ofMillis(50))
                        .forEach(record -> messages.add(toMessage(record)));
            }
        }
        return messages;
    }

    private static Message toMessage(ConsumerRecord<byte[], byte[]> record) {
        Message message =
                record.value() == null
                        ? Message.tombstone(record.key())
                        : record.key() == null
                                ? Message.of(record.value())
                                : Message.of(record.value()).withKey(record.key());
        for (org.apache.kafka.common.header.Header header : record.headers()) {
            message = message.withHeader(header.key(), header.value());
        }
        return message.withTimestamp(Instant.ofEpochMilli(record.timestamp()));
    }
}

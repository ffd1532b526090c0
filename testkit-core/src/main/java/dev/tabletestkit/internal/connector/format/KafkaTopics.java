package dev.tabletestkit.internal.connector.format;

import dev.tabletestkit.internal.data.event.TopicMessage;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka topics that a table reads or writes.
 *
 * @param pattern the 'topic-pattern' option, or empty
 */
public record KafkaTopics(String cluster, List<String> names, String pattern)
        implements Serializable {
    public static final KafkaTopics NONE = new KafkaTopics("", List.of(), "");

    public static KafkaTopics of(Map<String, String> options) {
        if (!Set.of("kafka", "upsert-kafka").contains(options.getOrDefault("connector", ""))) {
            return NONE;
        }
        return new KafkaTopics(
                String.join(
                        ",",
                        new TreeSet<>(split(options.get("properties.bootstrap.servers"), ","))),
                split(options.get("topic"), ";"),
                options.getOrDefault("topic-pattern", ""));
    }

    private static List<String> split(@Nullable String list, String separator) {
        return list == null
                ? List.of()
                : Stream.of(list.split(separator, -1)).map(String::strip).toList();
    }

    public boolean isEmpty() {
        return cluster.isEmpty() && names.isEmpty() && pattern.isEmpty();
    }

    /** Returns the topic if there is exactly one, and null otherwise. */
    public TopicMessage.@Nullable Topic getSingleTopic() {
        return names.size() == 1 ? new TopicMessage.Topic(cluster, names.getFirst()) : null;
    }

    public boolean contains(TopicMessage.@Nullable Topic topic) {
        return topic != null
                && cluster.equals(topic.cluster())
                && (names.contains(topic.name())
                        || (!pattern.isEmpty()
                                && !pattern.contains("${")
                                && Pattern.matches(pattern, topic.name())));
    }

    public boolean overlaps(KafkaTopics other) {
        return other.names.stream()
                .anyMatch(name -> contains(new TopicMessage.Topic(other.cluster, name)));
    }
}

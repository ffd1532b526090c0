package dev.tabletestkit.internal.data.event;

import dev.tabletestkit.Message;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A message and its topic.
 *
 * @param topic null if no other table can share it
 * @param format the name of the value format
 * @param message supplies the message, or empty if the format cannot run here. A fixture row is
 *     encoded lazily
 */
public record TopicMessage(
        @Nullable Topic topic, String format, Supplier<Optional<Message>> message) {
    /** A Kafka topic. */
    public record Topic(String cluster, String name) implements Serializable {}
}

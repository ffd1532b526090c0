package dev.tabletestkit.internal.connector.storage;

import dev.tabletestkit.Message;
import dev.tabletestkit.internal.connector.format.MessageEncoder;
import dev.tabletestkit.internal.connector.profile.MergePolicy;
import dev.tabletestkit.internal.data.event.ColumnMapping;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TopicMessage;
import dev.tabletestkit.internal.util.sql.ReproducedException;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.jspecify.annotations.Nullable;

/** Encodes the changes of one sink into messages. */
public final class SinkRecordEncoder {
    private final TableWriteSpec writeSpec;
    private final ColumnMapping mapping;
    private final TopicMessage emptyEnvelope;
    private @Nullable MessageEncoder encoder;

    public SinkRecordEncoder(TableWriteSpec writeSpec) {
        this.writeSpec = writeSpec;
        mapping = writeSpec.layout().createMapping();
        emptyEnvelope =
                new TopicMessage(
                        writeSpec.topics().getSingleTopic(), writeSpec.format(), Optional::empty);
    }

    /** Rejects a change or encodes it immediately, as the real sink does. */
    public Event.Change processChange(Event.Change change) {
        MergePolicy policy = writeSpec.mergePolicy();
        if (policy.getRetractionEffect(change.kind()) == MergePolicy.RetractionEffect.FAILS) {
            throw new ReproducedException(
                    "Table `%s`: with these options the '%s' connector fails on a %s change."
                            .formatted(
                                    change.table(),
                                    policy.connector(),
                                    change.kind().shortString()));
        }
        if (!writeSpec.encoder().isPresent()) {
            return emptyEnvelope.topic() == null ? change : change.withEnvelope(emptyEnvelope);
        }
        GenericRowData row = mapping.mapChange(change);
        Message message = encode(row, change);
        TopicMessage.Topic topic =
                getMetadataValue(row, "topic") instanceof StringData name
                        ? new TopicMessage.Topic(writeSpec.topics().cluster(), name.toString())
                        : emptyEnvelope.topic();
        return change.withEnvelope(
                new TopicMessage(topic, writeSpec.format(), () -> Optional.of(message)));
    }

    /** Encodes a fixture row for other tables on its topic, if the format is available. */
    public synchronized Optional<Message> encode(Event.Change change) {
        return writeSpec.encoder().isPresent()
                ? Optional.of(encode(mapping.mapChange(change), change))
                : Optional.empty();
    }

    private synchronized Message encode(GenericRowData row, Event.Change change) {
        if (encoder == null) {
            encoder = writeSpec.encoder().open();
        }
        try {
            return encoder.encode(row, key -> getMetadataValue(row, key), change.time());
        } catch (RuntimeException e) {
            throw new IllegalStateException(
                    "Table `%s`: the format '%s' cannot encode a row: %s"
                            .formatted(
                                    change.table(),
                                    writeSpec.format(),
                                    ExceptionUtils.getRootCause(e).getMessage()),
                    e);
        }
    }

    private @Nullable Object getMetadataValue(GenericRowData row, String key) {
        int index =
                writeSpec.layout().metadata().isEmpty()
                        ? -1
                        : writeSpec.layout().indexOfMetadata(key);
        return index < 0 ? null : row.getField(index);
    }
}

package dev.tabletestkit.internal.connector.storage;

import dev.tabletestkit.Message;
import dev.tabletestkit.internal.connector.format.MessageDecoder;
import dev.tabletestkit.internal.data.event.ColumnMapping;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.MetadataCasts;
import dev.tabletestkit.internal.data.event.TopicMessage;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.VarBinaryType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Converts the messages and rows of one source into table rows with all metadata. */
public final class SourceRecordDecoder {
    private static final List<String> TIMESTAMP_KEYS =
            List.of("timestamp", "publish_time", "event_time");

    private final TableReadSpec readSpec;
    private final ConnectorRowLayout layout;
    private final ColumnMapping mapping;
    private @Nullable MessageDecoder decoder;
    private long offset;

    public SourceRecordDecoder(TableReadSpec readSpec) {
        this.readSpec = readSpec;
        layout = readSpec.layout();
        mapping = layout.createMapping();
    }

    public MessageDecoder getMessageDecoder() {
        if (decoder == null) {
            decoder = readSpec.decoder().open();
        }
        return decoder;
    }

    /** Returns whether rows reach the source unchanged. */
    boolean isPassThrough() {
        return layout.metadata().isEmpty() && !readSpec.tombstones() && readSpec.topics().isEmpty();
    }

    List<GenericRowData> decodeEvent(Event.TableEvent event) {
        TopicMessage envelope = event.envelope();
        boolean isSameTable = event.table().equals(readSpec.table());
        // Rows that the test added to this table are used as given, without decoding.
        boolean isFixtureRow = isSameTable && !event.isWrittenByJob();
        Optional<Message> message =
                envelope == null
                                || envelope.topic() == null
                                || isFixtureRow
                                || !readSpec.decoder().isPresent()
                        ? Optional.empty()
                        : envelope.message().get();
        List<GenericRowData> rows = List.of();
        if (message.isPresent()) {
            Supplier<String> origin =
                    () -> isSameTable ? "a job's write" : "a message of `" + event.table() + "`";
            rows = decode(message.get(), true, origin);
        } else if (event instanceof Event.Change change) {
            rows =
                    List.of(
                            isSameTable
                                    ? mapping.mapChange(change)
                                    : copyByColumnName(change, Objects.requireNonNull(envelope)));
        }
        for (GenericRowData row : rows) {
            long time =
                    message.map(Message::timestamp).map(Instant::toEpochMilli).orElse(event.time());
            fillMetadata(row, event, isFixtureRow, time);
        }
        offset++;
        return rows;
    }

    /** Decodes a message into rows in the table's layout, with the message's metadata. */
    public List<GenericRowData> decode(
            Message message, boolean withKey, Supplier<String> location) {
        List<GenericRowData> rows = new ArrayList<>();
        for (GenericRowData decoded : getMessageDecoder().decode(message, withKey, location)) {
            GenericRowData row =
                    new GenericRowData(decoded.getRowKind(), layout.type().getFieldCount());
            for (int i = 0; i < decoded.getArity(); i++) {
                row.setField(
                        i < layout.getPhysicalCount()
                                ? i
                                : readSpec.formatMetadata().get(i - layout.getPhysicalCount()),
                        decoded.getField(i));
            }
            if (!layout.metadata().isEmpty()) {
                setMetadata(row, message);
            }
            rows.add(row);
        }
        return rows;
    }

    private void setMetadata(GenericRowData row, Message message) {
        Map<StringData, byte @Nullable []> headers = new LinkedHashMap<>();
        message.headers().forEach((name, bytes) -> headers.put(StringData.fromString(name), bytes));
        setMetadataField(
                row,
                "headers",
                new MapType(VarCharType.STRING_TYPE, new VarBinaryType(VarBinaryType.MAX_LENGTH)),
                new GenericMapData(headers));
        TopicMessage.Topic topic = readSpec.topics().getSingleTopic();
        if (topic != null) {
            setMetadataField(
                    row, "topic", VarCharType.STRING_TYPE, StringData.fromString(topic.name()));
        }
        if (message.timestamp() != null) {
            TIMESTAMP_KEYS.forEach(key ->
                    setMetadataField(
                            row,
                            key,
                            new LocalZonedTimestampType(3),
                            TimestampData.fromInstant(message.timestamp())));
        }
    }

    private void setMetadataField(GenericRowData row, String key, LogicalType type, Object value) {
        int index = layout.indexOfMetadata(key);
        if (index >= 0) {
            MetadataCasts.findCast(type, layout.type().getTypeAt(index), layout.zone())
                    .ifPresent(cast -> row.setField(index, cast.apply(value)));
        }
    }

    /** Without a runnable format, tables can share a message only if their fields match. */
    private GenericRowData copyByColumnName(Event.Change change, TopicMessage envelope) {
        List<String> columns = layout.type().getFieldNames().subList(0, layout.getPhysicalCount());
        List<String> writtenColumns = change.type().getFieldNames();
        if (!envelope.format().equals(readSpec.format())
                || !writtenColumns.containsAll(columns)
                || (!readSpec.format().endsWith("json")
                        && Collections.indexOfSubList(writtenColumns, columns) != 0)) {
            throw Failure.of(
                            FailureKind.UNSUPPORTED,
                            "Table `{table}` shares a topic with `{writer}`, whose format or columns differ. Decoding its messages requires both real formats, but {reason}",
                            readSpec.table(),
                            change.table(),
                            readSpec.decoder().isPresent()
                                    ? "the format of `" + change.table() + "` is unavailable."
                                    : readSpec.decoder().getUnavailableReason())
                    .toException(IllegalStateException::new);
        }
        GenericRowData row = mapping.mapChange(change);
        if (readSpec.kinds().equals(Set.of(RowKind.INSERT)) && row.getRowKind() != RowKind.DELETE) {
            row.setRowKind(RowKind.INSERT);
        }
        return row;
    }

    /**
     * Sets the derivable metadata. Other metadata stays NULL, or is zero or empty in a NOT NULL
     * column.
     */
    private void fillMetadata(
            GenericRowData row, Event.TableEvent event, boolean isFixtureRow, long time) {
        for (int i = 0;
                readSpec.tombstones()
                        && row.getRowKind() == RowKind.DELETE
                        && i < layout.getPhysicalCount();
                i++) {
            if (!readSpec.primaryKey().contains(layout.type().getFieldNames().get(i))) {
                row.setField(i, null);
            }
        }
        for (int i = layout.getPhysicalCount(); i < row.getArity(); i++) {
            LogicalType type = layout.type().getTypeAt(i);
            ConnectorRowLayout.Metadata metadata =
                    layout.metadata().get(i - layout.getPhysicalCount());
            boolean derivable =
                    metadata.key().equals("row_kind")
                            || (!isFixtureRow
                                    && (metadata.key().equals("topic")
                                            || TIMESTAMP_KEYS.contains(metadata.key())));
            if (row.isNullAt(i) && (derivable || metadata.required())) {
                TopicMessage.Topic topic =
                        event.envelope() == null ? null : event.envelope().topic();
                String text =
                        switch (metadata.key()) {
                            case "row_kind" -> row.getRowKind().shortString();
                            case "topic" -> topic == null ? metadata.defaultText() : topic.name();
                            default -> metadata.defaultText();
                        };
                row.setField(
                        i,
                        switch (type.getTypeRoot()) {
                            case TIMESTAMP_WITH_LOCAL_TIME_ZONE, TIMESTAMP_WITHOUT_TIME_ZONE ->
                                    TimestampData.fromEpochMillis(time);
                            case BIGINT -> metadata.key().equals("offset") ? offset : 0L;
                            case INTEGER -> 0;
                            case CHAR, VARCHAR -> StringData.fromString(text);
                            case VARBINARY -> new byte[0];
                            case MAP -> new GenericMapData(Map.of());
                            default ->
                                    throw Failure.of(
                                                    FailureKind.INVALID_INPUT,
                                                    "Table `{table}` requires a value for its metadata column `{column}`.",
                                                    readSpec.table(),
                                                    layout.type().getFieldNames().get(i))
                                            .toException(IllegalStateException::new);
                        });
            }
        }
    }
}

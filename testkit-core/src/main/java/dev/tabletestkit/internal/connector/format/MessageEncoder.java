package dev.tabletestkit.internal.connector.format;

import dev.tabletestkit.Message;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Encodes a table's changes as Kafka's sink does. */
public final class MessageEncoder implements CodecTemplate.Openable {
    private static final long serialVersionUID = 1L;

    private final MessageLayout layout;
    private final @Nullable SerializationSchema<RowData> keyFormat;
    private final SerializationSchema<RowData> valueFormat;

    MessageEncoder(
            MessageLayout layout,
            @Nullable SerializationSchema<RowData> keyFormat,
            SerializationSchema<RowData> valueFormat) {
        this.layout = layout;
        this.keyFormat = keyFormat;
        this.valueFormat = valueFormat;
    }

    @Override
    public void open(CodecTemplate.FormatContext context) throws Exception {
        valueFormat.open(context);
        if (keyFormat != null) {
            keyFormat.open(context);
        }
    }

    /**
     * Encodes a row that starts with the physical columns.
     *
     * @param metadata returns the row's value for a metadata key, or null
     */
    public Message encode(
            GenericRowData row, Function<String, @Nullable Object> metadata, long now) {
        byte[] key =
                keyFormat == null
                        ? null
                        : keyFormat.serialize(projectRow(row, layout.keyIndexes(), RowKind.INSERT));
        boolean isTombstone =
                layout.tombstones()
                        && (row.getRowKind() == RowKind.DELETE
                                || row.getRowKind() == RowKind.UPDATE_BEFORE);
        RowKind kind = layout.tombstones() ? RowKind.INSERT : row.getRowKind();
        byte[] value =
                isTombstone
                        ? null
                        : valueFormat.serialize(projectRow(row, layout.valueIndexes(), kind));
        Message message =
                value == null
                        ? Message.tombstone(Objects.requireNonNullElse(key, new byte[0]))
                        : key == null ? Message.of(value) : Message.of(value).withKey(key);
        if (metadata.apply("headers") instanceof MapData headers) {
            for (int i = 0; i < headers.size(); i++) {
                if (!headers.keyArray().isNullAt(i) && !headers.valueArray().isNullAt(i)) {
                    String name = headers.keyArray().getString(i).toString();
                    message = message.withHeader(name, headers.valueArray().getBinary(i));
                }
            }
        }
        long millis =
                metadata.apply("timestamp") instanceof TimestampData time
                        ? time.getMillisecond()
                        : now;
        return message.withTimestamp(Instant.ofEpochMilli(millis));
    }

    private static RowData projectRow(GenericRowData row, List<Integer> columns, RowKind kind) {
        GenericRowData projected = new GenericRowData(kind, columns.size());
        for (int i = 0; i < columns.size(); i++) {
            projected.setField(i, row.getField(columns.get(i)));
        }
        return projected;
    }
}

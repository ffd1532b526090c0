package dev.tabletestkit.internal.connector.format;

import dev.tabletestkit.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Decodes messages like Kafka's source, into physical columns followed by format metadata. */
@SuppressWarnings("serial") // The lists are immutable and serializable.
public final class MessageDecoder implements CodecTemplate.Openable {
    private static final long serialVersionUID = 1L;
    private static final int MAX_EXCERPT_LENGTH = 200;

    private final String tableName;
    private final String formatName;
    private final MessageLayout layout;
    private final List<LogicalType> metadata;
    private final @Nullable DeserializationSchema<RowData> keyFormat;
    private final DeserializationSchema<RowData> valueFormat;
    private final @Nullable DeserializationSchema<RowData> diagnosticFormat;
    private transient CodecTemplate.@Nullable FormatContext context;

    MessageDecoder(
            String tableName,
            String formatName,
            MessageLayout layout,
            List<LogicalType> metadata,
            @Nullable DeserializationSchema<RowData> keyFormat,
            DeserializationSchema<RowData> valueFormat,
            @Nullable DeserializationSchema<RowData> diagnosticFormat) {
        this.tableName = tableName;
        this.formatName = formatName;
        this.layout = layout;
        this.metadata = metadata;
        this.keyFormat = keyFormat;
        this.valueFormat = valueFormat;
        this.diagnosticFormat = diagnosticFormat;
    }

    @Override
    public void open(CodecTemplate.FormatContext openContext) throws Exception {
        context = openContext;
        valueFormat.open(openContext);
        if (keyFormat != null) {
            keyFormat.open(openContext);
        }
    }

    public boolean readsKeys() {
        return keyFormat != null;
    }

    /**
     * Returns the changes in a message: zero, one or several.
     *
     * @param withKey if false, reads all columns from the value and leaves key-only columns NULL
     * @param location identifies the message in an error
     */
    public List<GenericRowData> decode(
            Message message, boolean withKey, Supplier<String> location) {
        Supplier<String> keyLocation = () -> location.get() + ", its key";
        List<@Nullable RowData> keyRows =
                keyFormat == null || !withKey
                        ? Collections.singletonList(null)
                        : deserialize(keyFormat, message.key(), message, keyLocation);
        List<@Nullable RowData> valueRows =
                layout.tombstones() && message.value() == null
                        ? Collections.singletonList(null)
                        : deserialize(valueFormat, message.value(), message, location);
        List<GenericRowData> rows = new ArrayList<>(valueRows.size());
        int arity = layout.physicalType().getFieldCount();
        for (RowData value : valueRows) {
            for (RowData key : keyRows) {
                RowKind kind = value == null ? RowKind.DELETE : value.getRowKind();
                GenericRowData row = new GenericRowData(kind, arity + metadata.size());
                copyColumns(key, layout.keyIndexes(), row);
                copyColumns(value, layout.valueIndexes(), row);
                for (int i = 0; value != null && i < metadata.size(); i++) {
                    row.setField(
                            arity + i,
                            getField(value, layout.valueIndexes().size() + i, metadata.get(i)));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private void copyColumns(@Nullable RowData source, List<Integer> columns, GenericRowData row) {
        for (int i = 0; source != null && i < columns.size(); i++) {
            row.setField(
                    columns.get(i),
                    getField(source, i, layout.physicalType().getTypeAt(columns.get(i))));
        }
    }

    private static @Nullable Object getField(RowData row, int index, LogicalType type) {
        return row instanceof GenericRowData generic
                ? generic.getField(index)
                : RowData.createFieldGetter(type.copy(true), index).getFieldOrNull(row);
    }

    @SuppressWarnings("ReferenceEquality")
    private List<@Nullable RowData> deserialize(
            DeserializationSchema<RowData> format,
            byte @Nullable [] bytes,
            Message message,
            Supplier<String> location) {
        List<@Nullable RowData> decoded = new ArrayList<>(1);
        try {
            format.deserialize(bytes, new ListCollector<>(decoded));
            return decoded;
        } catch (IOException | RuntimeException e) {
            String reasons = formatCauses(format == valueFormat ? getDetailedFailure(e, bytes) : e);
            String excerpt = StringUtils.abbreviate(message.toString(), MAX_EXCERPT_LENGTH);
            String text =
                    "Table `%s`, %s: the format '%s' cannot decode %s\n%s"
                            .formatted(tableName, location.get(), formatName, excerpt, reasons);
            throw new DecodingException(text, reasons, e);
        }
    }

    private Exception getDetailedFailure(Exception failure, byte @Nullable [] bytes) {
        try {
            if (diagnosticFormat != null) {
                diagnosticFormat.open(context);
                diagnosticFormat.deserialize(bytes, new ListCollector<>(new ArrayList<>()));
            }
            return failure;
        } catch (Exception detailed) {
            return detailed;
        }
    }

    /** Skips the outermost exception, which only repeats the input. Its causes name the field. */
    private static String formatCauses(Exception failure) {
        List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
        return chain.stream()
                .skip(chain.size() > 1 ? 1 : 0)
                .map(cause ->
                        Objects.toString(cause.getMessage(), cause.getClass().getSimpleName()))
                .map(message -> message.lines().findFirst().orElse(""))
                .map(line -> StringUtils.abbreviate(line, MAX_EXCERPT_LENGTH))
                .distinct()
                .collect(Collectors.joining(" "));
    }
}

package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.util.LazyLists;
import dev.tabletestkit.internal.util.text.Quoting;
import dev.tabletestkit.internal.util.text.TableHeader;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Codec for ROW. Accepts a positional or named {@link Row}, a map by field name, or an object. The
 * text form is {@code (1, a)}.
 */
final class RowCodec extends ValueCodec {

    final List<String> names;
    final List<ValueCodec> fieldCodecs;

    RowCodec(LogicalType type, ZoneId zone, boolean strict) {
        super(type, strict);
        this.names = LogicalTypeChecks.getFieldNames(type);
        this.fieldCodecs =
                type.getChildren().stream().map(t -> ValueCodec.of(t, zone, strict)).toList();
    }

    /**
     * Returns the names by which to read {@code row}, or null to read it by position. A row from
     * Flink supports both, and is read by name if all its names are in {@code known}.
     */
    static @Nullable Set<String> findNamesToMatch(Row row, List<String> known) {
        Set<String> names = row.getFieldNames(true);
        boolean byName =
                names != null && (row.getFieldNames(false) != null || known.containsAll(names));
        return byName ? names : null;
    }

    @Override
    Row fromJava(Object value) {
        if (value instanceof Map<?, ?> map) {
            return fromNames(map);
        }
        if (JavaObjects.isPojoOrRecord(value.getClass())) {
            return fromNames(JavaObjects.getFieldValues(value));
        }
        if (!(value instanceof Row row)) {
            throw CodecException.unsupportedClass(value, "a Row, such as rowOf(...)");
        }
        Set<String> rowNames = findNamesToMatch(row, names);
        if (rowNames == null) {
            return fromPositions(getFieldValues(row));
        }
        Map<String, @Nullable Object> byName = new LinkedHashMap<>();
        rowNames.forEach(name -> byName.put(name, row.getField(name)));
        return fromNames(byName);
    }

    static List<@Nullable Object> getFieldValues(Row row) {
        return LazyLists.of(row.getArity(), row::getField);
    }

    @Override
    Row fromText(String text) {
        List<Literal> parts = NestedValueParser.parseElements(text, "(a, b)");
        // print() shows a row of one empty string as ().
        boolean isEmptyString = parts.isEmpty() && names.size() == 1;
        return fromPositions(isEmptyString ? List.of(NestedValueParser.toElement("")) : parts);
    }

    @Override
    String toText(Object value, boolean nested) {
        StringJoiner text = new StringJoiner(", ", "(", ")");
        for (int i = 0; i < fieldCodecs.size(); i++) {
            text.add(fieldCodecs.get(i).format(((Row) value).getField(i), true));
        }
        return text.toString();
    }

    Row fromPositions(List<? extends @Nullable Object> values) {
        if (values.size() != names.size()) {
            String fields = TableHeader.formatNames(names);
            throw new CodecException(
                    "it has " + values.size() + " values for the fields " + fields);
        }
        Row row = Row.withPositions(names.size());
        for (int i = 0; i < names.size(); i++) {
            FieldName name = new FieldName(names.get(i));
            row.setField(i, fieldCodecs.get(i).convertElement(values.get(i), name));
        }
        return row;
    }

    private Row fromNames(Map<?, ?> byName) {
        @Nullable Object[] values = new Object[names.size()];
        byName.forEach((key, value) -> {
            String name = String.valueOf(key);
            int index = names.indexOf(name);
            if (index < 0) {
                throw new CodecException("there is no field " + Quoting.quoteExcerpt(name));
            }
            values[index] = value;
        });
        return fromPositions(Arrays.asList(values));
    }
}

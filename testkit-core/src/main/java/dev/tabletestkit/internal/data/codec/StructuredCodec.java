package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.util.text.Quoting;
import dev.tabletestkit.internal.util.text.TableHeader;
import java.lang.reflect.Field;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.extraction.ExtractionUtils;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Codec for structured types. Accepts an instance or any ROW value; the text form is {@code (a=1,
 * b=x)}.
 *
 * <p>A strict codec builds a new instance. A lenient one returns a {@link Row}, which can be
 * compared even if the class has no {@code equals}.
 */
final class StructuredCodec extends ValueCodec {

    private final RowCodec rowCodec;
    private final Class<?> implementation;
    private @Nullable List<Field> javaFields;
    private @Nullable DataStructureConverter<Object, Object> fromRow;
    private @Nullable DataStructureConverter<Object, Object> toInstance;

    StructuredCodec(LogicalType type, ZoneId zone, boolean strict) {
        super(type, strict);
        this.rowCodec = new RowCodec(type, zone, strict);
        this.implementation = type.getDefaultConversion();
    }

    @Override
    Object fromJava(Object value) {
        boolean isInstance = implementation != Row.class && implementation.isInstance(value);
        return buildValue(
                isInstance
                        ? rowCodec.fromPositions(getFieldValues(value))
                        : rowCodec.fromJava(value));
    }

    @Override
    Object fromText(String text) {
        // Newer Flink versions print attribute names; older ones print only the values.
        List<String> parts = NestedValueParser.splitParts(text, "(a=1, b=2)");
        List<Literal> values = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            String part = parts.get(i);
            String label = i < rowCodec.names.size() ? getLabel(i) : "";
            if (part.startsWith(label)) {
                values.add(NestedValueParser.toElement(part.substring(label.length())));
            } else if (rowCodec.names.stream().anyMatch(name -> part.startsWith(name + "="))) {
                String order = TableHeader.formatNames(rowCodec.names);
                throw new CodecException("write the attributes in the order " + order);
            } else {
                values.add(NestedValueParser.toElement(part));
            }
        }
        return buildValue(rowCodec.fromPositions(values));
    }

    @Override
    String toText(Object value, boolean nested) {
        List<@Nullable Object> values = getFieldValues(value);
        StringJoiner text = new StringJoiner(", ", "(", ")");
        for (int i = 0; i < values.size(); i++) {
            ValueCodec attribute = rowCodec.fieldCodecs.get(i);
            text.add(getLabel(i) + attribute.format(attribute.convert(values.get(i)), true));
        }
        return text.toString();
    }

    @Override
    Class<?> getJavaClass() {
        return strict ? implementation : Row.class;
    }

    private String getLabel(int attribute) {
        return Quoting.quoteElement(rowCodec.names.get(attribute)) + "=";
    }

    // Flink's converter could read the fields too, but it would round them before they are checked.
    private List<@Nullable Object> getFieldValues(Object value) {
        if (value instanceof Row row) {
            return RowCodec.getFieldValues(row);
        }
        if (javaFields == null) {
            javaFields =
                    rowCodec.names.stream()
                            .map(name -> ExtractionUtils.getStructuredField(implementation, name))
                            .toList();
            javaFields.forEach(Field::trySetAccessible);
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (Field field : javaFields) {
            try {
                values.add(field.get(value));
            } catch (IllegalAccessException e) {
                throw new CodecException("its field " + field.getName() + " cannot be read");
            }
        }
        return values;
    }

    private Object buildValue(Row row) {
        if (!strict || implementation == Row.class) {
            return row;
        }
        if (fromRow == null || toInstance == null) {
            fromRow = openConverter(RowType.of(type.getChildren().toArray(LogicalType[]::new)));
            toInstance = openConverter(type);
        }
        return toInstance.toExternal(fromRow.toInternal(row));
    }

    private DataStructureConverter<Object, Object> openConverter(LogicalType target) {
        var converter = DataStructureConverters.getConverter(ExternalTypes.of(target));
        converter.open(implementation.getClassLoader());
        return converter;
    }
}

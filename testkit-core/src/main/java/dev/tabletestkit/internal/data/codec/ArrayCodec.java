package dev.tabletestkit.internal.data.codec;

import java.lang.reflect.Array;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.LogicalType;

/** Codec for ARRAY. Accepts any Java array or list; the text form is {@code [1, 2]}. */
final class ArrayCodec extends ValueCodec {

    private final ValueCodec elementCodec;

    ArrayCodec(LogicalType type, ZoneId zone, boolean strict) {
        super(type, strict);
        this.elementCodec = ValueCodec.of(type.getChildren().getFirst(), zone, strict);
    }

    @Override
    Object fromJava(Object value) {
        Object source = value instanceof List<?> list ? list.toArray() : value;
        if (!source.getClass().isArray()) {
            throw CodecException.unsupportedClass(value, "an array or a List");
        }
        int length = Array.getLength(source);
        Object array = Array.newInstance(elementCodec.getJavaClass(), length);
        for (int i = 0; i < length; i++) {
            // SQL array indexes are 1-based.
            Array.set(array, i, elementCodec.convertElement(Array.get(source, i), i + 1));
        }
        return array;
    }

    @Override
    Object fromText(String text) {
        return fromJava(NestedValueParser.parseElements(text, "[a, b]"));
    }

    @Override
    String toText(Object value, boolean nested) {
        Stream<String> texts = Stream.of((Object[]) value).map(e -> elementCodec.format(e, true));
        return "[" + String.join(", ", texts.toList()) + "]";
    }

    @Override
    Class<?> getJavaClass() {
        return elementCodec.getJavaClass().arrayType();
    }
}

package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.util.text.Quoting;
import java.util.Locale;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Codec for BOOLEAN and for types with no text form. Accepts instances of the Java class. */
final class InstanceCodec extends ValueCodec {

    InstanceCodec(LogicalType type, boolean strict) {
        super(type, strict);
    }

    @Override
    Object fromJava(Object value) {
        if (type.is(LogicalTypeRoot.NULL)) {
            throw new CodecException("the type accepts only NULL");
        }
        return requireInstance(value);
    }

    @Override
    Object fromText(String text) {
        if (!type.is(LogicalTypeRoot.BOOLEAN)) {
            throw new CodecException("the type has no text form except NULL");
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new CodecException("write true or false");
        };
    }

    @Override
    String toText(Object value, boolean nested) {
        return value instanceof Boolean ? value.toString() : Quoting.quote(value.toString());
    }
}

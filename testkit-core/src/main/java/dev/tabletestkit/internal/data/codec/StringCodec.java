package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.util.text.Quoting;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Codec for CHAR, VARCHAR and STRING. Like Flink's sources, it does not pad values. */
final class StringCodec extends ValueCodec {

    private final int maxLength;

    StringCodec(LogicalType type, boolean strict) {
        super(type, strict);
        this.maxLength = strict ? LogicalTypeChecks.getLength(type) : Integer.MAX_VALUE;
    }

    @Override
    Object fromJava(Object value) {

        if (value instanceof CharSequence || value instanceof Character) {
            return fromText(value.toString());
        }
        throw CodecException.unsupportedClass(value, "a String");
    }

    @Override
    Object fromText(String text) {
        if (text.length() > maxLength && text.codePointCount(0, text.length()) > maxLength) {
            throw new CodecException(
                    "it has " + text.codePointCount(0, text.length()) + " characters");
        }
        if (strict && hasLoneSurrogate(text)) {
            throw new CodecException(
                    "it has an unpaired surrogate, which Flink would replace with '?'");
        }
        return text;
    }

    @Override
    String toText(Object value, boolean nested) {
        return nested ? Quoting.quoteElement((String) value) : Quoting.quoteCell((String) value);
    }

    private static boolean hasLoneSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE);
            }
        }
        return false;
    }
}

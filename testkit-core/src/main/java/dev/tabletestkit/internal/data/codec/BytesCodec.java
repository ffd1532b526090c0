package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.data.codec.Literal.Source;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Codec for BINARY, VARBINARY and BYTES. The text form is SQL's {@code x'0aff'}. */
final class BytesCodec extends ValueCodec {

    private static final Pattern HEX = Pattern.compile("[xX]'(\\p{XDigit}*)'");

    BytesCodec(LogicalType type, boolean strict) {
        super(type, strict);
    }

    static String formatHex(byte[] bytes) {
        return "x'" + HexFormat.of().formatHex(bytes) + "'";
    }

    static byte[] parseHex(String text) {
        Matcher hex = HEX.matcher(text);
        if (!hex.matches() || hex.group(1).length() % 2 != 0) {
            throw new CodecException("write two hex digits for each byte, as in x'0aff'");
        }
        return HexFormat.of().parseHex(hex.group(1));
    }

    @Override
    Object fromJava(Object value) {
        return switch (value) {
            case byte[] bytes -> checkLength(bytes.clone());
            case String text -> fromText(text);
            default -> throw CodecException.unsupportedClass(value, "a byte[]");
        };
    }

    @Override
    Object fromLiteral(String text, Source source) {
        if (source != Source.JSON_STRING || HEX.matcher(text).matches()) {
            return super.fromLiteral(text, source);
        }
        // Flink's json format writes bytes in Base64.
        try {
            return checkLength(Base64.getDecoder().decode(text));
        } catch (IllegalArgumentException e) {
            throw new CodecException("write Base64, or hex digits as in x'0aff'");
        }
    }

    @Override
    Object fromText(String text) {
        return checkLength(parseHex(text));
    }

    @Override
    String toText(Object value, boolean nested) {
        return formatHex((byte[]) value);
    }

    private byte[] checkLength(byte[] bytes) {
        if (strict && bytes.length > LogicalTypeChecks.getLength(type)) {
            throw new CodecException("it has " + bytes.length + " bytes");
        }
        return bytes;
    }
}

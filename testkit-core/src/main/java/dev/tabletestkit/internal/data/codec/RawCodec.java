package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.util.text.Quoting;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RawType;
import org.apache.flink.util.InstantiationUtil;

/** Codec for RAW. The text form has a readable {@code toString()} label and the bytes. */
final class RawCodec extends ValueCodec {

    private static final String EXAMPLE = "('text', x'0aff')";
    private static final Pattern IDENTITY_HASH = Pattern.compile("@\\p{XDigit}{4,8}\\b");

    private final TypeSerializer<Object> serializer;

    @SuppressWarnings("unchecked")
    RawCodec(LogicalType type, boolean strict) {
        super(type, strict);
        this.serializer = ((RawType<Object>) type).getTypeSerializer().duplicate();
    }

    @Override
    Object fromJava(Object value) {
        return strict ? serializer.copy(requireInstance(value)) : requireInstance(value);
    }

    @Override
    Object fromText(String text) {
        List<String> parts = NestedValueParser.splitParts(text, EXAMPLE);
        if (parts.size() != 2) {
            throw new CodecException("the expected format is " + EXAMPLE);
        }
        byte[] bytes = BytesCodec.parseHex(parts.get(1));
        Object value;
        try {
            value = InstantiationUtil.deserializeFromByteArray(serializer, bytes);
            Objects.requireNonNull(value);
        } catch (IOException | RuntimeException e) {
            throw new CodecException("its serializer cannot read the bytes: " + e);
        }
        String label = getLabel(value);
        // Otherwise, editing the label would silently not change the expectation.
        if (!label.equals(Quoting.unquote(parts.get(0)))) {
            throw new CodecException("the bytes deserialize to " + Quoting.quoteExcerpt(label));
        }
        return value;
    }

    @Override
    String toText(Object value, boolean nested) {
        try {
            byte[] bytes = InstantiationUtil.serializeToByteArray(serializer, value);
            return "(" + Quoting.quote(getLabel(value)) + ", " + BytesCodec.formatHex(bytes) + ")";
        } catch (IOException e) {
            throw new ValueConversionException(value, type, "its serializer cannot write it: " + e);
        }
    }

    private static String getLabel(Object value) {
        return IDENTITY_HASH.matcher(value.toString()).replaceAll("");
    }
}

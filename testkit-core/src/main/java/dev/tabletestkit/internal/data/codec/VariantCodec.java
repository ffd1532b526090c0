package dev.tabletestkit.internal.data.codec;

import static java.util.stream.Collectors.joining;

import dev.tabletestkit.internal.data.codec.Literal.Source;
import dev.tabletestkit.internal.flink.access.TableAccess;
import dev.tabletestkit.internal.util.text.Quoting;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.io.JsonStringEncoder;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** Codec for VARIANT (Flink 2.1+). The text form is JSON. */
final class VariantCodec extends ValueCodec {

    VariantCodec(LogicalType type, boolean strict) {
        super(type, strict);
    }

    @Override
    Object fromJava(Object value) {
        if (getJavaClass().isInstance(value)) {
            // Variant equality depends on byte layout; reparsing the sorted JSON normalizes it.
            return strict ? value : parseJson(value.toString());
        }
        return value instanceof String json ? fromText(json) : parseJson(toJson(value));
    }

    @Override
    Object fromLiteral(String text, Source source) {
        return source == Source.JSON_STRING ? parseJson(toJsonString(text)) : fromText(text);
    }

    @Override
    Object fromText(String text) {
        Object variant = parseJson(text);
        // Flink's parser stops after the first value, and ignores whatever follows.
        if (!parseJson("[" + text + "]").toString().equals("[" + variant + "]")) {
            throw new CodecException("it is not one JSON value");
        }
        return variant;
    }

    @Override
    String toText(Object value, boolean nested) {
        String json = value.toString();
        return nested || json.equals("null") ? Quoting.quote(json) : Quoting.quoteCell(json);
    }

    private Object parseJson(String json) {
        ClassLoader loader = getJavaClass().getClassLoader();
        try {
            return TableAccess.VARIANT_PARSE_JSON.invokeStatic(loader, json, false);
        } catch (Exception | StackOverflowError e) {
            throw new CodecException(String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    private static String toJson(@Nullable Object value) {
        return switch (value) {
            case null -> "null";
            case Literal(String text, Source source) ->
                    source == Source.JSON_STRING ? toJsonString(text) : text;
            case List<?> list ->
                    list.stream().map(VariantCodec::toJson).collect(joining(",", "[", "]"));
            case Map<?, ?> map ->
                    map.entrySet().stream()
                            .map(entry -> toJson(entry.getKey()) + ":" + toJson(entry.getValue()))
                            .collect(joining(",", "{", "}"));
            default ->
                    throw CodecException.unsupportedClass(value, "a Variant, or JSON in a String");
        };
    }

    private static String toJsonString(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}

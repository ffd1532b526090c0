package dev.tabletestkit.internal.data.codec;

import java.time.ZoneId;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Codec for MAP ({@code {a=1}}) and MULTISET, a map of elements to counts in Flink. */
final class MapCodec extends ValueCodec {

    private final boolean multiset;
    private final ValueCodec keyCodec;
    private final ValueCodec valueCodec;

    MapCodec(LogicalType type, ZoneId zone, boolean strict) {
        super(type, strict);
        this.multiset = type.is(LogicalTypeRoot.MULTISET);
        this.keyCodec = ValueCodec.of(type.getChildren().getFirst(), zone, strict);
        LogicalType valueType = multiset ? new IntType(false) : type.getChildren().getLast();
        this.valueCodec = ValueCodec.of(valueType, zone, strict);
    }

    @Override
    Object fromJava(Object value) {
        return switch (value) {
            case Map<?, ?> map -> fromEntries(map.entrySet());
            case Collection<?> elements when multiset -> countElements(elements);
            default ->
                    throw CodecException.unsupportedClass(
                            value, multiset ? "a Collection, or a Map to counts" : "a Map");
        };
    }

    @Override
    Object fromText(String text) {
        if (multiset && text.startsWith("[")) {
            return countElements(NestedValueParser.parseElements(text, "[a, a, b]"));
        }
        List<String> parts = NestedValueParser.splitParts(text, "{a=2, b=1}");
        return fromEntries(parts.stream().map(NestedValueParser::parseEntry).toList());
    }

    @Override
    String toText(Object value, boolean nested) {
        // Flink's entries are in hash order; sort them so that equal maps print equally.
        return ((Map<?, ?>) value)
                .entrySet().stream()
                        .map(e ->
                                keyCodec.format(e.getKey(), true)
                                        + "="
                                        + valueCodec.format(e.getValue(), true))
                        .sorted()
                        .collect(Collectors.joining(", ", "{", "}"));
    }

    private Object fromEntries(Collection<? extends Map.Entry<?, ?>> entries) {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        // A Row compares and hashes arrays by their content.
        Set<Row> seen = new HashSet<>();
        for (Map.Entry<?, ?> entry : entries) {
            Object key = keyCodec.convertElement(entry.getKey(), new FieldName("key"));
            if (!seen.add(Row.of(key))) {
                throw new CodecException("the key " + keyCodec.format(key, true) + " occurs twice");
            }
            Object converted =
                    valueCodec.convertElement(entry.getValue(), key == null ? "NULL" : key);
            if (multiset && strict && converted instanceof Integer count && count < 1) {
                throw new CodecException(
                        "the count of " + keyCodec.format(key, true) + " is not positive");
            }
            map.put(key, converted);
        }
        return map;
    }

    private Object countElements(Collection<?> elements) {
        Map<Row, Integer> counts = new LinkedHashMap<>();
        int position = 1;
        for (Object element : elements) {
            counts.merge(Row.of(keyCodec.convertElement(element, position++)), 1, Integer::sum);
        }
        Map<@Nullable Object, Integer> map = new LinkedHashMap<>();
        counts.forEach((key, count) -> map.put(key.getField(0), count));
        return map;
    }
}

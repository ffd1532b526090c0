package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.internal.data.codec.Literal;
import dev.tabletestkit.internal.util.text.Quoting;
import dev.tabletestkit.internal.util.text.Spelling;
import dev.tabletestkit.junit5.internal.KitSetUp;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A value in a test file, with its location. Each accessor throws an error with that location if
 * the value has another type.
 */
final class YamlValue {
    /** The entries of a map whose keys have been validated. */
    record MappingFields(YamlLocation location, Map<String, YamlValue> values) {
        Optional<YamlValue> get(String key) {
            return Optional.ofNullable(values.get(key));
        }

        YamlValue require(String key) {
            return get(key).orElseThrow(
                            () -> location.createError("the key '" + key + "' is missing."));
        }

        <T> List<T> getList(String key, Function<YamlValue, T> parser) {
            return get(key).map(value -> value.asItems().stream().map(parser).toList())
                    .orElse(List.of());
        }

        /**
         * Fails if one of {@code keys} is present, since it has no effect under {@code condition}.
         */
        void rejectKeys(List<String> keys, String condition) {
            for (String key : keys) {
                if (values.containsKey(key)) {
                    throw require(key)
                            .location
                            .createError("'%s' has no effect %s.".formatted(key, condition));
                }
            }
        }

        Map<String, YamlValue> getMap(String key) {
            return get(key).map(YamlValue::asMap).orElse(Map.of());
        }
    }

    /** The location of the value's key, if it has one. */
    final YamlLocation location;

    /** A String, a List or Map of values, or null. */
    private final @Nullable Object content;

    private final int firstLine;

    /** {@code firstLine} is the line on which a text value begins. */
    YamlValue(YamlLocation location, @Nullable Object content, int firstLine) {
        this.location = location;
        this.content = content;
        this.firstLine = firstLine;
    }

    YamlValue withLocation(YamlLocation key) {
        return new YamlValue(key, content, firstLine);
    }

    boolean isNull() {
        return content == null;
    }

    boolean isText() {
        return content instanceof String;
    }

    boolean isMap() {
        return content instanceof Map;
    }

    private InvalidTestFileException createTypeError(String expected) {
        return location.createError(
                "expected %s, but found %s."
                        .formatted(
                                expected,
                                content == null
                                        ? "nothing"
                                        : content instanceof String text
                                                ? Quoting.quoteExcerpt(text)
                                                : isMap() ? "a map" : "a list"));
    }

    String asText() {
        if (content instanceof String text) {
            return text;
        }
        throw isMap()
                ? createTypeError("text (put JSON in single quotes)")
                : createTypeError("text");
    }

    String asNonBlankText() {
        if (asText().isBlank()) {
            throw createTypeError("some text");
        }
        return asText();
    }

    /** Returns the text, padded with leading newlines so that its line numbers match the file's. */
    String asLineAlignedText() {
        return "\n".repeat(firstLine - 1) + asText();
    }

    <T> T parseAs(String expected, Function<String, T> parse) {
        try {
            return parse.apply(asText().strip());
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw createTypeError(expected);
        }
    }

    int asInt(int min) {
        String expected = "a whole number from " + min + " on";
        int count = parseAs(expected, Integer::parseInt);
        if (count < min) {
            throw createTypeError(expected);
        }
        return count;
    }

    Duration asDuration() {
        return parseAs("a duration such as '5 min'", KitSetUp::parseDuration);
    }

    boolean asBoolean() {
        return asOneOf(List.of("true", "false")).equals("true");
    }

    String asOneOf(Collection<String> allowed) {
        if (!allowed.contains(asText())) {
            throw createUnknownError("value", asText(), allowed);
        }
        return asText();
    }

    /** Parses a constant's name, ignoring case and accepting - for _. */
    <E extends Enum<E>> E asEnum(Class<E> type) {
        List<String> names =
                Stream.of(type.getEnumConstants())
                        .map(constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                        .toList();
        int index = names.indexOf(asText().toLowerCase(Locale.ROOT).replace('_', '-'));
        if (index < 0) {
            throw createUnknownError("value", asText(), names);
        }
        return type.getEnumConstants()[index];
    }

    private InvalidTestFileException createUnknownError(
            String category, String actual, Collection<String> valid) {
        return location.createError(
                "unknown %s %s. Did you mean '%s'? Valid here: %s."
                        .formatted(
                                category,
                                Quoting.quoteExcerpt(actual),
                                Spelling.findClosest(StringUtils.left(actual, 100), valid, 100)
                                        .orElseThrow(),
                                String.join(", ", valid)));
    }

    /** Returns the path, resolved against the test file's directory. */
    Path asPath() {
        return parseAs(
                "a file's name",
                name ->
                        location.file()
                                .resolveSibling(asNonBlankText().strip().replace('\\', '/'))
                                .normalize());
    }

    @SuppressWarnings("unchecked")
    List<YamlValue> asList() {
        if (content instanceof List) {
            return (List<YamlValue>) content;
        }
        throw createTypeError("a list");
    }

    /** A single text counts as a list of one. */
    List<YamlValue> asItems() {
        return isText() ? List.of(this) : asList();
    }

    List<String> asNames() {
        return asItems().stream().map(YamlValue::asNonBlankText).toList();
    }

    @SuppressWarnings("unchecked")
    Map<String, YamlValue> asMap() {
        if (isMap()) {
            return (Map<String, YamlValue>) Objects.requireNonNull(content);
        }
        throw createTypeError("a map of keys and values");
    }

    /** Rejects unknown keys, but ignores those that start with x-, which may hold anchors. */
    MappingFields asFields(Collection<String> keys) {
        Map<String, YamlValue> known = new LinkedHashMap<>();
        asMap().forEach((key, value) -> {
            if (keys.contains(key)) {
                known.put(key, value);
            } else if (!key.startsWith("x-")) {
                throw value.createUnknownError("key", key, keys);
            }
        });
        return new MappingFields(location, known);
    }

    /** Parses a single word, or a map with one key, as a key and its value. */
    Map.Entry<String, YamlValue> asChoice(Collection<String> keys) {
        if (isText()) {
            return Map.entry(asOneOf(keys), new YamlValue(location, null, firstLine));
        }
        Map<String, YamlValue> found = asFields(keys).values();
        if (found.size() != 1) {
            throw location.createError(
                    "expected one key, but found %d. Start each key with a separate dash."
                            .formatted(found.size()));
        }
        return found.entrySet().iterator().next();
    }

    /**
     * Returns the value for conversion to a column type: an unparsed literal, a list or map of
     * those, or null.
     */
    @Nullable Object asCellValue() {
        if (content == null || content instanceof String) {
            return content == null ? null : toLiteral(asText());
        }
        if (!isMap()) {
            return asList().stream()
                    .map(YamlValue::asCellValue)
                    .collect(Collectors.toCollection(ArrayList::new));
        }
        Map<Literal, @Nullable Object> fields = new LinkedHashMap<>();
        asMap().forEach((key, value) -> fields.put(toLiteral(key), value.asCellValue()));
        return fields;
    }

    private static Literal toLiteral(String text) {
        return new Literal(text, Literal.Source.JSON_STRING);
    }
}

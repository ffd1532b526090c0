package dev.tabletestkit.internal.report.model;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A paragraph of a failure: a constant template with named values, such as {@code "No job writes to
 * `{table}`"}. Values are inserted as text and are never scanned for placeholders. A placeholder
 * that follows a colon and a line break is a block, and its lines are indented. A value may be a
 * nested fact.
 */
public record Fact(String template, Map<String, Object> values) {
    static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

    /** Binds {@code values} to the distinct placeholders, in order of first occurrence. */
    public static Fact of(String template, Object... values) {
        Stream<MatchResult> placeholders = PLACEHOLDER.matcher(template).results();
        List<String> names = placeholders.map(match -> match.group(1)).distinct().toList();
        if (names.size() != values.length) {
            String problem = "Expected values for " + names + ", but got " + values.length;
            throw new IllegalStateException(problem + ": " + template);
        }
        Map<String, Object> valuesByName = new LinkedHashMap<>();
        for (int i = 0; i < values.length; i++) {
            valuesByName.put(names.get(i), values[i]);
        }
        return new Fact(template, Collections.unmodifiableMap(valuesByName));
    }

    /** Returns a fact with one line for each of {@code values}. */
    public static Fact ofLines(List<?> values) {
        Stream<String> lines = IntStream.range(0, values.size()).mapToObj(i -> "{line" + i + "}");
        return of(String.join("\n", lines.toList()), values.toArray());
    }
}

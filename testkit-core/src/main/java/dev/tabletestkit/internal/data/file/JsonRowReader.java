package dev.tabletestkit.internal.data.file;

import dev.tabletestkit.internal.data.codec.FixtureRowConverter;
import dev.tabletestkit.internal.data.codec.Literal;
import dev.tabletestkit.internal.util.text.Quoting;
import dev.tabletestkit.internal.util.text.TableHeader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON Lines or a JSON array, with one object per row. Numbers remain text until the column's
 * codec parses them, so no precision is lost to a double.
 */
final class JsonRowReader {

    private static final int MAX_DEPTH = 100;

    /** References to Jackson features, which users cannot configure. */
    private static final Pattern JACKSON_DETAILS =
            Pattern.compile(
                    "(?s)(: enable `| \\((for \\w+ starting|start marker|not recognized as one)).*");

    private final String origin;
    private final FixtureRowConverter converter;
    private final JsonParser parser;

    private int rowCount;
    private final List<Integer> keyLines = new ArrayList<>();
    private List<String> lastNames = List.of();
    private @Nullable TableHeader lastHeader;

    private JsonRowReader(String origin, FixtureRowConverter converter, JsonParser parser) {
        this.origin = origin;
        this.converter = converter;
        this.parser = parser;
    }

    static void read(
            String origin, String text, FixtureRowConverter converter, Consumer<Row> rows) {
        if (text.isBlank()) {
            throw new MalformedFileException(1, "the file is empty. For no rows, write []");
        }
        try (JsonParser parser = new JsonFactory().createParser(text)) {
            new JsonRowReader(origin, converter, parser).read(rows);

        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void read(Consumer<Row> rows) throws IOException {
        try {
            while (parser.nextToken() != null) {
                if (parser.hasToken(JsonToken.START_ARRAY)) {
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        rows.accept(readRow());
                    }
                } else {
                    rows.accept(readRow());
                }
            }
        } catch (JsonProcessingException e) {

            String cause = JACKSON_DETAILS.matcher(e.getOriginalMessage()).replaceFirst("");
            throw new MalformedFileException(
                    parser.currentLocation().getLineNr(), "this is not valid JSON: " + cause);
        }
    }

    private Row readRow() throws IOException {
        if (!parser.hasToken(JsonToken.START_OBJECT)) {
            throw createError(
                    "a row is an object such as {\"id\": 1}, but this one starts with "
                            + Quoting.quoteExcerpt(parser.getText()));
        }
        rowCount++;
        keyLines.clear();
        String location = formatLocation(getLineNumber());
        Map<Literal, @Nullable Object> fields = readObject(1);
        if (fields.isEmpty()) {
            throw converter.createError(
                    location + ": the object is empty. For a row of NULLs, set a column to null");
        }
        List<String> names = fields.keySet().stream().map(Literal::text).toList();
        if (lastHeader == null || !names.equals(lastNames)) {
            lastHeader = converter.matchHeader(names, location);
            lastNames = names;
        }
        IntFunction<String> locator =
                cell -> cell < 0 ? location : formatLocation(keyLines.get(cell));
        return converter.convert(lastHeader, new ArrayList<>(fields.values()), locator);
    }

    private String formatLocation(int line) {
        return origin + "line " + line + " (row " + rowCount + ")";
    }

    private Map<Literal, @Nullable Object> readObject(int depth) throws IOException {
        Map<Literal, @Nullable Object> fields = new LinkedHashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            Literal name = new Literal(parser.getText(), Literal.Source.JSON_STRING);
            if (fields.containsKey(name)) {
                throw createError("the key " + Quoting.quoteExcerpt(name.text()) + " occurs twice");
            }
            if (depth == 1) {
                keyLines.add(getLineNumber());
            }
            parser.nextToken();
            fields.put(name, readValue(depth));
        }
        return fields;
    }

    private @Nullable Object readValue(int depth) throws IOException {
        JsonToken token = parser.currentToken();
        if (token.isStructStart() && depth == MAX_DEPTH) {
            throw createError("the nesting is deeper than the limit of " + MAX_DEPTH + " levels");
        }
        return switch (token) {
            case START_OBJECT -> readObject(depth + 1);
            case START_ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(readValue(depth + 1));
                }
                yield elements;
            }
            case VALUE_NULL -> null;
            case VALUE_STRING -> new Literal(parser.getText(), Literal.Source.JSON_STRING);
            default -> new Literal(parser.getText(), Literal.Source.JSON_TOKEN);
        };
    }

    private MalformedFileException createError(String cause) {
        return new MalformedFileException(getLineNumber(), cause);
    }

    private int getLineNumber() {
        return parser.currentTokenLocation().getLineNr();
    }
}

package dev.tabletestkit.internal.util.text;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The header and all rows that {@link TextTableReader} parses from a text. */
public record ParsedTextTable(TextTable.Line header, List<TextTable.Line> rows) {
    public static ParsedTextTable parse(String text) {
        TextTableReader reader = new TextTableReader(text);
        return new ParsedTextTable(
                reader.getHeader(),
                Stream.generate(reader::readRow).takeWhile(Objects::nonNull).toList());
    }
}

package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.util.text.Quoting;

/** Text from a table or file that has not yet been parsed as its column's type. */
public record Literal(String text, Source source) {

    /** Returns the text without single quotes, if its source supports quoting. */
    String getUnquotedText() {
        return source == Source.CELL || source == Source.ELEMENT ? Quoting.unquote(text) : text;
    }

    /** Returns the text alone, so that a message can show a list or map of literals. */
    @Override
    public String toString() {
        return text;
    }

    /** The origin of the text, which determines how quotes and whitespace are parsed. */
    public enum Source {
        /** A cell of a text table: quoted text is verbatim, and NULL is null. */
        CELL,
        /** An element of a nested value: like a cell, but empty text is not NULL. */
        ELEMENT,
        /** A field of a CSV or TSV file: single quotes are part of the value. */
        FIELD,
        /** The content of a JSON string. */
        JSON_STRING,
        /** A JSON number or boolean, as written. */
        JSON_TOKEN
    }
}

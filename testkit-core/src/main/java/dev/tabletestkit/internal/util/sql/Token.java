package dev.tabletestkit.internal.util.sql;

/** A lexical unit of SQL. Whitespace and comments are not tokens. */
public record Token(Kind kind, int start, String text) {

    public enum Kind {
        /** A keyword, a name, a number, a variable, or an unquoted part of SET or RESET. */
        WORD,
        STRING,
        /** {@code E'...'}, in which a backslash escapes the next character. */
        ESCAPED_STRING,
        BACKTICKED,
        SYMBOL
    }

    public int getEnd() {
        return start + text.length();
    }

    /** Returns whether this is the given keyword or symbol. False for a quoted token. */
    public boolean is(String keywordOrSymbol) {
        return text.equalsIgnoreCase(keywordOrSymbol);
    }

    public String getUnquotedText() {
        return switch (kind) {
            case STRING -> text.substring(1, text.length() - 1).replace("''", "'");
            case BACKTICKED -> text.substring(1, text.length() - 1).replace("``", "`");
            case WORD, ESCAPED_STRING, SYMBOL -> text;
        };
    }

    /** Escapes {@code value} for insertion between this token's quotes. */
    public String escape(String value) {
        return switch (kind) {
            case STRING -> value.replace("'", "''");
            case ESCAPED_STRING -> value.replace("\\", "\\\\").replace("'", "''");
            case BACKTICKED -> value.replace("`", "``");
            case WORD, SYMBOL -> value;
        };
    }
}

package dev.tabletestkit.internal.util.sql;

import dev.tabletestkit.internal.util.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.api.SqlParserException;

/** Tokenizes SQL with Flink's rules for quotes and comments. Hints are not comments. */
public final class Lexer {
    /** Matches variables, including {@code ${secret.key}} and {@code ${env:HOST}}. */
    public static final Pattern VARIABLE = Pattern.compile("\\$\\{([\\p{L}_][^\\s{}$'`;]*+)}");

    private static final Pattern WORD =
            Pattern.compile("(?:[\\p{L}\\p{N}_]|" + VARIABLE + "|\\$)++");

    // An unquoted setting may be a URI or a glob, where // or /* is not a comment.
    private static final Pattern SETTING_WORD = Pattern.compile("[^\\s;=']++");

    private final SourceMappedText source;
    private final String text;
    private final List<Token> tokens = new ArrayList<>();
    private int position;
    private boolean inHint;
    private boolean inSetting;

    private Lexer(SourceMappedText source) {
        this.source = source;
        this.text = source.toString();
    }

    public static List<Token> tokenize(SourceMappedText source) {
        Lexer lexer = new Lexer(source);
        while (lexer.position < lexer.text.length()) {
            lexer.advance();
        }
        return lexer.tokens;
    }

    private void advance() {
        if (Character.isWhitespace(text.charAt(position))) {
            position++;
        } else if (startsWith("--") || startsWith("//")) {
            int lineEnd = text.indexOf('\n', position);
            position = lineEnd < 0 ? text.length() : lineEnd;
        } else if (startsWith("/*+")) {
            inHint = true;
            emitToken(Kind.SYMBOL, position + 3);
        } else if (inHint && startsWith("*/")) {
            inHint = false;
            emitToken(Kind.SYMBOL, position + 2);
        } else if (startsWith("/*")) {
            int close = text.indexOf("*/", position + 2);
            if (close < 0) {
                throw createUnclosedError("comment");
            }
            position = close + 2;
        } else if (startsWith("'")) {
            emitQuoted(Kind.STRING, position);
        } else if (startsWith("E'") || startsWith("e'")) {
            emitQuoted(Kind.ESCAPED_STRING, position + 1);
        } else if (startsWith("`")) {
            emitQuoted(Kind.BACKTICKED, position);
        } else {
            emitUnquoted();
        }
    }

    private void emitUnquoted() {
        Matcher word =
                (inSetting ? SETTING_WORD : WORD).matcher(text).region(position, text.length());
        boolean startsStatement = tokens.isEmpty() || tokens.getLast().is(";");
        boolean isWord = word.lookingAt();
        Token token =
                isWord ? emitToken(Kind.WORD, word.end()) : emitToken(Kind.SYMBOL, position + 1);
        if (startsStatement || token.is(";")) {
            inSetting = token.is("SET") || token.is("RESET");
        }
    }

    private void emitQuoted(Kind kind, int quoteIndex) {
        char quote = text.charAt(quoteIndex);
        int next = quoteIndex + 1;
        while (next < text.length()) {
            char current = text.charAt(next++);
            boolean doubled =
                    current == quote && next < text.length() && text.charAt(next) == quote;
            if (doubled || (current == '\\' && kind == Kind.ESCAPED_STRING)) {
                next++;
            } else if (current == quote) {
                emitToken(kind, next);
                return;
            }
        }
        throw createUnclosedError(kind == Kind.BACKTICKED ? "backtick" : "string");
    }

    private Token emitToken(Kind kind, int end) {
        Token token = new Token(kind, position, text.substring(position, end));
        tokens.add(token);
        position = end;
        return token;
    }

    private boolean startsWith(String prefix) {
        return text.startsWith(prefix, position);
    }

    private SqlParserException createUnclosedError(String construct) {
        return new SqlParserException(
                source.getLocation(position) + ": this " + construct + " is never closed.");
    }
}

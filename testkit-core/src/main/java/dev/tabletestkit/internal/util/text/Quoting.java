package dev.tabletestkit.internal.util.text;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Quotes and unquotes strings: single quotes, with embedded quotes doubled.
 *
 * <p>An invisible character is written between quoted parts, as in {@code 'a'<LF>'b'}. There are no
 * backslash escapes, because javac would resolve them once the table is pasted into a test.
 */
public final class Quoting {

    private static final Pattern ESCAPE =
            Pattern.compile("<(?:LF|CR|TAB|U\\+((?:10|[0-9A-F])?[0-9A-F]{4}))>");
    private static final int MAX_EXCERPT_LENGTH = 120;

    private static final int MAX_LINE_LENGTH = 5000;

    private Quoting() {}

    /** Truncates each overlong line of {@code text} and appends its original length. */
    public static String truncateLongLines(String text) {
        return text.length() <= MAX_LINE_LENGTH
                ? text
                : text.lines().map(Quoting::truncateLine).collect(Collectors.joining("\n"));
    }

    private static String truncateLine(String line) {
        return line.length() <= MAX_LINE_LENGTH
                ? line
                : "%s... (truncated from %s characters)"
                        .formatted(line.substring(0, MAX_EXCERPT_LENGTH), line.length());
    }

    /** Formats {@code text} as a table cell, quoted only if it would be misparsed. */
    public static String quoteCell(String text) {
        boolean plain =
                isPlain(text, "|")
                        && !text.endsWith(FlinkPrintFormat.ELLIPSIS)
                        && !TextTableReader.isDelimiterCell(text)
                        && !(isOpeningBracket(text.charAt(0)) && text.indexOf('\'') >= 0);
        return plain ? text : quote(text);
    }

    /** Formats {@code text} as an array, map or row element, quoted only if needed. */
    public static String quoteElement(String text) {
        return isPlain(text, "|,=[]{}()'\"") ? text : quote(text);
    }

    /** Returns the quoted form of {@code text}. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("'");
        boolean inQuotes = true;
        boolean decomposed = isDecomposed(text);
        for (int codePoint : text.codePoints().toArray()) {
            boolean isMark = Character.getType(codePoint) == Character.NON_SPACING_MARK;
            boolean visible = !isInvisible(codePoint) && !(decomposed && isMark);
            if (visible != inQuotes) {
                quoted.append('\'');
                inQuotes = visible;
            }
            if (!visible) {
                quoted.append('<').append(getEscapeName(codePoint)).append('>');
            } else if (codePoint == '\'') {
                quoted.append("''");
            } else {
                quoted.appendCodePoint(codePoint);
            }
        }
        return inQuotes ? quoted.append('\'').toString() : quoted.toString();
    }

    /** Quotes {@code text} for an error message, truncating it if it is long. */
    public static String quoteExcerpt(String text) {
        String excerpt = quote(text.substring(0, Math.min(text.length(), MAX_EXCERPT_LENGTH)));
        return text.length() <= MAX_EXCERPT_LENGTH
                ? excerpt
                : excerpt + "... (" + text.length() + " characters)";
    }

    /** Returns whether the whole cell is one quoted string. */
    public static boolean isQuoted(String cell) {
        return cell.startsWith("'") && readQuoted(cell, 0, new StringBuilder()) == cell.length();
    }

    /** Returns the content of a quoted cell, or {@code cell} if it is not quoted. */
    public static String unquote(String cell) {
        if (!cell.startsWith("'")) {
            return cell;
        }
        StringBuilder content = new StringBuilder();
        return readQuoted(cell, 0, content) == cell.length() ? content.toString() : cell;
    }

    /** Returns whether an unquoted cell denotes NULL in a column of any type. */
    public static boolean isNull(String cell) {
        return cell.equals("NULL") || cell.equals("<NULL>");
    }

    /**
     * Returns the index after the quoted element that starts at {@code index}, or else {@code index
     * + 1}. An apostrophe inside an unquoted word does not start an element.
     */
    public static int skipElement(String text, int index) {
        if (text.charAt(index) != '\'') {
            return index + 1;
        }
        int before = index - 1;
        while (before >= 0 && Character.isWhitespace(text.charAt(before))) {
            before--;
        }
        boolean startsElement = before < 0 || "[{(,=".indexOf(text.charAt(before)) >= 0;
        return startsElement ? skipQuoted(text, index, ",=]})") : index + 1;
    }

    /** Skips a quoted string followed by a delimiter or the end, or else one character. */
    static int skipQuoted(String text, int index, String delimiters) {
        int end = readQuoted(text, index, new StringBuilder());
        int next = skipWhitespace(text, Math.max(end, 0));
        boolean delimited = next == text.length() || delimiters.indexOf(text.charAt(next)) >= 0;
        return end >= 0 && delimited ? end : index + 1;
    }

    static int skipWhitespace(String text, int index) {
        while (index < text.length() && isWhitespace(text.charAt(index))) {
            index++;
        }
        return index;
    }

    /** Like {@link String#strip}, but also strips no-break spaces. */
    public static String strip(String text) {
        int start = skipWhitespace(text, 0);
        int end = text.length();
        while (end > start && isWhitespace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    /** Returns whether {@code c} opens an array, a map or a row. */
    public static boolean isOpeningBracket(char c) {
        return c == '[' || c == '{' || c == '(';
    }

    private static boolean isWhitespace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    /** Returns the index after the quoted string at {@code start}, or -1 if it is not closed. */
    private static int readQuoted(String text, int start, StringBuilder content) {
        int index = start;
        while (text.startsWith("'", index)) {
            int close = text.indexOf('\'', index + 1);
            if (close < 0) {
                return -1;
            }
            content.append(text, index + 1, close);
            index = close + 1;
            if (text.startsWith("'", index)) {
                content.append('\'');
            } else if (text.startsWith("<", index)) {
                Matcher name = ESCAPE.matcher(text);
                while (name.region(index, text.length()).lookingAt()) {
                    content.appendCodePoint(parseEscape(name));
                    index = name.end();
                }
            }
        }
        return index;
    }

    private static boolean isPlain(String text, String reserved) {
        return !(text.isEmpty() || isNull(text) || text.startsWith("'"))
                && !(text.startsWith(" ") || text.endsWith(" "))
                && text.codePoints().noneMatch(c -> reserved.indexOf(c) >= 0 || isInvisible(c))
                && !isDecomposed(text);
    }

    /** Decomposed text renders like its precomposed form, but is not equal to it. */
    private static boolean isDecomposed(String text) {
        return !Normalizer.isNormalized(text, Normalizer.Form.NFC);
    }

    private static boolean isInvisible(int codePoint) {
        return switch (Character.getType(codePoint)) {
            case Character.CONTROL, Character.FORMAT, Character.SURROGATE -> true;
            case Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> true;
            case Character.SPACE_SEPARATOR -> codePoint != ' ';
            default -> false;
        };
    }

    private static String getEscapeName(int codePoint) {
        return switch (codePoint) {
            case '\n' -> "LF";
            case '\r' -> "CR";
            case '\t' -> "TAB";
            default -> String.format(Locale.ROOT, "U+%04X", codePoint);
        };
    }

    private static int parseEscape(Matcher name) {
        return switch (name.group()) {
            case "<LF>" -> '\n';
            case "<CR>" -> '\r';
            case "<TAB>" -> '\t';
            default -> Integer.parseInt(name.group(1), 16);
        };
    }
}

package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.data.codec.Literal.Source;
import dev.tabletestkit.internal.util.text.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Splits the text of an array, map or row into its parts, one level at a time. */
final class NestedValueParser {

    private NestedValueParser() {}

    /** Splits {@code text}, which must have the same outer brackets as {@code example}. */
    static List<String> splitParts(String text, String example) {
        String closingBracket = example.substring(example.length() - 1);
        if (!text.startsWith(example.substring(0, 1)) || !text.endsWith(closingBracket)) {
            throw new CodecException("the expected format is " + example);
        }
        String content = text.substring(1, text.length() - 1);
        List<String> parts = new ArrayList<>();
        if (content.isBlank()) {
            return parts;
        }
        for (int start = 0; start <= content.length(); ) {
            int end = findDelimiter(',', content, start);
            parts.add(Quoting.strip(content.substring(start, end)));
            start = end + 1;
        }
        return parts;
    }

    static List<Literal> parseElements(String text, String example) {
        return splitParts(text, example).stream().map(NestedValueParser::toElement).toList();
    }

    /** Splits {@code key=value}. */
    static Map.Entry<Literal, Literal> parseEntry(String part) {
        int equalsIndex = findDelimiter('=', part, 0);
        if (equalsIndex == part.length()) {
            throw new CodecException(
                    "the part %s is not key=value. A string with a comma needs single quotes"
                            .formatted(Quoting.quoteExcerpt(part)));
        }
        Literal key = toElement(part.substring(0, equalsIndex));
        return Map.entry(key, toElement(part.substring(equalsIndex + 1)));
    }

    static Literal toElement(String part) {
        return new Literal(Quoting.strip(part), Source.ELEMENT);
    }

    /** Returns the index of the next top-level {@code delimiter}, or the text length. */
    private static int findDelimiter(char delimiter, String text, int start) {
        int depth = 0;
        for (int i = start; i < text.length(); i = Quoting.skipElement(text, i)) {
            char c = text.charAt(i);
            if (c == delimiter && depth == 0) {
                return i;
            }
            if (Quoting.isOpeningBracket(c)) {
                depth++;
            } else if ((c == ']' || c == '}' || c == ')') && --depth < 0) {
                break;
            }
        }
        if (depth != 0) {
            throw new CodecException(
                    "its brackets are unbalanced. A string with a bracket needs single quotes");
        }
        return text.length();
    }
}

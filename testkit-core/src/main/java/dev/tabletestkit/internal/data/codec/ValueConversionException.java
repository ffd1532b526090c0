package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.util.text.Quoting;
import java.util.Arrays;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** Thrown if a value cannot be converted to a type. Gives the reason and the nested path. */
final class ValueConversionException extends IllegalArgumentException {

    private static final long serialVersionUID = 1L;

    private final String path;
    private final String problem;

    ValueConversionException(@Nullable Object value, LogicalType type, String reason) {
        this(
                "",
                describeValue(value) + " is not a valid " + type.asSummaryString() + ": " + reason);
    }

    private ValueConversionException(String path, String problem) {
        super(path.isEmpty() ? problem : "at " + path + ", " + problem);
        this.path = path;
        this.problem = problem;
    }

    /** Returns a copy with {@code segment} prepended to the path. */
    ValueConversionException withPathPrefix(String segment) {
        return new ValueConversionException(segment + path, problem);
    }

    static String describeValue(@Nullable Object value) {
        return switch (value) {
            case null -> "NULL";
            case Literal literal -> Quoting.quoteExcerpt(literal.getUnquotedText());
            case CharSequence _, Character _ -> Quoting.quoteExcerpt(value.toString());
            default -> {
                String inBrackets = Arrays.deepToString(new Object[] {value});
                String text = inBrackets.substring(1, inBrackets.length() - 1);
                String excerpt = Quoting.quoteExcerpt(text);
                yield excerpt.equals("'" + text + "'") ? text : excerpt;
            }
        };
    }
}

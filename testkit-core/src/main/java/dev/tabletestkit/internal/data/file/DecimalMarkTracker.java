package dev.tabletestkit.internal.data.file;

import dev.tabletestkit.internal.util.text.Quoting;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the decimal mark of one file. Spreadsheets use semicolons as separators in locales with a
 * decimal comma, where {@code 1.234} may mean 1234.
 */
final class DecimalMarkTracker {

    private static final Pattern AMBIGUOUS_THOUSANDS =
            Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?\\d++[.,]\\d++(?:[eE][+-]?\\d++)?");

    private final char separator;
    private boolean sawPoint;
    private boolean sawComma;
    private @Nullable MalformedFileException firstAmbiguity;

    DecimalMarkTracker(char separator) {
        this.separator = separator;
    }

    /** Replaces an unambiguous decimal comma with a point; other text is unchanged. */
    String normalizeNumber(String number, long line, String column) {
        boolean hasComma = number.contains(",");
        if (!hasComma && !number.contains(".")) {
            return number;
        }
        String text = Quoting.strip(number);
        if (AMBIGUOUS_THOUSANDS.matcher(text).matches()) {
            if (!hasComma && firstAmbiguity == null) {
                String cause =
                        "%s is ambiguous in a file with semicolons or decimal commas, where a point may mark thousands. Write %s or %s0"
                                .formatted(Quoting.quoteExcerpt(text), text.replace(".", ""), text);
                firstAmbiguity = new MalformedFileException(line, column, cause);
            }
            return number;
        }
        if (!DECIMAL.matcher(text).matches()) {
            return number;
        }
        sawComma |= hasComma;
        sawPoint |= !hasComma;
        return text.replace(',', '.');
    }

    /** Fails if a point was read as a decimal mark though the file suggests otherwise. */
    void checkUnambiguous() {
        if (firstAmbiguity != null && (sawComma || (separator == ';' && !sawPoint))) {
            throw firstAmbiguity;
        }
    }
}

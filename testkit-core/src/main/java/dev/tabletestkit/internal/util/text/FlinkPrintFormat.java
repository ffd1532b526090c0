package dev.tabletestkit.internal.util.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Recognizes the borders, footer and truncated cells of Flink's {@code print()}. */
final class FlinkPrintFormat {

    static final String ELLIPSIS = "...";

    private static final int DEFAULT_WIDTH = 30;
    private static final Pattern BORDER = Pattern.compile("\\+-[-+]*\\+");
    private static final Pattern FOOTER =
            Pattern.compile(
                    "(?:Empty set|\\d+ rows? in set|Received a total of \\d+ rows?)(?: \\(.*\\))?");

    private FlinkPrintFormat() {}

    static boolean isBorder(String line) {
        return line.startsWith("+") && BORDER.matcher(line).matches();
    }

    static boolean isBorderOrFooter(String line) {
        return isBorder(line) || FOOTER.matcher(line).matches();
    }

    /**
     * Splits {@code line} at each {@code +} of {@code border}, since {@code print()} does not
     * escape pipes. Cells keep their padding. Returns an empty list if the line is not aligned.
     */
    static List<String> splitByBorder(String line, String border) {
        List<String> cells = new ArrayList<>();
        int start = 1;
        int column = 1;
        for (int i = 1; i < line.length(); ) {
            int codePoint = line.codePointAt(i);
            if (border.startsWith("+", column)) {
                if (codePoint != '|') {
                    return List.of();
                }
                cells.add(line.substring(start, i));
                start = i + 1;
            }
            column += getWidth(codePoint);
            i += Character.charCount(codePoint);
        }
        return column == border.length() && start == line.length() ? cells : List.of();
    }

    /**
     * Returns whether {@code print()} truncated {@code cell}: it has the default maximum width, or
     * it fills its column below a right-aligned name.
     */
    static boolean isTruncated(String cell, String paddedName) {
        if (!cell.endsWith(ELLIPSIS)) {
            return false;
        }
        // A wide character at the truncation point is replaced by a space.
        int tolerance = cell.codePoints().anyMatch(DisplayWidth::isWide) ? 1 : 0;
        boolean rightAligned = paddedName.startsWith("  ") && !paddedName.endsWith("  ");
        int maxWidth = rightAligned ? getWidth(paddedName) - 2 : DEFAULT_WIDTH;
        int shortfall = maxWidth - getWidth(cell);
        return shortfall >= 0 && shortfall <= tolerance;
    }

    private static int getWidth(String text) {
        return text.codePoints().map(FlinkPrintFormat::getWidth).sum();
    }

    // Flink counts UTF-16 units, so an emoji takes three columns.
    private static int getWidth(int codePoint) {
        return Character.charCount(codePoint) + (DisplayWidth.isWide(codePoint) ? 1 : 0);
    }
}

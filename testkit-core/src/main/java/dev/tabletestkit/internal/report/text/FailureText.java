package dev.tabletestkit.internal.report.text;

import dev.tabletestkit.internal.report.model.FailureRenderer;
import java.util.List;
import java.util.Locale;

/** Formats the numbers and lists in failure messages. */
public final class FailureText {

    /** The indent that leaves room for the diff marker before a table line. */
    static final String MARGIN = " ".repeat(FailureRenderer.INDENT);

    private FailureText() {}

    public static String formatNumber(int number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** Returns a text such as {@code 1 row} or {@code 2,000 rows}. */
    public static String formatCount(int number, String noun) {
        return formatNumber(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** Returns the suffix for a summary that describes only the first difference. */
    static String formatMoreSuffix(int otherCount) {
        return otherCount > 0 ? " (and " + formatCount(otherCount, "more difference") + ")" : "";
    }

    /** Joins the first {@code maxLines} lines and appends the number of omitted lines. */
    public static String joinTruncated(List<String> lines, int maxLines) {
        int omitted = Math.max(0, lines.size() - maxLines);
        String shown = String.join("\n", lines.subList(0, lines.size() - omitted));
        return omitted == 0 ? shown : shown + "\n... and " + formatNumber(omitted) + " more";
    }
}

package dev.tabletestkit.internal.util.text;

import java.util.ArrayList;
import java.util.List;

/** Formats a pipe-delimited table, which {@link TextTableReader} can parse. */
public final class TextTable {

    // One huge cell must not pad every other row to its size.
    private static final int MAX_PADDED_WIDTH = 120;

    /** The cells of a line, with its 1-based line number. */
    public record Line(int number, List<String> cells) {}

    private TextTable() {}

    /** Aligns lines of formatted cells, including the header; one string per line. */
    public static List<String> alignLines(List<List<String>> lines) {
        int[] widths = new int[lines.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> cells : lines) {
            for (int i = 0; i < cells.size(); i++) {
                int width = DisplayWidth.of(cells.get(i));
                widths[i] = Math.max(widths[i], width <= MAX_PADDED_WIDTH ? width : 0);
            }
        }
        List<String> aligned = new ArrayList<>(lines.size());
        for (List<String> cells : lines) {
            StringBuilder line = new StringBuilder("|");
            for (int i = 0; i < cells.size(); i++) {
                line.append(' ').append(DisplayWidth.pad(cells.get(i), widths[i])).append(" |");
            }
            aligned.add(line.toString());
        }
        return aligned;
    }

    /** Renders a header, quoted as needed, and formatted rows. Each line ends in LF. */
    public static String render(List<String> names, List<List<String>> rows) {
        List<List<String>> lines = new ArrayList<>(rows.size() + 1);
        lines.add(names.stream().map(Quoting::quoteCell).toList());
        lines.addAll(rows);
        return String.join("\n", alignLines(lines)) + "\n";
    }
}

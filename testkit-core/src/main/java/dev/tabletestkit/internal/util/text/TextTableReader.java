package dev.tabletestkit.internal.util.text;

import dev.tabletestkit.internal.util.text.TextTable.Line;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a plain table, a Markdown table or the output of Flink's {@code print()}, row by row. An
 * error is an {@link IllegalArgumentException} that starts with the line number, if known.
 */
public final class TextTableReader {
    private static final Pattern DELIMITER_CELL = Pattern.compile(":?-++:?");

    private final Iterator<String> lines;
    private final String border;
    private final boolean outerPipes;
    private final boolean closingPipes;
    private final List<String> paddedNames;
    private final Line header;
    private int lineNumber;
    private boolean belowHeader = true;

    public TextTableReader(String text) {
        int headerIndex = indexOfHeader(text);
        lines = getStrippedLines(text).iterator();
        String previousLine = "";
        while (lineNumber++ < headerIndex) {
            previousLine = lines.next();
        }
        String names = lines.next();
        border = FlinkPrintFormat.isBorder(previousLine) ? previousLine : "";
        outerPipes = names.startsWith("|");
        closingPipes = outerPipes && names.endsWith("|");
        paddedNames = names.contains("|") ? splitAtPipes(names) : List.of();
        List<String> cells = stripAndValidate(paddedNames);
        header = new Line(lineNumber, cells.stream().map(Quoting::unquote).toList());
    }

    private static Stream<String> getStrippedLines(String text) {
        return text.lines().map(Quoting::strip);
    }

    private static int indexOfHeader(String text) {
        boolean hasOuterPipes = getStrippedLines(text).anyMatch(line -> line.startsWith("|"));
        Iterator<String> lines = getStrippedLines(text).iterator();
        boolean previousHasPipe = false;
        for (int i = 0; lines.hasNext(); i++) {
            String line = lines.next();
            // A title or query may contain a pipe too, but is not adjacent to the rows.
            if (previousHasPipe && line.contains("|")) {
                return i - 1;
            }
            previousHasPipe = line.contains("|");
            if (line.startsWith("|") || (previousHasPipe && !hasOuterPipes)) {
                return i;
            }
        }
        List<String> firstLines =
                getStrippedLines(text).filter(line -> !line.isEmpty()).limit(2).toList();
        if (firstLines.equals(List.of("Empty set"))) {
            return getStrippedLines(text).toList().indexOf("Empty set");
        }
        String actual =
                firstLines.isEmpty()
                        ? "is empty"
                        : "starts with " + Quoting.quoteExcerpt(firstLines.getFirst());
        throw new IllegalArgumentException(
                "no header: a text table starts with a line of names such as | id | name |, but this text "
                        + actual);
    }

    /** Returns the column names, unquoted; none for the "Empty set" of Flink's {@code print()}. */
    public Line getHeader() {
        return header;
    }

    /** Returns whether {@code cell} has the form of a Markdown delimiter row's cell. */
    static boolean isDelimiterCell(String cell) {
        return DELIMITER_CELL.matcher(cell).matches();
    }

    /**
     * Returns the next row, with one cell per column, stripped but still quoted. Returns null after
     * the last row.
     */
    public @Nullable Line readRow() {
        while (lines.hasNext()) {
            String line = lines.next();
            lineNumber++;
            if (line.isEmpty()) {
                continue;
            }
            boolean firstRow = belowHeader;
            belowHeader = false;
            if (isBorderOrFooter(line) || isMarkdownDelimiter(line, firstRow)) {
                continue;
            }
            List<String> cells = stripAndValidate(splitRow(line));
            // A single blank cell, or a blank row of print(), denotes empty strings.
            boolean blank = cells.size() > 1 && Collections.frequency(cells, "") == cells.size();
            if (!blank || !border.isEmpty()) {
                return new Line(lineNumber, cells);
            }
        }
        return null;
    }

    private static boolean isBorderOrFooter(String line) {
        return !line.contains("|")
                && (FlinkPrintFormat.isBorderOrFooter(line) || line.equals("```"));
    }

    private boolean isMarkdownDelimiter(String line, boolean belowHeader) {
        if (!belowHeader && !(border.isEmpty() && line.contains("---"))) {
            return false;
        }
        List<String> cells = splitAtPipes(line).stream().map(Quoting::strip).toList();
        if (cells.isEmpty() || !cells.stream().allMatch(TextTableReader::isDelimiterCell)) {
            return false;
        }
        if (!belowHeader) {
            throw createError(
                    "these dashes may be a delimiter row or data. Remove the line, or write '---'");
        }
        if (line.contains(" ") && cells.stream().allMatch("-"::equals)) {
            throw createError(
                    "single dashes may be a delimiter row or data. Write --- for a delimiter, or '-'"
                            + " for a value");
        }
        return true;
    }

    private List<String> splitRow(String line) {
        if (outerPipes ? !line.startsWith("|") : !line.contains("|")) {
            String expected = outerPipes ? "start with a pipe" : "have a pipe";
            throw createError(
                    Quoting.quoteExcerpt(line) + " is not a row: it does not " + expected);
        }
        if (closingPipes && !line.endsWith("|")) {
            throw createError(
                    "the row does not end with a pipe, as the header does. A line break in"
                            + " a value is written 'a'<LF>'b'");
        }
        List<String> cells = splitAtPipes(line);
        if (cells.size() == paddedNames.size()) {
            return cells;
        }
        List<String> aligned = FlinkPrintFormat.splitByBorder(line, border);
        if (aligned.size() == paddedNames.size()) {
            return aligned;
        }
        String counts =
                "the header has " + paddedNames.size() + " cells and this row has " + cells.size();
        String advice = ". A value with a pipe needs single quotes: 'a | b'";
        throw createError(cells.size() > paddedNames.size() ? counts + advice : counts);
    }

    private List<String> splitAtPipes(String line) {
        List<String> cells = new ArrayList<>();
        int start = outerPipes ? 1 : 0;
        while (start < line.length() || (!outerPipes && start == line.length())) {
            int end = findCellEnd(line, start);
            String cell = line.substring(start, end);
            boolean escaped = border.isEmpty() && cell.contains("\\|");
            cells.add(
                    escaped && !Quoting.isQuoted(Quoting.strip(cell)) ? unescapePipes(cell) : cell);
            start = end + 1;
        }
        return cells;
    }

    private int findCellEnd(String line, int start) {
        int index = Quoting.skipWhitespace(line, start);
        boolean nested = index < line.length() && Quoting.isOpeningBracket(line.charAt(index));
        if (line.startsWith("'", index)) {
            index = Quoting.skipQuoted(line, index, "|");
        }
        while (index < line.length() && line.charAt(index) != '|') {
            boolean escaped = border.isEmpty() && line.startsWith("\\|", index);
            index = escaped ? index + 2 : nested ? Quoting.skipElement(line, index) : index + 1;
        }
        return index;
    }

    /** Unescapes Markdown pipes, except in the quoted parts of a nested value. */
    private static String unescapePipes(String cell) {
        StringBuilder unescaped = new StringBuilder();
        for (int index = 0; index < cell.length(); ) {
            int next = Quoting.skipElement(cell, index);
            if (!cell.startsWith("\\|", index)) {
                unescaped.append(cell, index, next);
            }
            index = next;
        }
        return unescaped.toString();
    }

    private List<String> stripAndValidate(List<String> paddedCells) {
        List<String> cells = new ArrayList<>(paddedCells.size());
        for (int i = 0; i < paddedCells.size(); i++) {
            String cell = Quoting.strip(paddedCells.get(i));
            if (FlinkPrintFormat.isTruncated(cell, paddedNames.get(i))) {
                String column = Quoting.strip(paddedNames.get(i));
                throw new IllegalArgumentException(
                        "line %s, column `%s`: print() truncated the value %s. Write it in full, or print again with a larger table.display.max-column-width. If the dots belong to the value, put it in single quotes"
                                .formatted(lineNumber, column, Quoting.quoteExcerpt(cell)));
            }
            cells.add(cell);
        }
        return cells;
    }

    private IllegalArgumentException createError(String cause) {
        return new IllegalArgumentException("line " + lineNumber + ": " + cause);
    }
}

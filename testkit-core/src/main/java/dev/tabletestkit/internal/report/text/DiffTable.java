package dev.tabletestkit.internal.report.text;

import static dev.tabletestkit.internal.report.text.FailureText.MARGIN;
import static dev.tabletestkit.internal.report.text.FailureText.formatCount;
import static dev.tabletestkit.internal.report.text.FailureText.formatNumber;

import dev.tabletestkit.internal.data.changelog.ResultColumns;
import dev.tabletestkit.internal.report.diff.ActualRows;
import dev.tabletestkit.internal.report.diff.ComparedRow;
import dev.tabletestkit.internal.report.diff.DiffLine;
import dev.tabletestkit.internal.report.diff.DiffLine.Accepted;
import dev.tabletestkit.internal.report.diff.DiffLine.Changed;
import dev.tabletestkit.internal.report.diff.DiffLine.Missing;
import dev.tabletestkit.internal.report.diff.DiffLine.Unexpected;
import dev.tabletestkit.internal.report.diff.RowDiff;
import dev.tabletestkit.internal.util.text.DisplayWidth;
import dev.tabletestkit.internal.util.text.Quoting;
import dev.tabletestkit.internal.util.text.TableHeader;
import dev.tabletestkit.internal.util.text.TextTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Renders a diff as an aligned table of the differing rows and a few context rows. */
public final class DiffTable {

    private static final int MAX_UNABRIDGED_LINES = 12;
    private static final int CONTEXT_LINES = 2;
    private static final int MAX_LINES_PER_TYPE = 6;
    private static final int MAX_LINES = 20;
    private static final int MAX_TABLE_WIDTH = 110;
    private static final int MAX_VALUE_LENGTH = 40;

    private final ActualRows actual;
    private final ResultColumns columns;
    private final RowDiff diff;
    private final DiffLabels labels;

    public DiffTable(ActualRows actual, RowDiff diff, DiffLabels labels) {
        this.actual = actual;
        this.columns = actual.columns();
        this.diff = diff;
        this.labels = labels;
    }

    public String render() {
        List<Integer> shown = selectLines();
        List<DiffLine> lines = shown.stream().map(diff.lines()::get).toList();
        List<Integer> shownColumns = selectColumns(lines);
        List<String> aligned = TextTable.alignLines(formatCells(lines, shownColumns));
        List<String> text = new ArrayList<>(List.of(MARGIN + aligned.getFirst()));
        int next = 0;
        for (int i = 0; i < shown.size(); i++) {
            addGap(text, next, shown.get(i));
            text.add(addMarker(lines.get(i), aligned.get(i + 1)));
            next = shown.get(i) + 1;
        }
        if (diff.complete()) {
            addGap(text, next, diff.lines().size());
        } else {
            text.add(MARGIN + "... and more that differ");
        }
        int hiddenCount = columns.getNames().size() - shownColumns.size();
        if (hiddenCount > 0) {
            text.add(MARGIN + "(" + formatCount(hiddenCount, "other column") + " not shown)");
        }
        return String.join("\n", text);
    }

    private List<Integer> selectLines() {
        List<DiffLine> lines = diff.lines();
        if (lines.size() <= MAX_UNABRIDGED_LINES) {
            return IntStream.range(0, lines.size()).boxed().toList();
        }
        List<Integer> differences = new ArrayList<>();
        Map<Class<?>, Integer> countByType = new HashMap<>();
        for (int i = 0; i < lines.size(); i++) {
            if (!(lines.get(i) instanceof Accepted)
                    && countByType.merge(lines.get(i).getClass(), 1, Integer::sum)
                            <= MAX_LINES_PER_TYPE) {
                differences.add(i);
            }
        }
        SortedSet<Integer> shown = new TreeSet<>(differences);
        for (int difference : differences) {
            int end = Math.min(lines.size(), difference + CONTEXT_LINES + 1);
            for (int i = Math.max(0, difference - CONTEXT_LINES); i < end; i++) {
                if (lines.get(i) instanceof Accepted && shown.size() < MAX_LINES) {
                    shown.add(i);
                }
            }
        }
        return List.copyOf(shown);
    }

    private void addGap(List<String> text, int from, int to) {
        if (from < to) {
            List<DiffLine> gap = diff.lines().subList(from, to);
            int differing = (int) gap.stream().filter(line -> !(line instanceof Accepted)).count();
            String count = formatCount(gap.size(), "more " + actual.result().getItemNoun());
            String suffix = differing == 0 ? "" : ", " + formatNumber(differing) + " differing";
            text.add(MARGIN + "... " + count + suffix);
        }
    }

    /** Selects the key and differing columns, then as many other columns as fit. */
    private List<Integer> selectColumns(List<DiffLine> lines) {
        List<String> key = new ArrayList<>(actual.result().changelog().getKeyNames());
        key.addAll(actual.options().orderKey());
        SortedSet<Integer> shown = new TreeSet<>();
        for (int i = 0; i < columns.getNames().size(); i++) {
            int column = i;
            if ((key.isEmpty() ? i == 0 : key.contains(columns.getNames().get(i)))
                    || lines.stream().anyMatch(line -> differsInColumn(line, column))) {
                shown.add(i);
            }
        }
        int width = shown.stream().mapToInt(column -> getColumnWidth(lines, column)).sum();
        for (int i = 0; i < columns.getNames().size() && width <= MAX_TABLE_WIDTH; i++) {
            width += shown.contains(i) ? 0 : getColumnWidth(lines, i);
            if (width <= MAX_TABLE_WIDTH) {
                shown.add(i);
            }
        }
        return List.copyOf(shown);
    }

    private int getColumnWidth(List<DiffLine> lines, int column) {
        int maxWidth = DisplayWidth.of(columns.getNames().get(column));
        for (DiffLine line : lines) {
            maxWidth = Math.max(maxWidth, DisplayWidth.of(formatCell(line, column)));
        }
        return maxWidth + " | ".length();
    }

    private List<List<String>> formatCells(List<DiffLine> lines, List<Integer> shownColumns) {
        List<List<String>> table = new ArrayList<>();
        List<String> header = new ArrayList<>();
        shownColumns.forEach(
                column -> header.add(Quoting.quoteCell(columns.getNames().get(column))));
        table.add(prependKind(TableHeader.KIND_COLUMN, header));
        for (DiffLine line : lines) {
            List<String> cells = new ArrayList<>();
            shownColumns.forEach(column -> cells.add(formatCell(line, column)));
            table.add(prependKind(formatKind(line), cells));
        }
        return table;
    }

    private List<String> prependKind(String kind, List<String> cells) {
        if (actual.result().isChangelog()) {
            cells.addFirst(kind);
        }
        return cells;
    }

    private String formatKind(DiffLine line) {
        String kind = line.row().kind().shortString();
        return line instanceof Changed changed && changed.expected().kind() != line.row().kind()
                ? formatBothSides(changed.expected().kind().shortString(), kind)
                : kind;
    }

    private String formatCell(DiffLine line, int column) {
        String value = columns.formatValue(column, line.row().values());
        if (!(line instanceof Changed changed) || !differsInColumn(line, column)) {
            return truncateAround(value, 0);
        }
        String expected = columns.formatValue(column, changed.expected().values());
        int mismatch = Arrays.mismatch(expected.toCharArray(), value.toCharArray());
        int offset = mismatch < 0 ? value.length() : mismatch;
        return formatBothSides(truncateAround(expected, offset), truncateAround(value, offset));
    }

    private String formatBothSides(String expected, String value) {
        return labels.expected() + " " + expected + ", " + labels.actual() + " " + value;
    }

    /** Truncates a long value to the characters around {@code offset}. */
    private static String truncateAround(String value, int offset) {
        int[] characters = value.codePoints().toArray();
        if (characters.length <= MAX_VALUE_LENGTH) {
            return value;
        }
        int from = Math.max(0, value.codePointCount(0, offset) - MAX_VALUE_LENGTH / 2);
        int length = Math.min(MAX_VALUE_LENGTH, characters.length - from);
        return (from > 0 ? "..." : "")
                + new String(characters, from, length)
                + (from + length < characters.length ? "..." : "");
    }

    private boolean differsInColumn(DiffLine line, int column) {
        ComparedRow row = line.row();
        return line instanceof Changed changed
                && changed.expected().differsIn(column, row, actual.options().tolerance());
    }

    private String addMarker(DiffLine line, String cells) {
        return switch (line) {
            case Missing _ -> "  -  " + cells + "  " + labels.missing();
            case Unexpected _ -> "  +  " + cells + "  " + labels.unexpected();
            case Changed _ -> "  ~  " + cells;
            case Accepted _ -> MARGIN + cells;
        };
    }
}

package dev.tabletestkit.internal.util.text;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.types.RowKind;

/** Maps a header's names to a table's columns. {@code kindIndex} is the row kind cell, or -1. */
public record TableHeader(int kindIndex, List<Integer> cellByColumn) {

    /** The name of the row kind column. */
    public static final String KIND_COLUMN = "op";

    private static final Pattern WORD_SEPARATORS = Pattern.compile("[\\h_]+");

    /**
     * Matches names in any order. A name that differs in letter case or word separators matches if
     * it identifies exactly one column.
     *
     * @throws IllegalArgumentException for a name that is unknown, ambiguous or repeated
     */
    public static TableHeader match(List<String> names, List<String> columns) {
        int kindIndex = findKindIndex(names, columns);
        List<Integer> cellByColumn = new ArrayList<>(Collections.nCopies(columns.size(), -1));
        for (int cell = 0; cell < names.size(); cell++) {
            if (cell == kindIndex) {
                continue;
            }
            String name = names.get(cell);
            List<String> matches = findCandidates(name, columns);
            if (matches.isEmpty()) {
                throw new IllegalArgumentException(describeUnknown(name, columns));
            }
            if (matches.size() > 1) {
                throw new IllegalArgumentException(
                        Quoting.quoteExcerpt(name)
                                + " is ambiguous: it matches "
                                + formatNames(matches));
            }
            if (cellByColumn.set(columns.indexOf(matches.getFirst()), cell) >= 0) {
                throw new IllegalArgumentException(
                        "column " + formatNames(matches) + " occurs twice in the header");
            }
        }
        return new TableHeader(kindIndex, cellByColumn);
    }

    /** Returns whether {@code name} matches a column or the row kind column. */
    public static boolean isKnownName(String name, List<String> columns) {
        return isKindColumn(name) || !findCandidates(name, columns).isEmpty();
    }

    /** Returns the error message for an unknown column name. */
    public static String describeUnknown(String name, List<String> columns) {
        return "there is no column %s. The columns are %s"
                .formatted(Quoting.quoteExcerpt(name), formatNames(columns));
    }

    /** Formats column names as a comma-separated list for a message. */
    public static String formatNames(List<String> columns) {
        return columns.stream().map(name -> "`" + name + "`").collect(Collectors.joining(", "));
    }

    /** Parses a cell of the {@code op} column. */
    public static RowKind parseKind(String cell) {
        for (RowKind kind : RowKind.values()) {
            if (kind.shortString().equalsIgnoreCase(cell)) {
                return kind;
            }
        }
        throw new IllegalArgumentException(
                Quoting.quoteExcerpt(cell) + " is not a row kind. Write +I, -U, +U or -D");
    }

    public int getKindIndex() {
        return kindIndex;
    }

    /** Returns the cell index of {@code column}, or -1 if the header omits it. */
    public int getCellIndex(int column) {
        return cellByColumn.get(column);
    }

    // If the table has its own op column, only the first of two is the row kind.
    private static int findKindIndex(List<String> names, List<String> columns) {
        List<String> kindNames = names.stream().filter(TableHeader::isKindColumn).toList();
        if (kindNames.isEmpty()) {
            return -1;
        }
        String first = kindNames.getFirst();
        boolean hasExtra =
                kindNames.size() > columns.stream().filter(TableHeader::isKindColumn).count()
                        || Collections.frequency(kindNames, first) > 1;
        return hasExtra ? names.indexOf(first) : -1;
    }

    private static boolean isKindColumn(String name) {
        return Quoting.strip(name).equalsIgnoreCase(KIND_COLUMN);
    }

    private static List<String> findCandidates(String name, List<String> columns) {
        if (columns.contains(name)) {
            return List.of(name);
        }
        String stripped = Quoting.strip(name);
        if (columns.contains(stripped)) {
            return List.of(stripped);
        }
        List<String> caseMatches = columns.stream().filter(stripped::equalsIgnoreCase).toList();
        if (!caseMatches.isEmpty() || !stripped.contains(" ")) {
            return caseMatches;
        }
        String normalized = normalizeName(stripped);
        return columns.stream().filter(column -> normalizeName(column).equals(normalized)).toList();
    }

    private static String normalizeName(String name) {
        return WORD_SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}

package dev.tabletestkit.internal.report.diff;

import static dev.tabletestkit.internal.report.model.FailureKind.INVALID_EXPECTATION;
import static dev.tabletestkit.internal.util.text.TableHeader.formatNames;

import dev.tabletestkit.internal.data.changelog.ResultColumns;
import dev.tabletestkit.internal.data.codec.Literal;
import dev.tabletestkit.internal.data.codec.ValueConverter;
import dev.tabletestkit.internal.data.event.PackedRows;
import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.util.LazyLists;
import dev.tabletestkit.internal.util.text.TableHeader;
import dev.tabletestkit.internal.util.text.TextTable;
import dev.tabletestkit.internal.util.text.TextTableReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Converts expected rows to the compared columns of a result. Throws an {@link AssertionError} if
 * the expectation can never match, or if part of it would not be compared.
 */
public final class ExpectedRowsParser {

    private final ActualRows actual;
    private final ResultColumns columns;
    private final List<String> comparedNames;
    private final List<String> allNames;
    private final String origin;
    private final List<ValueConverter> converters = new ArrayList<>();
    private final Map<Integer, Set<@Nullable Object>> actualValues = new HashMap<>();

    /** Each row's values, followed by its kind. */
    private final PackedRows rows;

    private ExpectedRowsParser(ActualRows actual, String origin) {
        this.actual = actual;
        this.columns = actual.columns();
        this.comparedNames = columns.getNames();
        this.allNames = actual.result().changelog().schema().getColumnNames();
        this.origin = origin;
        rows = new PackedRows(comparedNames.size() + 1);
        for (int i = 0; i < comparedNames.size(); i++) {
            converters.add(new ValueConverter(columns.getType(i), columns.getZone()));
        }
    }

    /** Converts positional or named rows. */
    public static List<ComparedRow> fromRows(ActualRows actual, @Nullable Row[] expected) {
        ExpectedRowsParser parser = new ExpectedRowsParser(actual, "");
        for (Row row : expected) {
            parser.addRow(row);
        }
        return parser.getComparedRows();
    }

    /** Converts a text table. {@code origin} is empty or like {@code " in totals.txt"}. */
    public static List<ComparedRow> fromText(ActualRows actual, String text, String origin) {
        ExpectedRowsParser parser = new ExpectedRowsParser(actual, origin);
        try {
            parser.addTable(new TextTableReader(text));
        } catch (IllegalArgumentException e) {
            String template = "Cannot read the expected table{origin}: {problem}";
            String problem = String.valueOf(e.getMessage());
            throw Failure.of(INVALID_EXPECTATION, template, origin, problem).cause(e).toError();
        }
        return parser.getComparedRows();
    }

    private List<ComparedRow> getComparedRows() {
        return LazyLists.of(rows.size(), this::createComparedRow);
    }

    private ComparedRow createComparedRow(int index) {
        Row values = Row.withPositions(comparedNames.size());
        for (int i = 0; i < comparedNames.size(); i++) {
            values.setField(i, rows.get(index, i));
        }
        RowKind kind = (RowKind) Objects.requireNonNull(rows.get(index, comparedNames.size()));
        return new ComparedRow(kind, values, columns.toCanonicalRow(values), index);
    }

    private void addRow(@Nullable Row input) {
        if (input == null) {
            throw createRowError(" is null");
        }
        Row values = Row.withPositions(comparedNames.size());
        Set<String> names = input.getFieldNames(true);
        boolean namesOnly = input.getFieldNames(false) != null;
        if (names != null && namesOnly) {
            validateColumnNames(names, "Expected row " + (rows.size() + 1));
        }
        boolean byName = names != null && names.containsAll(comparedNames);
        List<String> rowColumns = byName ? comparedNames : resolveColumnNames(input);
        for (int i = 0; i < comparedNames.size(); i++) {
            String name = comparedNames.get(i);
            int index = rowColumns.size() == comparedNames.size() ? i : allNames.indexOf(name);
            values.setField(i, convert(i, byName ? input.getField(name) : input.getField(index)));
        }
        storeRow(input.getKind(), values);
    }

    private List<String> resolveColumnNames(Row positional) {
        if (positional.getArity() == comparedNames.size()) {
            return comparedNames;
        }
        if (positional.getArity() == allNames.size() && actual.options().selected().isEmpty()) {
            return allNames;
        }
        throw createRowError(
                ", %s, needs one value for each compared column: %s"
                        .formatted(positional, formatNames(comparedNames)));
    }

    private void addTable(TextTableReader table) {
        List<String> names = table.getHeader().cells();
        if (names.isEmpty()) {
            return;
        }
        List<String> known = new ArrayList<>(allNames);
        // If the result's own op column is not compared, a single op is the row kind.
        if (names.stream().filter(TableHeader.KIND_COLUMN::equalsIgnoreCase).count() < 2) {
            known.removeIf(name ->
                    name.equalsIgnoreCase(TableHeader.KIND_COLUMN)
                            && !comparedNames.contains(name));
        }
        TableHeader header = TableHeader.match(names, known);
        validateColumnNames(
                known.stream()
                        .filter(name -> header.getCellIndex(known.indexOf(name)) >= 0)
                        .toList(),
                "The expected table" + origin);
        TextTable.Line first = table.readRow();
        if (header.getKindIndex() < 0 && first != null && requiresKinds()) {
            String template =
                    "The expected table{origin} has no `op` column, but the changelog is updating";
            throw Failure.of(INVALID_EXPECTATION, template, origin)
                    .advice(
                            "Give each change its kind (+I, -U, +U, -D) in a leading `op` column, or check the final table with rows().")
                    .toError();
        }
        int[] cellIndexes =
                comparedNames.stream()
                        .mapToInt(n -> header.getCellIndex(known.indexOf(n)))
                        .toArray();
        for (TextTable.Line line = first; line != null; line = table.readRow()) {
            Row values = Row.withPositions(comparedNames.size());
            for (int i = 0; i < comparedNames.size(); i++) {
                String cell = line.cells().get(cellIndexes[i]);
                values.setField(i, convert(i, new Literal(cell, Literal.Source.CELL)));
            }
            storeRow(header.getKindIndex() < 0 ? RowKind.INSERT : parseKind(line, header), values);
        }
    }

    private RowKind parseKind(TextTable.Line line, TableHeader header) {
        try {
            return TableHeader.parseKind(line.cells().get(header.getKindIndex()));
        } catch (IllegalArgumentException e) {
            throw createRowError(": " + e.getMessage());
        }
    }

    private boolean requiresKinds() {
        return actual.result().isChangelog() && actual.result().changelog().updating();
    }

    private void validateColumnNames(Collection<String> named, String subject) {
        List<String> unknown = filterNames(named, name -> !allNames.contains(name));
        if (!unknown.isEmpty()) {
            String template = "{subject} names {columns}, but the columns are {known}";
            throw Failure.of(
                            INVALID_EXPECTATION,
                            template,
                            subject,
                            formatNames(unknown),
                            formatNames(allNames))
                    .toError();
        }
        List<String> omitted = filterNames(comparedNames, name -> !named.contains(name));
        if (!omitted.isEmpty()) {
            String advice = "Name every column, or choose some with {select} or {ignore}.";
            throw Failure.of(
                            INVALID_EXPECTATION,
                            "{subject} omits {columns}",
                            subject,
                            formatNames(omitted))
                    .advice(advice, ApiName.ON_COLUMNS, ApiName.IGNORING_COLUMNS)
                    .toError();
        }
        List<String> ignored = actual.options().ignored();
        List<String> unchecked =
                filterNames(named, n -> !comparedNames.contains(n) && !ignored.contains(n));
        if (!unchecked.isEmpty()) {
            String template = "{subject} names {columns}, but only {compared} would be compared";
            throw Failure.of(
                            INVALID_EXPECTATION,
                            template,
                            subject,
                            formatNames(unchecked),
                            formatNames(comparedNames))
                    .toError();
        }
    }

    private static List<String> filterNames(Collection<String> names, Predicate<String> predicate) {
        return names.stream().filter(predicate).toList();
    }

    private @Nullable Object convert(int column, @Nullable Object input) {
        try {
            return converters.get(column).convert(input);
        } catch (IllegalArgumentException strictError) {
            // Flink's results can violate their type, as the NULLs of a key-only delete do.
            Object value;
            try {
                value =
                        ValueConverter.lenient(columns.getType(column), columns.getZone())
                                .convert(input);
            } catch (IllegalArgumentException lenientError) {
                throw createValueError(column, strictError);
            }
            var occurring = actualValues.computeIfAbsent(column, this::collectActualValues);
            if (!occurring.contains(columns.canonicalize(column, value))) {
                throw createValueError(column, strictError);
            }
            return value;
        }
    }

    private AssertionError createValueError(int column, IllegalArgumentException strictError) {
        return createRowError(
                ", column `" + comparedNames.get(column) + "`: " + strictError.getMessage());
    }

    private Set<@Nullable Object> collectActualValues(int column) {
        Set<@Nullable Object> values = new HashSet<>();
        for (int i = 0; i < actual.result().size(); i++) {
            Row row = columns.project(actual.result().getRow(i));
            values.add(columns.canonicalize(column, row.getField(column)));
        }
        return values;
    }

    private void storeRow(RowKind kind, Row values) {
        if (kind != RowKind.INSERT && !actual.result().isChangelog()) {
            throw describeRowError(" is a " + kind.shortString() + ", but final rows have no kinds")
                    .advice(
                            "Write rowOf(...) or omit the `op` column. To check changes, omit rows().")
                    .toError();
        }
        int index = rows.addRow();
        for (int i = 0; i < comparedNames.size(); i++) {
            rows.set(index, i, values.getField(i));
        }
        rows.set(index, comparedNames.size(), kind);
    }

    private AssertionError createRowError(String messageSuffix) {
        return describeRowError(messageSuffix).toError();
    }

    private Failure.Builder describeRowError(String messageSuffix) {
        String number = String.valueOf(rows.size() + 1);
        String template = "Expected row {number}{origin}{problem}";
        return Failure.of(INVALID_EXPECTATION, template, number, origin, messageSuffix);
    }
}

package dev.tabletestkit.internal.data.changelog;

import dev.tabletestkit.internal.data.codec.ValueConverter;
import dev.tabletestkit.internal.data.codec.ValuePrinter;
import dev.tabletestkit.internal.util.text.TableHeader;
import dev.tabletestkit.internal.util.text.TextTable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** A selection of result columns. Projects, canonicalizes and formats their values. */
public final class ResultColumns {

    private final List<String> names;
    private final ZoneId zone;
    private final int[] positions;
    private final LogicalType[] types;
    private final @Nullable ValueConverter[] nestedConverters;
    private final List<ValuePrinter> printers = new ArrayList<>();
    private final boolean includesAll;

    /** Selects the columns {@code names}, which must all exist in {@code changelog}. */
    public ResultColumns(RecordedChangelog changelog, List<String> names) {
        List<String> allNames = changelog.schema().getColumnNames();
        List<Column> columns = changelog.schema().getColumns();
        this.names = names;
        this.zone = changelog.zone();
        this.positions = new int[names.size()];
        this.types = new LogicalType[names.size()];
        this.nestedConverters = new ValueConverter[names.size()];
        this.includesAll = names.equals(allNames);
        for (int i = 0; i < positions.length; i++) {
            positions[i] = allNames.indexOf(names.get(i));
            types[i] = columns.get(positions[i]).getDataType().getLogicalType();
            // A structured type's class may lack equals(), so the converter produces a Row.
            nestedConverters[i] =
                    types[i].getChildren().isEmpty()
                            ? null
                            : ValueConverter.lenient(types[i], zone);
        }
    }

    static ResultColumns allOf(RecordedChangelog changelog) {
        return new ResultColumns(changelog, changelog.schema().getColumnNames());
    }

    public List<String> getNames() {
        return names;
    }

    public LogicalType getType(int column) {
        return types[column];
    }

    public ZoneId getZone() {
        return zone;
    }

    /** Projects a result row onto the selected columns. */
    public Row project(Row row) {
        return includesAll ? row : Row.project(row, positions);
    }

    /** Converts a projected row to its canonical form for comparison. */
    public CanonicalRow toCanonicalRow(Row projected) {
        @Nullable Object[] values = new Object[positions.length];
        for (int i = 0; i < positions.length; i++) {
            values[i] = canonicalize(i, projected.getField(i));
        }
        return new CanonicalRow(values);
    }

    /** Converts one value to its canonical form for comparison. */
    public @Nullable Object canonicalize(int column, @Nullable Object value) {
        ValueConverter converter = nestedConverters[column];
        return CanonicalRow.canonicalize(converter == null ? value : converter.convert(value));
    }

    /** Formats one value of a projected row. */
    public String formatValue(int column, Row projected) {
        if (printers.isEmpty()) {
            for (LogicalType type : types) {
                printers.add(new ValuePrinter(type, zone));
            }
        }
        return printers.get(column).print(projected.getField(column));
    }

    /** Formats a projected row as table cells, preceded by {@code kind} if it is not null. */
    public List<String> formatRow(@Nullable RowKind kind, Row projected) {
        List<String> cells = new ArrayList<>();
        if (kind != null) {
            cells.add(kind.shortString());
        }
        for (int i = 0; i < positions.length; i++) {
            cells.add(formatValue(i, projected));
        }
        return cells;
    }

    /** Renders {@code lines} as a text table with a header. */
    public String formatTable(boolean withKinds, List<List<String>> lines) {
        List<String> header = new ArrayList<>(names);
        if (withKinds) {
            header.add(0, TableHeader.KIND_COLUMN);
        }
        return TextTable.render(header, lines);
    }
}

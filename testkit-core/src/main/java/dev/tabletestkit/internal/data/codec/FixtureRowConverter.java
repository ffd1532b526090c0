package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.data.codec.Literal.Source;
import dev.tabletestkit.internal.util.LazyLists;
import dev.tabletestkit.internal.util.text.Quoting;
import dev.tabletestkit.internal.util.text.TableHeader;
import dev.tabletestkit.internal.util.text.TextTable;
import dev.tabletestkit.internal.util.text.TextTableReader;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Converts fixture rows to the column types of a table, without loss.
 *
 * <p>The results are new positional rows that share nothing mutable with the input. One invalid
 * value fails the whole call with an {@link IllegalArgumentException} that names the table, row,
 * column and value.
 */
public final class FixtureRowConverter {

    private final String tableName;
    private final List<String> names;
    private final ValueCodec[] codecs;
    private final @Nullable List<Integer> deleteKey;

    /** Creates a converter for {@code columns}; {@code zone} is the session time zone. */
    public FixtureRowConverter(String tableName, List<Column> columns, ZoneId zone) {
        this.tableName = tableName;
        this.names = columns.stream().map(Column::getName).toList();
        this.codecs =
                columns.stream()
                        .map(c -> ValueCodec.of(c.getDataType().getLogicalType(), zone, true))
                        .toArray(ValueCodec[]::new);
        this.deleteKey = null;
    }

    private FixtureRowConverter(FixtureRowConverter original, List<Integer> deleteKey) {
        this.tableName = original.tableName;
        this.names = original.names;
        this.codecs = original.codecs;
        this.deleteKey = List.copyOf(deleteKey);
    }

    /** Returns a converter that allows NULL in the non-key columns of a {@code -D}. */
    public FixtureRowConverter withKeyOnlyDeletes(List<Integer> keyPositions) {
        return new FixtureRowConverter(this, keyPositions);
    }

    public List<String> getColumnNames() {
        return names;
    }

    public boolean isNumeric(int column) {
        return codecs[column].type.is(LogicalTypeFamily.NUMERIC);
    }

    /** Converts the positional or named rows. */
    public void convert(List<Row> rows, Consumer<Row> converted) {
        for (int i = 0; i < rows.size(); i++) {
            try {
                converted.accept(convert(rows.get(i)));
            } catch (CodecException e) {
                throw createError("row " + (i + 1) + e.getMessage());
            }
        }
    }

    /** Converts a text table. {@code origin} is empty or ends in a comma and a space. */
    public void parseTable(String textTable, String origin, Consumer<Row> converted) {
        TextTableReader table = withErrorContext(origin, () -> new TextTableReader(textTable));
        TextTable.Line headerLine = table.getHeader();
        TableHeader header =
                matchHeader(headerLine.cells(), origin + "line " + headerLine.number());
        TextTable.Line next;
        for (int count = 1; (next = withErrorContext(origin, table::readRow)) != null; count++) {
            TextTable.Line line = next;
            int rowNumber = count;
            List<String> texts = line.cells();
            var cells = LazyLists.of(texts.size(), i -> new Literal(texts.get(i), Source.CELL));
            IntFunction<String> location =
                    _ ->
                            origin.isEmpty()
                                    ? "row " + rowNumber + " (line " + line.number() + ")"
                                    : origin + "line " + line.number();
            converted.accept(convert(header, cells, location));
        }
    }

    private <T extends @Nullable Object> T withErrorContext(String origin, Supplier<T> action) {
        try {
            return action.get();
        } catch (IllegalArgumentException e) {
            throw createError(origin + e.getMessage());
        }
    }

    /** Matches header names to the columns; {@code location} is used in errors. */
    public TableHeader matchHeader(List<String> input, String location) {
        return withErrorContext(location + ": ", () -> TableHeader.match(input, names));
    }

    /**
     * Converts the cells of one row: {@link Literal}s, lists and maps of them, or nulls.
     *
     * @param location returns the location of a cell by index, or of the whole row for -1
     */
    public Row convert(
            TableHeader header,
            List<? extends @Nullable Object> cells,
            IntFunction<String> location) {
        int cell = header.getKindIndex();
        try {
            RowKind kind = cell < 0 ? RowKind.INSERT : parseKind(cells.get(cell));
            Row row = Row.withPositions(kind, codecs.length);
            for (int column = 0; column < codecs.length; column++) {
                cell = header.getCellIndex(column);
                if (cell < 0) {
                    checkOmittable(row.getKind(), column);
                } else {
                    setField(row, column, cells.get(cell));
                }
            }
            return row;
        } catch (CodecException e) {
            throw createError(location.apply(cell) + e.getMessage());
        }
    }

    /** Returns an error about this table's input. */
    public IllegalArgumentException createError(String detail) {
        return new IllegalArgumentException("Table `" + tableName + "`, " + detail);
    }

    private Row convert(@Nullable Row input) {
        if (input == null) {
            throw new CodecException(": it is null");
        }
        Row row = Row.withPositions(input.getKind(), codecs.length);
        Set<String> inputNames = RowCodec.findNamesToMatch(input, names);
        if (inputNames != null) {
            setByName(row, input, inputNames);
            return row;
        }
        if (input.getArity() != codecs.length) {
            String text = ValueConversionException.describeValue(input);
            String columns = TableHeader.formatNames(names);
            throw new CodecException(
                    ": %s has %s values, but the table has %s columns: %s"
                            .formatted(text, input.getArity(), codecs.length, columns));
        }
        for (int column = 0; column < codecs.length; column++) {
            setField(row, column, input.getField(column));
        }
        return row;
    }

    private void setByName(Row row, Row input, Set<String> inputNames) {
        for (String name : inputNames) {
            if (!names.contains(name)) {
                throw new CodecException(": " + TableHeader.describeUnknown(name, names));
            }
        }
        for (int column = 0; column < codecs.length; column++) {
            if (inputNames.contains(names.get(column))) {
                setField(row, column, input.getField(names.get(column)));
            } else {
                checkOmittable(row.getKind(), column);
            }
        }
    }

    private void setField(Row row, int column, @Nullable Object value) {
        ValueCodec codec = codecs[column];
        if (isOptionalInDelete(row.getKind(), column) && codec.isNull(value)) {
            return;
        }
        try {
            row.setField(column, codec.convert(value));
        } catch (ValueConversionException error) {
            throw createColumnError(names.get(column), error.getMessage());
        }
    }

    private void checkOmittable(RowKind kind, int column) {
        LogicalType type = codecs[column].type;
        if (!type.isNullable() && !isOptionalInDelete(kind, column)) {
            throw createColumnError(
                    names.get(column), "it is omitted, but its type is " + type.asSummaryString());
        }
    }

    /** The message is a suffix, so that a row's location is formatted only on error. */
    private static CodecException createColumnError(String column, @Nullable String cause) {
        return new CodecException(", column `" + column + "`: " + cause);
    }

    private boolean isOptionalInDelete(RowKind kind, int column) {
        return kind == RowKind.DELETE && deleteKey != null && !deleteKey.contains(column);
    }

    private static RowKind parseKind(@Nullable Object cell) {
        try {
            return TableHeader.parseKind(
                    cell instanceof Literal(String text, _)
                            ? Quoting.strip(text)
                            : ValueConversionException.describeValue(cell));
        } catch (IllegalArgumentException e) {
            throw createColumnError(TableHeader.KIND_COLUMN, e.getMessage());
        }
    }
}

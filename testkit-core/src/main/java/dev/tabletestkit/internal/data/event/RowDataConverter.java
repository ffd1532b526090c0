package dev.tabletestkit.internal.data.event;

import dev.tabletestkit.internal.data.codec.ExternalTypes;
import dev.tabletestkit.internal.util.LruCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.RowUtils;
import org.jspecify.annotations.Nullable;

/** Converts rows of one type between Flink's default Java classes and its internal ones. */
public final class RowDataConverter {

    private static final LruCache<RowType, RowDataConverter> CACHE = new LruCache<>(512);

    private final List<DataStructureConverter<Object, Object>> converters = new ArrayList<>();
    private final RowData.FieldGetter[] getters;
    private final LinkedHashMap<String, Integer> positionByName = new LinkedHashMap<>();

    /** For each column, whether conversion cannot fail and can therefore be deferred. */
    private final boolean[] deferrable;

    /** Converters for flat rows are stateless, so they are cached across tests. */
    public static RowDataConverter of(RowType type) {
        return isFlat(type)
                ? CACHE.getOrCompute(type, () -> new RowDataConverter(type))
                : new RowDataConverter(type);
    }

    /**
     * Returns whether no column has a nested or user-defined type, so that conversion is
     * thread-safe.
     */
    private static boolean isFlat(RowType type) {
        return type.getChildren().stream()
                .allMatch(column -> column.is(LogicalTypeFamily.PREDEFINED));
    }

    private RowDataConverter(RowType type) {
        getters = createFieldGetters(type);
        deferrable = new boolean[getters.length];
        for (RowType.RowField field : type.getFields()) {
            DataStructureConverter<Object, Object> converter =
                    DataStructureConverters.getConverter(
                            ExternalTypes.of(field.getType().copy(true)));
            converter.open(Thread.currentThread().getContextClassLoader());
            deferrable[converters.size()] =
                    field.getType()
                            .isAnyOf(
                                    LogicalTypeFamily.CHARACTER_STRING,
                                    LogicalTypeFamily.TIMESTAMP);
            positionByName.put(field.getName(), converters.size());
            converters.add(converter);
        }
    }

    /** Returns getters that allow NULL in any column. */
    static RowData.FieldGetter[] createFieldGetters(RowType type) {
        RowData.FieldGetter[] getters = new RowData.FieldGetter[type.getFieldCount()];
        Arrays.setAll(getters, i -> RowData.createFieldGetter(type.getTypeAt(i).copy(true), i));
        return getters;
    }

    /** Makes every column nullable: a key-only delete holds NULL in NOT NULL columns. */
    public static RowType toNullable(RowType type) {
        List<RowType.RowField> fields = new ArrayList<>();
        for (RowType.RowField field : type.getFields()) {
            fields.add(new RowType.RowField(field.getName(), field.getType().copy(true)));
        }
        return new RowType(fields);
    }

    public static boolean hasMutableValues(RowType type) {
        return type.getChildren().stream().anyMatch(RowDataConverter::isMutable);
    }

    /** Returns whether Java values of {@code type} are mutable. */
    public static boolean isMutable(LogicalType type) {
        return !type.is(LogicalTypeFamily.PREDEFINED) || type.is(LogicalTypeFamily.BINARY_STRING);
    }

    /** Converts {@code row}, which must support access by position. */
    public GenericRowData toInternal(Row row) {
        GenericRowData internal = new GenericRowData(row.getKind(), getters.length);
        for (int i = 0; i < getters.length; i++) {
            internal.setField(i, converters.get(i).toInternalOrNull(row.getField(i)));
        }
        return internal;
    }

    public Row toExternal(RowData row) {
        @Nullable Object[] values = new Object[getters.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = converters.get(i).toExternalOrNull(getters[i].getFieldOrNull(row));
        }
        return RowUtils.createRowWithNamedPositions(row.getRowKind(), values, positionByName);
    }

    /**
     * Appends the values and then the kind of {@code row} to {@code rows}, applying the conversions
     * of {@link #toExternal} that cannot be deferred.
     */
    public void packRow(RowData row, PackedRows rows) {
        int index = rows.addRow();
        for (int i = 0; i < getters.length; i++) {
            Object value = getters[i].getFieldOrNull(row);
            rows.set(index, i, deferrable[i] ? value : converters.get(i).toExternalOrNull(value));
        }
        rows.set(index, getters.length, row.getRowKind());
    }

    /** Applies the deferred conversions and returns a new row. */
    public Row unpackRow(PackedRows rows, int index) {
        @Nullable Object[] values = new Object[getters.length];
        for (int i = 0; i < values.length; i++) {
            Object value = rows.get(index, i);
            values[i] = deferrable[i] ? converters.get(i).toExternalOrNull(value) : value;
        }
        return RowUtils.createRowWithNamedPositions(
                (RowKind) rows.get(index, values.length), values, positionByName);
    }

    /** Returns the row type of a schema whose columns are all physical. */
    public static RowType getRowType(ResolvedSchema schema) {
        return (RowType) schema.toPhysicalRowDataType().getLogicalType();
    }
}

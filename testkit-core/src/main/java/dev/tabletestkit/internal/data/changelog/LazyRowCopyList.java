package dev.tabletestkit.internal.data.changelog;

import dev.tabletestkit.internal.data.codec.ExternalTypes;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import java.util.AbstractList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.RandomAccess;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.runtime.typeutils.ExternalSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.RowUtils;
import org.jspecify.annotations.Nullable;

/**
 * Deep copies of result rows with named fields, for user code. Each is created on first access,
 * since most checks read none.
 */
final class LazyRowCopyList extends AbstractList<Row> implements RandomAccess {

    private final ResultView result;
    private final List<Column> columns;
    private final LinkedHashMap<String, Integer> positionByName = new LinkedHashMap<>();
    private final @Nullable Row[] copies;
    private final LinkedHashMap<Integer, TypeSerializer<Object>> serializers =
            new LinkedHashMap<>();

    LazyRowCopyList(ResultView result) {
        this.result = result;
        this.columns = result.changelog().schema().getColumns();
        this.copies = new Row[result.size()];
        for (Column column : columns) {
            positionByName.put(column.getName(), positionByName.size());
        }
    }

    ResultView getResult() {
        return result;
    }

    @Override
    public int size() {
        return copies.length;
    }

    @Override
    public synchronized Row get(int index) {
        Row copy = copies[index];
        if (copy == null) {
            Row row = result.getRow(index);
            copy = copyRow(result.getKind(row), row);
            copies[index] = copy;
        }
        return copy;
    }

    private Row copyRow(RowKind kind, Row row) {
        @Nullable Object[] fields = new Object[columns.size()];
        for (int i = 0; i < fields.length; i++) {
            Object value = row.getField(i);
            fields[i] =
                    value != null && RowDataConverter.isMutable(getColumnType(i))
                            ? getSerializer(i).copy(value)
                            : value;
        }
        return RowUtils.createRowWithNamedPositions(kind, fields, positionByName);
    }

    private TypeSerializer<Object> getSerializer(int column) {
        return serializers.computeIfAbsent(
                column, i -> ExternalSerializer.of(ExternalTypes.of(getColumnType(i))));
    }

    private LogicalType getColumnType(int column) {
        return columns.get(column).getDataType().getLogicalType();
    }
}

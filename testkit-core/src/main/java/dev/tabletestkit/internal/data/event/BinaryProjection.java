package dev.tabletestkit.internal.data.event;

import java.util.List;
import java.util.function.Function;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/** Projects rows to Flink's binary format, in which equal values have equal bytes. */
public final class BinaryProjection {

    private final ProjectedRowData view;
    private final RowDataSerializer serializer;

    public BinaryProjection(RowType type, List<Integer> positions) {
        view = ProjectedRowData.from(positions.stream().mapToInt(Integer::intValue).toArray());
        serializer =
                new RowDataSerializer(
                        positions.stream()
                                .map(position -> type.getTypeAt(position).copy(true))
                                .toArray(LogicalType[]::new));
    }

    /** Projects changes of {@code type}. Columns that it lacks are always NULL, so omitted. */
    public static Function<Event.Change, RowData> byName(RowType type, List<String> columns) {
        BinaryProjection projection =
                new BinaryProjection(
                        type,
                        columns.stream()
                                .map(type::getFieldIndex)
                                .filter(position -> position >= 0)
                                .toList());
        return change -> projection.project(change.toRowData());
    }

    /** Projects a whole row. The result's kind is always INSERT. */
    public RowData project(RowData row) {
        return toBinary(view.replaceRow(row));
    }

    public RowData toBinary(RowData projected) {
        RowData copy = serializer.toBinaryRow(projected).copy();
        copy.setRowKind(RowKind.INSERT);
        return copy;
    }

    /** Projects {@code primaryKey}, or the whole row if {@code primaryKey} is empty. */
    public static BinaryProjection ofRowKey(RowType type, List<String> primaryKey) {
        List<String> columns = primaryKey.isEmpty() ? type.getFieldNames() : primaryKey;
        return new BinaryProjection(type, columns.stream().map(type::getFieldIndex).toList());
    }
}

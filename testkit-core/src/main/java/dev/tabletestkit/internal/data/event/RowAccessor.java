package dev.tabletestkit.internal.data.event;

import org.apache.flink.table.data.GenericRowData;
import org.jspecify.annotations.Nullable;

/** Provides values by row and column index. */
public interface RowAccessor {
    @Nullable Object get(int row, int column);

    /** Returns a view of a single row, without copying it. */
    static RowAccessor of(GenericRowData rowData) {
        return (row, column) -> rowData.getField(column);
    }
}

package dev.tabletestkit.internal.data.event;

import java.util.Objects;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Stores the rows that one writer adds to a table, and creates their change events. */
public final class ChangeStore {
    private final TableId table;
    private final RowType type;
    private final RowData.FieldGetter[] getters;

    /** Each row's values, followed by its kind. */
    private final PackedRows rows;

    public ChangeStore(TableId table, RowType type) {
        this.table = table;
        this.type = type;
        getters = RowDataConverter.createFieldGetters(type);
        rows = new PackedRows(getters.length + 1);
    }

    public int size() {
        return rows.size();
    }

    /** Adds {@code row}, taking ownership of its nested values, and returns its index. */
    public int add(RowData row) {
        int index = rows.addRow();
        for (int column = 0; column < getters.length; column++) {
            rows.set(
                    index,
                    column,
                    row instanceof GenericRowData generic
                            ? generic.getField(column)
                            : getters[column].getFieldOrNull(row));
        }
        rows.set(index, getters.length, row.getRowKind());
        return index;
    }

    public Event.Change createChange(
            int index, int inputNumber, @Nullable Event origin, long time) {
        RowKind kind = (RowKind) Objects.requireNonNull(rows.get(index, getters.length));
        return new Event.Change(table, type, kind, rows, index, inputNumber, origin, time, null);
    }
}

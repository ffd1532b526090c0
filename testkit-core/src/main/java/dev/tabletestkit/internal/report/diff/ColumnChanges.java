package dev.tabletestkit.internal.report.diff;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.table.types.logical.LogicalType;

/** The columns that a transformation added, replaced and dropped. */
public record ColumnChanges(List<String> added, List<String> replaced, List<String> dropped) {

    /**
     * Classifies the columns of two schemas. A column in both is replaced if its type changed or it
     * is in {@code recomputed}.
     */
    public static ColumnChanges between(
            ComparedSchema before,
            ComparedSchema after,
            Set<String> recomputed,
            SchemaOptions options) {
        List<String> added = new ArrayList<>();
        List<String> replaced = new ArrayList<>();
        for (Map.Entry<String, LogicalType> column : after.columns().entrySet()) {
            String name = column.getKey();
            LogicalType oldType = before.columns().get(name);
            if (oldType == null) {
                added.add(name);
            } else if (recomputed.contains(name)
                    || !SchemaComparison.diffTypes(name, oldType, column.getValue(), options)
                            .isEmpty()) {
                replaced.add(name);
            }
        }
        List<String> dropped = before.getColumnNames();
        dropped.removeAll(after.columns().keySet());
        return new ColumnChanges(added, replaced, dropped);
    }
}

package dev.tabletestkit.internal.data.event;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeCasts;
import org.jspecify.annotations.Nullable;

/**
 * Maps a table's changes to one reader's row type, by column name. The types differ if the planner
 * drops metadata columns, a sink omits virtual ones, or the table was altered.
 */
public final class ColumnMapping {

    private final RowType target;
    private @Nullable RowType source;

    /** For each target column, its index in the source type, or -1. */
    private final int[] positions;

    private final List<@Nullable UnaryOperator<Object>> casts;

    private final Set<String> metadataColumns;
    private final ZoneId zone;

    public ColumnMapping(RowType target) {
        this(target, Set.of(), ZoneOffset.UTC);
    }

    /** A change may lack the {@code metadataColumns} or store them with another type. */
    public ColumnMapping(RowType target, Set<String> metadataColumns, ZoneId zone) {
        this.target = target;
        this.metadataColumns = metadataColumns;
        this.zone = zone;
        positions = new int[target.getFieldCount()];
        casts = new ArrayList<>(Collections.nCopies(positions.length, null));
    }

    /** Returns a new row, whose kind the reader may overwrite. */
    @SuppressWarnings("ReferenceEquality") // All changes of one call share the RowType instance.
    public GenericRowData mapChange(Event.Change change) {
        if (change.type() != source) {
            resolveLayout(change);
            source = change.type();
        }
        GenericRowData row = new GenericRowData(change.kind(), positions.length);
        for (int i = 0; i < positions.length; i++) {
            Object value = positions[i] < 0 ? null : change.getValue(positions[i]);
            UnaryOperator<Object> cast = casts.get(i);
            row.setField(i, value == null || cast == null ? value : cast.apply(value));
        }
        return row;
    }

    private void resolveLayout(Event.Change change) {
        source = null;
        for (int i = 0; i < positions.length; i++) {
            RowType.RowField field = target.getFields().get(i);
            positions[i] = change.type().getFieldIndex(field.getName());
            if (positions[i] >= 0) {
                casts.set(
                        i,
                        findCast(change, change.type().getTypeAt(positions[i]).copy(true), field));
            } else if (!field.getType().isNullable()
                    && !metadataColumns.contains(field.getName())) {
                throw createMismatchError(change, field, "no value for it");
            }
        }
    }

    /** Returns null if no cast is needed. */
    private @Nullable UnaryOperator<Object> findCast(
            Event.Change change, LogicalType sourceType, RowType.RowField field) {
        return LogicalTypeCasts.supportsAvoidingCast(sourceType, field.getType().copy(true))
                ? null
                : MetadataCasts.findCast(sourceType, field.getType(), zone)
                        .filter(_ -> metadataColumns.contains(field.getName()))
                        .orElseThrow(() ->
                                createMismatchError(change, field, "values of type " + sourceType));
    }

    private static IllegalStateException createMismatchError(
            Event.Change change, RowType.RowField field, String actual) {
        return new IllegalStateException(
                "Column `%s` of table `%s` is %s, but the table contains rows with %s."
                        .formatted(field.getName(), change.table(), field.getType(), actual));
    }
}

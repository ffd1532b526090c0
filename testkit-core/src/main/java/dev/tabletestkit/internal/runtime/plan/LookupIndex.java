package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.data.changelog.KeyedMaterializer;
import dev.tabletestkit.internal.data.event.BinaryProjection;
import dev.tabletestkit.internal.data.event.ColumnMapping;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** The current rows of a table, indexed by the key of one lookup join. */
public final class LookupIndex {

    private final ColumnMapping mapping;
    private final Function<Event.Change, @Nullable GenericRowData> rowMapper;
    private final RowDataSerializer serializer;
    private final BinaryProjection lookupKey;
    private final BinaryProjection identityKey;
    private final boolean hasPrimaryKey;
    private final KeyedMaterializer<RowData, RowData> rows;

    /** For each lookup key, the latest row of each identity key, in insertion order. */
    private final Map<RowData, Map<RowData, RowData>> byLookupKey = new HashMap<>();

    public LookupIndex(LookupPort port) {
        RowType type = port.type();
        RowType storedType = port.readSpec().layout().type();
        List<String> primaryKey = port.readSpec().primaryKey();
        mapping = new ColumnMapping(storedType);
        rowMapper = port.pushDown().createEvaluator(type);
        serializer = new RowDataSerializer(RowDataConverter.toNullable(type));
        hasPrimaryKey = !primaryKey.isEmpty();
        rows = new KeyedMaterializer<>(hasPrimaryKey);
        lookupKey = new BinaryProjection(type, port.lookupKey());
        identityKey = BinaryProjection.ofRowKey(storedType, primaryKey);
    }

    /** Applies a change as a database would: by primary key, or else by the whole row. */
    public synchronized void applyChange(Event.Change change) {
        boolean isAddition =
                change.kind() == RowKind.INSERT || change.kind() == RowKind.UPDATE_AFTER;
        RowData id = identityKey.project(mapping.mapChange(change));
        if (hasPrimaryKey || !isAddition) {
            removeRow(id);
        }
        GenericRowData row = isAddition ? rowMapper.apply(change) : null;
        if (row != null) {
            row.setRowKind(RowKind.INSERT);
            rows.addRow(id, row);
            byLookupKey
                    .computeIfAbsent(lookupKey.project(row), _ -> new LinkedHashMap<>())
                    .put(id, row);
        }
    }

    private void removeRow(RowData id) {
        RowData removed = rows.retractRow(id);
        if (removed != null) {
            Objects.requireNonNull(byLookupKey.get(lookupKey.project(removed)))
                    .compute(id, (key, _) -> rows.getLatestRow(key));
        }
    }

    synchronized List<RowData> findRows(RowData key) {
        List<RowData> matches = new ArrayList<>();
        byLookupKey
                .getOrDefault(lookupKey.toBinary(key), Map.of())
                .forEach((id, latest) -> {
                    rows.getOlderRows(id).forEach(row -> matches.add(serializer.copy(row)));
                    matches.add(serializer.copy(latest));
                });
        return matches;
    }
}

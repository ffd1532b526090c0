package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.codec.ValueConverter;
import dev.tabletestkit.internal.data.event.BinaryProjection;
import dev.tabletestkit.internal.data.event.ColumnMapping;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;

/** Matches the earlier changes of a table that an INSERT OVERWRITE removes. */
final class OverwritePredicate implements Predicate<Event.Change> {

    private final TableId table;
    private final RowType partitionType;
    private final ColumnMapping partitionMapping;
    private final BinaryProjection keyProjection;
    private final Set<RowData> partitions = new HashSet<>();

    OverwritePredicate(
            SinkPort port, SinkPort.Overwrite overwrite, List<Event.Change> written, ZoneId zone) {
        table = port.table();
        List<String> keys = overwrite.partitionKeys();
        List<RowType.RowField> fields = port.getType().getFields();
        partitionType =
                new RowType(
                        keys.stream()
                                .map(key -> fields.get(port.getType().getFieldIndex(key)))
                                .toList());
        partitionMapping = new ColumnMapping(partitionType);
        keyProjection =
                new BinaryProjection(
                        partitionType, IntStream.range(0, keys.size()).boxed().toList());
        if (overwrite.staticPartition().size() == keys.size()) {
            partitions.add(
                    keyProjection.project(parsePartition(overwrite.staticPartition(), zone)));
        }
        for (Event.Change change : written) {
            if (change.table().equals(table)) {
                partitions.add(keyProjection.project(partitionMapping.mapChange(change)));
            }
        }
    }

    private RowData parsePartition(Map<String, String> partition, ZoneId zone) {
        Row values = new Row(partitionType.getFieldCount());
        for (int i = 0; i < values.getArity(); i++) {
            String text =
                    Objects.requireNonNull(partition.get(partitionType.getFieldNames().get(i)));
            LogicalType type = partitionType.getTypeAt(i);
            boolean isText = type.is(LogicalTypeFamily.CHARACTER_STRING);
            values.setField(i, isText ? text : new ValueConverter(type, zone).parse(text));
        }
        return RowDataConverter.of(partitionType).toInternal(values);
    }

    @Override
    public boolean test(Event.Change change) {
        return change.table().equals(table)
                && partitions.contains(keyProjection.project(partitionMapping.mapChange(change)));
    }
}

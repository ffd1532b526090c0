package dev.tabletestkit.internal.data.event;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.utils.LogicalTypeCasts;
import org.jspecify.annotations.Nullable;

/**
 * Converts between a connector's type for a metadata key and the type that a table declares for it.
 * Tests write and read the declared type.
 */
public final class MetadataCasts {
    private MetadataCasts() {}

    /** Returns empty for unsupported types. The cast does not accept null. */
    public static Optional<UnaryOperator<Object>> findCast(
            LogicalType from, LogicalType to, ZoneId zone) {
        if (LogicalTypeCasts.supportsAvoidingCast(from.copy(true), to.copy(true))
                || areBothIn(from, to, LogicalTypeFamily.CHARACTER_STRING)
                || areBothIn(from, to, LogicalTypeFamily.BINARY_STRING)) {
            return Optional.of(UnaryOperator.identity());
        }
        if (areBothIn(from, to, LogicalTypeFamily.TIMESTAMP)) {
            return Optional.of(value -> convertTimestamp((TimestampData) value, from, to, zone));
        }
        if (from.isAnyOf(LogicalTypeRoot.INTEGER, LogicalTypeRoot.BIGINT)
                && to.isAnyOf(LogicalTypeRoot.INTEGER, LogicalTypeRoot.BIGINT)) {
            return Optional.of(value ->
                    to.is(LogicalTypeRoot.BIGINT)
                            ? (Object) ((Number) value).longValue()
                            : (Object) Math.toIntExact(((Number) value).longValue()));
        }
        if (from.is(LogicalTypeFamily.CHARACTER_STRING) && to.is(LogicalTypeFamily.BINARY_STRING)) {
            return Optional.of(value -> ((StringData) value).toBytes());
        }
        if (from.is(LogicalTypeFamily.BINARY_STRING) && to.is(LogicalTypeFamily.CHARACTER_STRING)) {
            return Optional.of(value -> StringData.fromBytes((byte[]) value));
        }
        if (from instanceof MapType left
                && to instanceof MapType right
                && areBothIn(
                        left.getKeyType(),
                        right.getKeyType(),
                        LogicalTypeFamily.CHARACTER_STRING)) {
            return findCast(left.getValueType(), right.getValueType(), zone)
                    .map(values -> map -> convertMap((MapData) map, left.getValueType(), values));
        }
        return Optional.empty();
    }

    private static boolean areBothIn(
            LogicalType left, LogicalType right, LogicalTypeFamily family) {
        return left.is(family) && right.is(family);
    }

    private static TimestampData convertTimestamp(
            TimestampData time, LogicalType from, LogicalType to, ZoneId zone) {
        if (from.getTypeRoot() == to.getTypeRoot()) {
            return time;
        }
        return to.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
                ? TimestampData.fromInstant(time.toLocalDateTime().atZone(zone).toInstant())
                : TimestampData.fromLocalDateTime(LocalDateTime.ofInstant(time.toInstant(), zone));
    }

    private static MapData convertMap(
            MapData map, LogicalType valueType, UnaryOperator<Object> cast) {
        ArrayData.ElementGetter values = ArrayData.createElementGetter(valueType.copy(true));
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < map.size(); i++) {
            Object value = values.getElementOrNull(map.valueArray(), i);
            entries.put(
                    map.keyArray().isNullAt(i) ? null : map.keyArray().getString(i),
                    value == null ? null : cast.apply(value));
        }
        return new GenericMapData(entries);
    }
}

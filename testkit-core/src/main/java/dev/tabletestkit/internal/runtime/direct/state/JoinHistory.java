package dev.tabletestkit.internal.runtime.direct.state;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INTERVAL_FUNCTION;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INTERVAL_LEFT_CACHE;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INTERVAL_LEFT_EXPIRATION;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INTERVAL_LEFT_SIZE;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INTERVAL_LEFT_TIME_INDEX;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INTERVAL_LEFT_TYPE;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INTERVAL_RIGHT_CACHE;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INTERVAL_RIGHT_EXPIRATION;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INTERVAL_RIGHT_SIZE;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INTERVAL_RIGHT_TIME_INDEX;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INTERVAL_RIGHT_TYPE;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.STREAM_JOIN_LEFT_LATE_TAG;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.STREAM_JOIN_RIGHT_LATE_TAG;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.STREAM_JOIN_TIMERS;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.TEMPORAL_CONDITION;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.TEMPORAL_LEFT_STATE;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.TEMPORAL_LEFT_TIME_INDEX;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.TEMPORAL_LEFT_TYPE;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.TEMPORAL_RIGHT_STATE;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.TEMPORAL_RIGHT_TIME_INDEX;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.TEMPORAL_RIGHT_TYPE;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.TEMPORAL_TIMERS;

import dev.tabletestkit.internal.flink.access.FieldAccessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.co.IntervalJoinOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.util.RowDataUtil;
import org.apache.flink.table.runtime.operators.join.interval.IntervalJoinFunction;
import org.apache.flink.table.runtime.operators.join.interval.RowTimeIntervalJoin;
import org.apache.flink.table.runtime.operators.join.temporal.TemporalRowTimeJoinOperator;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * All rows that an event-time join has received. These joins have no late-row metric, so a row
 * counts as lost if it has a partner in this history that the join's state no longer contains.
 */
final class JoinHistory {

    private record Partition(int input, Object key) {}

    private final Map<Partition, NavigableMap<Long, List<RowData>>> rows = new HashMap<>();
    private final List<Runnable> undoLog = new ArrayList<>();

    private final Map<Integer, RowDataSerializer> serializers = new HashMap<>();
    private @Nullable StreamOperator<?> operator;
    private @Nullable Object join;

    /** Tracks {@code instance} from now on, if it is an event-time join. */
    void attachOperator(StreamOperator<?> instance) {
        operator = instance;

        join =
                switch (instance) {
                    case TemporalRowTimeJoinOperator _, IntervalJoinOperator<?, ?, ?, ?> _ ->
                            instance;
                    case AbstractUdfStreamOperator<?, ?> wrapper
                            when wrapper.getUserFunction()
                                    instanceof RowTimeIntervalJoin function ->
                            function;
                    default -> null;
                };
    }

    /** Returns an action that removes the rows recorded after this call. */
    Runnable createRollback() {
        int size = undoLog.size();
        return () -> {
            while (undoLog.size() > size) {
                undoLog.removeLast().run();
            }
        };
    }

    /** Returns whether the operator is an event-time join. */
    boolean isActive() {
        return join != null;
    }

    /** Records {@code element} before the join processes it, and returns true if it is lost. */
    boolean recordRow(int input, StreamRecord<Object> element, long watermark) throws Exception {
        if (join == null || operator == null) {
            return false;
        }
        if (join instanceof IntervalJoinOperator) {
            // The DataStream operator discards every row behind the watermark.
            var lateTag = input == 0 ? STREAM_JOIN_LEFT_LATE_TAG : STREAM_JOIN_RIGHT_LATE_TAG;
            return element.getTimestamp() < read(STREAM_JOIN_TIMERS).currentWatermark()
                    && lateTag.getOrNull(join) == null;
        }
        if (input == 0) {
            operator.setKeyContextElement1(element);
        } else {
            operator.setKeyContextElement2(element);
        }
        boolean isInterval = join instanceof RowTimeIntervalJoin;
        InternalTypeInfo<RowData> type =
                isInterval
                        ? read(input, INTERVAL_LEFT_TYPE, INTERVAL_RIGHT_TYPE)
                        : read(input, TEMPORAL_LEFT_TYPE, TEMPORAL_RIGHT_TYPE);
        RowData row =
                serializers
                        .computeIfAbsent(input, _ -> new RowDataSerializer(type.toRowType()))
                        .toBinaryRow((RowData) element.getValue())
                        .copy();

        int timeIndex =
                isInterval
                        ? read(input, INTERVAL_LEFT_TIME_INDEX, INTERVAL_RIGHT_TIME_INDEX)
                        : read(input, TEMPORAL_LEFT_TIME_INDEX, TEMPORAL_RIGHT_TIME_INDEX);
        long time = row.getLong(timeIndex);
        RowData key = (RowData) operator.getCurrentKey();
        boolean lost =
                isInterval
                        ? missesIntervalPartner(input, key, row, time)
                        : time <= Math.max(watermark, read(TEMPORAL_TIMERS).currentWatermark())
                                && (input == 0
                                        ? missesVersion(key, row, time)
                                        : missesProbeRow(key, row, time));
        NavigableMap<Long, List<RowData>> byTime = getRows(input, key);
        List<RowData> sameTime = byTime.computeIfAbsent(time, _ -> new ArrayList<>(1));
        sameTime.add(row);
        undoLog.add(() -> {
            sameTime.removeLast();
            byTime.remove(time, List.of());
        });
        return lost;
    }

    private boolean missesIntervalPartner(int input, RowData key, RowData row, long time)
            throws Exception {
        int other = 1 - input;
        long lower = time - read(other, INTERVAL_LEFT_SIZE, INTERVAL_RIGHT_SIZE);
        long upper = time + read(input, INTERVAL_LEFT_SIZE, INTERVAL_RIGHT_SIZE);
        if (lower > upper) {
            return false;
        }
        // The join skips its cache if the whole interval has expired, even before the cleanup.
        boolean readsCache =
                read(other, INTERVAL_LEFT_EXPIRATION, INTERVAL_RIGHT_EXPIRATION) < upper;
        MapState<Long, List<?>> cache = read(other, INTERVAL_LEFT_CACHE, INTERVAL_RIGHT_CACHE);
        IntervalJoinFunction function = read(INTERVAL_FUNCTION);
        List<RowData> matches = new ArrayList<>();
        for (var partners : getRows(other, key).subMap(lower, true, upper, true).entrySet()) {
            List<?> cached = readsCache ? cache.get(partners.getKey()) : null;
            if (cached == null || cached.size() < partners.getValue().size()) {
                function.setJoinKey(key);
                for (RowData partner : partners.getValue()) {
                    RowData left = input == 0 ? row : partner;
                    RowData right = input == 0 ? partner : row;
                    try {
                        function.join(left, right, new ListCollector<>(matches));
                    } catch (Exception _) {
                        // Flink never evaluates this pair, so the job must not fail on it.
                        return true;
                    }
                    if (!matches.isEmpty()) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** Returns true if the version that is valid at {@code time} has been cleaned up. */
    private boolean missesVersion(RowData key, RowData row, long time) throws Exception {
        var version = getRows(1, key).floorEntry(time);
        if (version == null
                || !RowDataUtil.isAccumulateMsg(version.getValue().getLast())
                || read(TEMPORAL_RIGHT_STATE).contains(version.getKey())) {
            return false;
        }
        try {
            return read(TEMPORAL_CONDITION).apply(row, version.getValue().getLast());
        } catch (RuntimeException _) {
            // As above, Flink never evaluates this pair.
            return true;
        }
    }

    /** Returns true if a probe row for which {@code version} is valid has already been joined. */
    private boolean missesProbeRow(RowData key, RowData version, long time) throws Exception {
        NavigableMap<Long, List<RowData>> versions = getRows(1, key);
        List<RowData> sameTime = versions.getOrDefault(time, List.of());
        RowKind kind = version.getRowKind();
        // A retraction carries the time of the version that it ends, not the time of the change.
        if (kind == RowKind.UPDATE_BEFORE
                || (kind == RowKind.DELETE && !sameTime.isEmpty())
                || sameTime.stream().anyMatch(old -> hasSameFields(old, version))) {
            return false;
        }
        long end = Objects.requireNonNullElse(versions.higherKey(time), Long.MAX_VALUE);
        int joinedCount =
                getRows(0, key).subMap(time, end).values().stream().mapToInt(List::size).sum();
        if (joinedCount == 0) {
            return false;
        }
        int timeIndex = read(TEMPORAL_LEFT_TIME_INDEX);
        for (RowData pending : read(TEMPORAL_LEFT_STATE).values()) {
            if (pending.getLong(timeIndex) >= time && pending.getLong(timeIndex) < end) {
                joinedCount--;
            }
        }
        return joinedCount > 0;
    }

    private boolean hasSameFields(RowData first, RowData second) {
        RowData copy = Objects.requireNonNull(serializers.get(1)).copy(first);
        copy.setRowKind(second.getRowKind());
        return copy.equals(second);
    }

    private NavigableMap<Long, List<RowData>> getRows(int input, RowData key) {
        return rows.computeIfAbsent(new Partition(input, key), _ -> new TreeMap<>());
    }

    private <T> T read(FieldAccessor<T> field) {
        return field.get(Objects.requireNonNull(join));
    }

    /** Reads the field of the given input: 0 is the left one. */
    private <T> T read(int input, FieldAccessor<T> left, FieldAccessor<T> right) {
        return read(input == 0 ? left : right);
    }
}

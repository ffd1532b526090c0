package dev.tabletestkit.internal.flink.access;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.FlinkVersion;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.runtime.state.heap.StateTable;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.async.queue.StreamElementQueue;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.GeneratedWatermarkGenerator;
import org.apache.flink.table.runtime.generated.JoinCondition;
import org.apache.flink.table.runtime.operators.join.FlinkJoinType;
import org.apache.flink.table.runtime.operators.join.interval.IntervalJoinFunction;
import org.apache.flink.table.runtime.operators.window.tvf.slicing.SliceAssigner;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.util.LazyMemorySegmentPool;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** The private members of Flink's stream graph, operators and state that the engines use. */
public final class RuntimeAccess {
    private static final boolean IS_FLINK_1 = FlinkVersion.current().toString().startsWith("1.");
    private static final String STREAMING = "org.apache.flink.streaming.api.operators.";
    private static final String STATE = "org.apache.flink.runtime.state.";
    private static final String RUNTIME = "org.apache.flink.table.runtime.";
    private static final String TABLE = RUNTIME + "operators.";
    private static final String STREAM_NODE = "org.apache.flink.streaming.api.graph.StreamNode";
    private static final String DATAGEN_SOURCE =
            "org.apache.flink.connector.datagen.source.DataGeneratorSource";
    private static final String ELEMENT_GENERATOR =
            "org.apache.flink.connector.datagen.functions.FromElementsGeneratorFunction";
    private static final String INDEX_GENERATOR =
            "org.apache.flink.connector.datagen.functions.IndexLookupGeneratorFunction";
    private static final String ELEMENT_FUNCTION =
            "org.apache.flink.streaming.api.functions.source."
                    + (IS_FLINK_1 ? "" : "legacy.")
                    + "FromElementsFunction";
    private static final String WATERMARK_ASSIGNER =
            TABLE + "wmassigners.WatermarkAssignerOperatorFactory";
    private static final String LOCAL_WINDOW =
            TABLE + "aggregate.window.LocalSlicingWindowAggOperator";
    private static final String STREAM_JOIN = STREAMING + "co.IntervalJoinOperator";
    private static final String INTERVAL_JOIN = TABLE + "join.interval.TimeIntervalJoin";
    private static final String TEMPORAL_JOIN = TABLE + "join.temporal.TemporalRowTimeJoinOperator";

    // Stream graph and sources
    public static final FieldAccessor<Integer> NODE_MAX_PARALLELISM =
            new FieldAccessor<>(STREAM_NODE, "maxParallelism");
    public static final FieldAccessor<Boolean> NODE_PARALLELISM_CONFIGURED =
            new FieldAccessor<>(STREAM_NODE, "parallelismConfigured");
    public static final FieldAccessor<StreamOperatorFactory<?>> NODE_OPERATOR_FACTORY =
            new FieldAccessor<>(STREAM_NODE, "operatorFactory");
    public static final FieldAccessor<KeySelector<Object, ?>> PARTITIONER_KEY_SELECTOR =
            new FieldAccessor<>(
                    "org.apache.flink.streaming.runtime.partitioner.KeyGroupStreamPartitioner",
                    "keySelector");
    public static final FieldAccessor<Object> FACTORY_SOURCE =
            new FieldAccessor<>(STREAMING + "SourceOperatorFactory", "source");
    public static final FieldAccessor<WatermarkStrategy<Object>> FACTORY_WATERMARK_STRATEGY =
            new FieldAccessor<>(STREAMING + "SourceOperatorFactory", "watermarkStrategy");
    public static final FieldAccessor<String> COLLECT_ACCUMULATOR_NAME =
            new FieldAccessor<>(STREAMING + "collect.CollectSinkFunction", "accumulatorName");
    public static final FieldAccessor<Object> DATAGEN_FUNCTION =
            new FieldAccessor<>(DATAGEN_SOURCE, "generatorFunction");
    public static final FieldAccessor<Object> DATAGEN_NUMBER_SOURCE =
            new FieldAccessor<>(DATAGEN_SOURCE, "numberSource");
    public static final FieldAccessor<TypeSerializer<?>> GENERATOR_SERIALIZER =
            new FieldAccessor<>(ELEMENT_GENERATOR, "serializer");
    public static final FieldAccessor<byte[]> GENERATOR_ELEMENTS =
            new FieldAccessor<>(ELEMENT_GENERATOR, "elementsSerialized");
    public static final FieldAccessor<TypeSerializer<?>> FUNCTION_SERIALIZER =
            new FieldAccessor<>(ELEMENT_FUNCTION, "serializer");
    public static final FieldAccessor<byte[]> FUNCTION_ELEMENTS =
            new FieldAccessor<>(ELEMENT_FUNCTION, "elementsSerialized");
    public static final FieldAccessor<Integer> FUNCTION_ELEMENT_COUNT =
            new FieldAccessor<>(ELEMENT_FUNCTION, "numElements");
    public static final FieldAccessor<TypeSerializer<?>> INDEX_SERIALIZER =
            new FieldAccessor<>(INDEX_GENERATOR, "serializer");
    public static final FieldAccessor<byte[]> INDEX_ELEMENTS =
            new FieldAccessor<>(INDEX_GENERATOR, "elementsSerialized");
    public static final FieldAccessor<String> GENERATED_CODE =
            new FieldAccessor<>(RUNTIME + "generated.GeneratedClass", "code");
    public static final FieldAccessor<String> GENERATED_SPLIT_CODE =
            new FieldAccessor<>(RUNTIME + "generated.GeneratedClass", "splitCode");

    // Time
    public static final FieldAccessor<Integer> ASSIGNER_ROWTIME_INDEX =
            new FieldAccessor<>(WATERMARK_ASSIGNER, "rowtimeFieldIndex");
    public static final FieldAccessor<GeneratedWatermarkGenerator> ASSIGNER_GENERATOR =
            new FieldAccessor<>(WATERMARK_ASSIGNER, "generatedWatermarkGenerator");
    public static final FieldAccessor<Long> MINI_BATCH_MILLIS =
            new FieldAccessor<>(
                    TABLE + "wmassigners.ProcTimeMiniBatchAssignerOperator", "intervalMs");
    public static final FieldAccessor<Integer> SORT_ROWTIME_INDEX =
            new FieldAccessor<>(TABLE + "sort.RowTimeSortOperator", "rowTimeIdx");
    public static final FieldAccessor<StreamElementQueue<?>> ASYNC_QUEUE =
            new FieldAccessor<>(STREAMING + "async.AsyncWaitOperator", "queue");
    public static final FieldAccessor<Object> CEP_NFA =
            new FieldAccessor<>("org.apache.flink.cep.operator.CepOperator", "nfa");

    // State and serializers
    public static final FieldAccessor<Map<String, StateTable<Object, Object, Object>>>
            HEAP_STATE_TABLES =
                    new FieldAccessor<>(STATE + "heap.HeapKeyedStateBackend", "registeredKVStates");
    public static final FieldAccessor<Map<String, ?>> STATES_BY_NAME =
            new FieldAccessor<>(STATE + "AbstractKeyedStateBackend", "keyValueStatesByName");
    public static final FieldAccessor<Long> STATE_TTL_MILLIS =
            new FieldAccessor<>(STATE + "ttl.AbstractTtlDecorator", "ttl");
    public static final FieldAccessor<LogicalType[]> ROW_FIELD_TYPES =
            new FieldAccessor<>(RUNTIME + "typeutils.RowDataSerializer", "types");

    // Exists only in Flink 2.0 and later.
    public static final FieldAccessor<TypeSerializer<?>> TTL_AWARE_DELEGATE =
            new FieldAccessor<>(STATE + "ttl.TtlAwareSerializer", "typeSerializer");

    // Windows
    public static final FieldAccessor<SliceAssigner> LOCAL_SLICE_ASSIGNER =
            new FieldAccessor<>(LOCAL_WINDOW, "sliceAssigner");
    public static final FieldAccessor<ZoneId> LOCAL_SHIFT_ZONE =
            new FieldAccessor<>(LOCAL_WINDOW, "shiftTimezone");
    public static final FieldAccessor<Integer> POOL_MAX_PAGES =
            new FieldAccessor<>(RUNTIME + "util.LazyMemorySegmentPool", "maxPages");
    public static final FieldAccessor<List<MemorySegment>> MAP_BUCKETS =
            new FieldAccessor<>(RUNTIME + "util.collections.binary.BytesMap", "bucketSegments");
    public static final FieldAccessor<LazyMemorySegmentPool> MAP_MEMORY_POOL =
            new FieldAccessor<>(RUNTIME + "util.collections.binary.BytesMap", "memoryPool");

    // Joins, which expose neither their bounds nor their state
    public static final FieldAccessor<Integer> BUNDLE_COUNT =
            new FieldAccessor<>(TABLE + "join.stream.bundle.BufferBundle", "count");
    public static final FieldAccessor<Object> MINI_BATCH_LEFT_BUFFER =
            new FieldAccessor<>(TABLE + "join.stream.MiniBatchStreamingJoinOperator", "leftBuffer");
    public static final FieldAccessor<Object> MINI_BATCH_RIGHT_BUFFER =
            new FieldAccessor<>(
                    TABLE + "join.stream.MiniBatchStreamingJoinOperator", "rightBuffer");
    public static final FieldAccessor<InternalTimerService<?>> STREAM_JOIN_TIMERS =
            new FieldAccessor<>(STREAM_JOIN, "internalTimerService");
    public static final FieldAccessor<Object> STREAM_JOIN_LEFT_LATE_TAG =
            new FieldAccessor<>(STREAM_JOIN, "leftLateDataOutputTag");
    public static final FieldAccessor<Object> STREAM_JOIN_RIGHT_LATE_TAG =
            new FieldAccessor<>(STREAM_JOIN, "rightLateDataOutputTag");
    public static final FieldAccessor<FlinkJoinType> INTERVAL_JOIN_TYPE =
            new FieldAccessor<>(INTERVAL_JOIN, "joinType");
    public static final FieldAccessor<IntervalJoinFunction> INTERVAL_FUNCTION =
            new FieldAccessor<>(INTERVAL_JOIN, "joinFunction");
    public static final FieldAccessor<InternalTypeInfo<RowData>> INTERVAL_LEFT_TYPE =
            new FieldAccessor<>(INTERVAL_JOIN, "leftType");
    public static final FieldAccessor<InternalTypeInfo<RowData>> INTERVAL_RIGHT_TYPE =
            new FieldAccessor<>(INTERVAL_JOIN, "rightType");
    public static final FieldAccessor<Long> INTERVAL_LEFT_SIZE =
            new FieldAccessor<>(INTERVAL_JOIN, "leftRelativeSize");
    public static final FieldAccessor<Long> INTERVAL_RIGHT_SIZE =
            new FieldAccessor<>(INTERVAL_JOIN, "rightRelativeSize");
    public static final FieldAccessor<Long> INTERVAL_LEFT_EXPIRATION =
            new FieldAccessor<>(INTERVAL_JOIN, "leftExpirationTime");
    public static final FieldAccessor<Long> INTERVAL_RIGHT_EXPIRATION =
            new FieldAccessor<>(INTERVAL_JOIN, "rightExpirationTime");
    public static final FieldAccessor<MapState<Long, List<?>>> INTERVAL_LEFT_CACHE =
            new FieldAccessor<>(INTERVAL_JOIN, "leftCache");
    public static final FieldAccessor<MapState<Long, List<?>>> INTERVAL_RIGHT_CACHE =
            new FieldAccessor<>(INTERVAL_JOIN, "rightCache");
    public static final FieldAccessor<Integer> INTERVAL_LEFT_TIME_INDEX =
            new FieldAccessor<>(TABLE + "join.interval.RowTimeIntervalJoin", "leftTimeIdx");
    public static final FieldAccessor<Integer> INTERVAL_RIGHT_TIME_INDEX =
            new FieldAccessor<>(TABLE + "join.interval.RowTimeIntervalJoin", "rightTimeIdx");
    public static final FieldAccessor<InternalTimerService<?>> TEMPORAL_TIMERS =
            new FieldAccessor<>(TEMPORAL_JOIN, "timerService");
    public static final FieldAccessor<JoinCondition> TEMPORAL_CONDITION =
            new FieldAccessor<>(TEMPORAL_JOIN, "joinCondition");
    public static final FieldAccessor<InternalTypeInfo<RowData>> TEMPORAL_LEFT_TYPE =
            new FieldAccessor<>(TEMPORAL_JOIN, "leftType");
    public static final FieldAccessor<InternalTypeInfo<RowData>> TEMPORAL_RIGHT_TYPE =
            new FieldAccessor<>(TEMPORAL_JOIN, "rightType");
    public static final FieldAccessor<Integer> TEMPORAL_LEFT_TIME_INDEX =
            new FieldAccessor<>(TEMPORAL_JOIN, "leftTimeAttribute");
    public static final FieldAccessor<Integer> TEMPORAL_RIGHT_TIME_INDEX =
            new FieldAccessor<>(TEMPORAL_JOIN, "rightTimeAttribute");
    public static final FieldAccessor<MapState<Long, RowData>> TEMPORAL_LEFT_STATE =
            new FieldAccessor<>(TEMPORAL_JOIN, "leftState");
    public static final FieldAccessor<MapState<Long, RowData>> TEMPORAL_RIGHT_STATE =
            new FieldAccessor<>(TEMPORAL_JOIN, "rightState");

    private RuntimeAccess() {}

    /** Returns the field's value, or empty if {@code target} is not an instance of its owner. */
    public static <T> Optional<T> findValue(FieldAccessor<T> field, @Nullable Object target) {
        if (target == null) {
            return Optional.empty();
        }
        for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(field.owner)) {
                return Optional.ofNullable(field.getOrNull(target));
            }
        }
        return Optional.empty();
    }

    /**
     * Returns the hash table that buffers a window operator's rows, or another object if it has
     * none. The fields are found by name, because unrelated classes declare them, and those classes
     * differ between Flink minor versions.
     */
    public static Object findWindowBuffer(Object operator) {
        Object current = operator;
        for (String name : List.of("windowProcessor", "windowBuffer", "recordsBuffer")) {
            current = readFieldOrSelf(current, name);
        }
        return current;
    }

    private static Object readFieldOrSelf(Object target, String name) {
        for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
            for (var field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    return new FieldAccessor<>(type, name).get(target);
                }
            }
        }
        return target;
    }
}

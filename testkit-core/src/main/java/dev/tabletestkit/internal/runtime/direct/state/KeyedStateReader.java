package dev.tabletestkit.internal.runtime.direct.state;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.HEAP_STATE_TABLES;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.STATES_BY_NAME;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.STATE_TTL_MILLIS;

import dev.tabletestkit.internal.flink.access.RuntimeAccess;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.heap.StateTable;
import org.apache.flink.runtime.state.ttl.TtlValue;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorV2;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.jspecify.annotations.Nullable;

/**
 * Read-only access to one keyed state of an operator instance. It reads the heap directly, because
 * Flink's accessors remove expired entries and refresh TTLs.
 *
 * @param ttlMillis 0 if entries never expire
 */
public record KeyedStateReader(
        String name, StateTable<Object, Object, Object> table, long ttlMillis) {

    public static List<KeyedStateReader> findAll(StreamOperator<?> operator) {
        KeyedStateBackend<?> backend =
                switch (operator) {
                    case AbstractStreamOperator<?> v1Operator -> v1Operator.getKeyedStateBackend();
                    case AbstractStreamOperatorV2<?> v2Operator ->
                            v2Operator.getKeyedStateBackend();
                    default -> null;
                };
        if (backend == null) {
            return List.of();
        }
        Map<String, ?> handles = STATES_BY_NAME.get(backend);
        List<KeyedStateReader> states = new ArrayList<>();
        new TreeMap<>(HEAP_STATE_TABLES.get(backend))
                .forEach((name, table) -> {
                    var ttlMillis = RuntimeAccess.findValue(STATE_TTL_MILLIS, handles.get(name));
                    states.add(new KeyedStateReader(name, table, ttlMillis.orElse(0L)));
                });
        return List.copyOf(states);
    }

    /** Returns the entries of a state value: list elements, map values or the value itself. */
    public Collection<?> getEntries(@Nullable Object value) {
        if (value == null) {
            return List.of();
        }
        return switch (table.getMetaInfo().getStateType()) {
            case LIST -> (List<?>) value;
            case MAP -> ((Map<?, ?>) value).values();
            default -> List.of(value);
        };
    }

    /** Returns the state value without its expired entries; null if a single value expired. */
    public @Nullable Object withoutExpired(@Nullable Object value, long now) {
        if (value == null || ttlMillis == 0) {
            return value;
        }
        return switch (table.getMetaInfo().getStateType()) {
            case LIST ->
                    ((List<?>) value).stream().filter(entry -> getExpiryTime(entry) > now).toList();
            case MAP -> {
                Map<?, ?> unexpired = new HashMap<>((Map<?, ?>) value);
                unexpired.values().removeIf(entry -> getExpiryTime(entry) <= now);
                yield unexpired;
            }
            default -> getExpiryTime(value) > now ? value : null;
        };
    }

    /** Returns when an entry expires, or {@code Long.MAX_VALUE}. */
    long getExpiryTime(@Nullable Object entry) {
        return ttlMillis > 0 && entry instanceof TtlValue<?> ttlValue
                ? ttlValue.getLastAccessTimestamp() + Math.min(ttlMillis, Long.MAX_VALUE / 2)
                : Long.MAX_VALUE;
    }
}

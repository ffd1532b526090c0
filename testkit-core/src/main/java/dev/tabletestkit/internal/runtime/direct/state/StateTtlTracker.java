package dev.tabletestkit.internal.runtime.direct.state;

import java.util.Comparator;
import java.util.PriorityQueue;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.jspecify.annotations.Nullable;

/** Detects TTL expiry of an operator's state entries, which Flink does not report. */
public final class StateTtlTracker {
    private record PendingExpiry(long time, KeyedStateReader state, Object key, Object namespace) {}

    private final StreamOperator<?> operator;
    private final PriorityQueue<PendingExpiry> pending =
            new PriorityQueue<>(Comparator.comparingLong(PendingExpiry::time));

    /** No entry written since the last full scan can expire before this time. */
    private long nextScanTime = Long.MIN_VALUE;

    public StateTtlTracker(StreamOperator<?> operator) {
        this.operator = operator;
    }

    /** Must be called before the clock advances, since a timer may remove the entry. */
    public boolean hasExpiryBetween(long now, long targetTime) {
        if (targetTime >= nextScanTime) {
            scanAllEntries(now);
        }
        boolean expires = false;
        while (!pending.isEmpty() && pending.peek().time() <= targetTime) {
            PendingExpiry entry = pending.remove();
            Object value = entry.state().table().get(entry.key(), entry.namespace());
            expires |= getNextExpiry(entry.state(), value, now) <= targetTime;
            trackEntry(entry.state(), entry.key(), entry.namespace(), value, targetTime);
        }
        return expires;
    }

    private void scanAllEntries(long now) {
        pending.clear();
        long minTtl = Long.MAX_VALUE;
        for (KeyedStateReader state : KeyedStateReader.findAll(operator)) {
            if (state.ttlMillis() > 0) {
                minTtl = Math.min(minTtl, state.ttlMillis());
                for (var entry : state.table()) {
                    trackEntry(state, entry.getKey(), entry.getNamespace(), entry.getState(), now);
                }
            }
        }
        // A function may register its first state with a TTL later.
        nextScanTime = minTtl == Long.MAX_VALUE ? now : now + minTtl;
    }

    private void trackEntry(
            KeyedStateReader state,
            Object key,
            Object namespace,
            @Nullable Object value,
            long after) {
        long time = getNextExpiry(state, value, after);
        if (time != Long.MAX_VALUE) {
            pending.add(new PendingExpiry(time, state, key, namespace));
        }
    }

    private static long getNextExpiry(KeyedStateReader state, @Nullable Object value, long after) {
        return state.getEntries(value).stream()
                .mapToLong(state::getExpiryTime)
                .filter(time -> time > after)
                .min()
                .orElse(Long.MAX_VALUE);
    }
}

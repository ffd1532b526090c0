package dev.tabletestkit.internal.util;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A thread-safe cache that evicts the least recently used entry when it is full. */
public final class LruCache<K, V> {

    private final SequencedMap<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final int capacity;

    public LruCache(int capacity) {
        this.capacity = capacity;
    }

    public synchronized @Nullable V get(K key) {
        return entries.get(key);
    }

    public synchronized void put(K key, V value) {
        entries.put(key, value);
        if (entries.size() > capacity) {
            entries.pollFirstEntry();
        }
    }

    /** Calls {@code factory} outside the lock, so two threads may compute the same value. */
    public V getOrCompute(K key, Supplier<V> factory) {
        V value = get(key);
        if (value == null) {
            value = factory.get();
            put(key, value);
        }
        return value;
    }
}

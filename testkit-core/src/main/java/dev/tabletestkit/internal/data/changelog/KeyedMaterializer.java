package dev.tabletestkit.internal.data.changelog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The current rows of a changelog: one row per key, or a multiset of rows. Not thread-safe. */
public final class KeyedMaterializer<K, R> {
    private final boolean upsert;
    private final Map<K, R> latestRows = new HashMap<>();

    /** Separate from {@code latestRows}, so that a key with one row allocates no list. */
    private final Map<K, List<R>> olderRows = new HashMap<>();

    /** If {@code upsert} is true, a row replaces the row with its key; otherwise both remain. */
    public KeyedMaterializer(boolean upsert) {
        this.upsert = upsert;
    }

    /** Applies an insert or an update. Returns the replaced row, or null. */
    public @Nullable R addRow(K key, R row) {
        R previous = latestRows.put(key, row);
        if (upsert || previous == null) {
            return previous;
        }
        olderRows.computeIfAbsent(key, _ -> new ArrayList<>(2)).add(previous);
        return null;
    }

    /** Removes and returns the latest row with {@code key}, or returns null if there is none. */
    public @Nullable R retractRow(K key) {
        List<R> older = olderRows.get(key);
        if (older == null) {
            return latestRows.remove(key);
        }
        if (older.size() == 1) {
            olderRows.remove(key);
        }
        return latestRows.put(key, older.removeLast());
    }

    public @Nullable R getLatestRow(K key) {
        return latestRows.get(key);
    }

    /** Returns the rows with {@code key} except the latest, oldest first. Do not modify them. */
    public List<R> getOlderRows(K key) {
        return olderRows.getOrDefault(key, List.of());
    }
}

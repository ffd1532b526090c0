package dev.tabletestkit.internal.runtime.direct.state;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.MAP_BUCKETS;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.MAP_MEMORY_POOL;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.POOL_MAX_PAGES;

import dev.tabletestkit.internal.flink.access.RuntimeAccess;
import java.util.List;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.table.runtime.util.LazyMemorySegmentPool;
import org.apache.flink.table.runtime.util.collections.binary.BytesMap;

/**
 * Shrinks the buffers of window operators. An operator clears a 1 MB hash table each time a window
 * closes, which dominates its cost with per-row watermarks, so the table is reduced to one page. It
 * grows on demand, and emits rows in arrival order at any size. The buffer's memory also starts
 * small and grows for large rows.
 */
public final class WindowBuffers {
    public static final long MAX_BYTES = 512L << 20;

    private WindowBuffers() {}

    /** Shrinks the window buffer, if any, of an operator that has just been opened. */
    public static void shrinkBuffer(StreamOperator<?> operator) {
        if (RuntimeAccess.findWindowBuffer(operator) instanceof BytesMap<?, ?> table) {
            List<MemorySegment> pages = MAP_BUCKETS.get(table);
            List<MemorySegment> unusedPages = pages.subList(1, pages.size());
            LazyMemorySegmentPool pool = MAP_MEMORY_POOL.get(table);
            pool.returnAll(List.copyOf(unusedPages));
            POOL_MAX_PAGES.set(pool, (int) (MAX_BYTES / pool.pageSize()));
            unusedPages.clear();
            table.reset();
        }
    }
}

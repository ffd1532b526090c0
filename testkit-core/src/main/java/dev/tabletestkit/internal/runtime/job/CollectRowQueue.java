package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.event.RowDataConverter;
import dev.tabletestkit.internal.runtime.plan.ManagedBlocking;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Queues a query's rows for the caller of collect() or print(). */
public final class CollectRowQueue {
    private static final int POLL_MILLIS = 20;

    private final BlockingQueue<Row> rows;
    private final RowDataConverter converter;

    /** The job blocks once it is {@code capacity} rows ahead of its reader. */
    CollectRowQueue(RowType type, int capacity) {
        rows = new LinkedBlockingQueue<>(capacity);
        converter = RowDataConverter.of(type);
    }

    void add(RowData row) {
        try {
            rows.put(converter.toExternal(row));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("The query was cancelled.");
        }
    }

    /** Waits for the next row, and returns null once the job has ended. */
    public @Nullable Row takeNext(BooleanSupplier jobIsRunning) throws InterruptedException {
        Row row = rows.poll();
        while (row == null && jobIsRunning.getAsBoolean()) {
            row = ManagedBlocking.callManaged(() -> rows.poll(POLL_MILLIS, TimeUnit.MILLISECONDS));
        }
        return row == null ? rows.poll() : row;
    }

    public RowDataConverter getConverter() {
        return converter;
    }
}

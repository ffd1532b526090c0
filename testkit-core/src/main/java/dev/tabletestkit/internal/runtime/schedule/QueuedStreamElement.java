package dev.tabletestkit.internal.runtime.schedule;

import dev.tabletestkit.internal.data.event.Event;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/**
 * A queued row, watermark or watermark status.
 *
 * @param sequence sorts elements into the order in which they would arrive without queuing
 * @param row null for watermarks and statuses
 * @param type null if the rows are not RowData
 */
@SuppressWarnings("ArrayRecordComponent")
public record QueuedStreamElement(
        int[] sequence,
        @Nullable Object row,
        @Nullable RowType type,
        @Nullable Event cause,
        RunnableWithException delivery) {
    static final Comparator<QueuedStreamElement> BY_SEQUENCE =
            (left, right) -> Arrays.compare(left.sequence, right.sequence);
}

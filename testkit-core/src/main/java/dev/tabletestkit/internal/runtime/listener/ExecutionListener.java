package dev.tabletestkit.internal.runtime.listener;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.runtime.schedule.ChannelOrigin;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import dev.tabletestkit.internal.runtime.schedule.QueuedStreamElement;
import dev.tabletestkit.internal.runtime.schedule.SimulatedInputGate;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Observes a job on the direct engine. All calls come from the job's thread, in this order:
 *
 * <ol>
 *   <li>{@link #onReordering} before the reordered row is delivered, if the listener was also
 *       passed to the run's {@link ChannelScheduler}.
 *   <li>{@link #onLateRow} while an operator processes a row or a watermark.
 *   <li>{@link #onStateExpiry} after queued rows are delivered, and before the clock advances.
 *   <li>{@link #onCheckpoint} after the rows that the snapshot flushes have been processed.
 *   <li>{@link #onRollback} after an attempt is closed, and before the next one opens.
 * </ol>
 *
 * <p>Each step can occur any number of times, including zero, for each event of the timeline.
 */
public interface ExecutionListener extends ChannelScheduler.ReorderingListener {
    @Override
    default void onReordering(
            SimulatedInputGate.GateId gate,
            ChannelOrigin fastOrigin,
            QueuedStreamElement first,
            ChannelOrigin slowOrigin,
            QueuedStreamElement delayed) {}

    /** An operator upstream of {@code sinks} dropped a row, or a {@code partial} aggregate. */
    default void onLateRow(
            @Nullable Event cause, long watermark, boolean partial, Set<TableId> sinks) {}

    /** State of an operator upstream of {@code sinks} expires by {@code time}. */
    default void onStateExpiry(long time, boolean changesRetractions, Set<TableId> sinks) {}

    default void onCheckpoint() {}

    /** The job returns to its last checkpoint, or to its start if it has none. */
    default void onRollback() {}
}

package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.function.RunnableWithException;

/**
 * A running job's access to the timeline: source events, lookups and sink writes. On the
 * MiniCluster it is called from multiple threads.
 */
public interface JobIoContext {
    /** Returns all events of a scan, for an engine that cannot process them incrementally. */
    List<Event.TableEvent> getEvents(SourcePort scan);

    /** Returns whether a table's watermark expression is applied after each row. */
    boolean isWatermarkPerRow();

    /** Returns the test's partition columns. Rows with equal values keep their order. */
    List<String> getPartitionColumns(TableId table);

    /** Returns whether the job is a replay for a check, which must not print anything. */
    default boolean isReplay() {
        return false;
    }

    /** Returns the channel scheduler, which is immediate if the run has no schedule. */
    default ChannelScheduler getScheduler() {
        return ChannelScheduler.IMMEDIATE;
    }

    /** Returns whether the write order of the sink's subtasks can change any final rows. */
    default boolean isOrderSensitive(SinkPort sink) {
        return true;
    }

    LookupIndex getLookupIndex(LookupPort port);

    /** Writes {@code row} and takes ownership of it. */
    void write(SinkPort port, RowData row);

    /** Returns an action that performs the write when the schedule selects it. */
    default RunnableWithException deferWrite(SinkPort port, RowData row) {
        return () -> write(port, row);
    }
}

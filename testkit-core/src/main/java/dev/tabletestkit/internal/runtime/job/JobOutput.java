package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.connector.storage.SinkRecordEncoder;
import dev.tabletestkit.internal.data.event.ChangeStore;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** The rows that one job emits: a query's result, or writes to tables. */
public final class JobOutput {
    private record Sink(ChangeStore store, SinkRecordEncoder encoder) {}

    private final RunLog log;
    private final Map<Long, Sink> sinks = new HashMap<>();
    private final Deque<Event.Change> latestWrites = new ArrayDeque<>();
    private final List<Event.Change> uncommitted = new ArrayList<>();
    private volatile @Nullable ChangelogBuffer result;
    private volatile @Nullable CollectRowQueue rowQueue;
    private long writeCount;
    private int committedResultSize;

    JobOutput(JobPorts ports, RunLog log) {
        this.log = log;
        for (SinkPort port : ports.sinks()) {
            ChangeStore store = new ChangeStore(port.table(), port.getType());
            sinks.put(port.id(), new Sink(store, new SinkRecordEncoder(port.writeSpec())));
        }
        if (ports.writesTable(TableId.QUERY_RESULT)) {
            result = new ChangelogBuffer(ports.sinks().getFirst().getType());
        }
    }

    CollectRowQueue redirectToQueue(int capacity) {
        CollectRowQueue queue = new CollectRowQueue(getResult().getType(), capacity);
        rowQueue = queue;
        return queue;
    }

    public boolean hasRowQueue() {
        return rowQueue != null;
    }

    /** Adds {@code row} to the row queue and returns true, or returns false if there is none. */
    boolean offerToQueue(RowData row) {
        CollectRowQueue queue = rowQueue;
        if (queue != null) {
            queue.add(row);
        }
        return queue != null;
    }

    /** Returns whether the job has emitted any row. */
    public synchronized boolean hasWritten() {
        return writeCount > 0 || (result != null && getResult().size() > 0);
    }

    /** Returns what a query has emitted. A job that writes tables has no result. */
    ChangelogBuffer getResult() {
        return Objects.requireNonNull(result);
    }

    /** Records an emitted row. Returns it as a change, or null for a query's result row. */
    Event.@Nullable Change recordRow(SinkPort port, RowData row, @Nullable Event cause, long time) {
        if (result != null) {
            getResult().add(row, cause, time);
            return null;
        }
        Event origin =
                cause instanceof Event.Change write && write.origin() != null
                        ? write.origin()
                        : cause;
        return encodeWrite(Objects.requireNonNull(sinks.get(port.id())), row, origin, time);
    }

    private synchronized Event.Change encodeWrite(
            Sink sink, RowData row, @Nullable Event origin, long time) {
        Event.Change stored = sink.store().createChange(sink.store().add(row), 0, origin, time);
        Event.Change change = sink.encoder().processChange(stored);
        if (writeCount++ >= EventFormatter.MAX_CHANGES_SHOWN) {
            latestWrites.removeFirst();
        }
        latestWrites.add(change);
        return change;
    }

    /** Logs a write. An exactly-once sink's write can be rolled back until {@link #commit}. */
    void appendWrite(SinkPort port, Event.Change change, int position) {
        Event.Change readBack = log.appendWrite(port, change, position);
        if (port.writeSpec().exactlyOnce()) {
            Collections.addAll(uncommitted, change, readBack);
        }
    }

    void commit() {
        committedResultSize = result == null ? 0 : getResult().size();
        uncommitted.clear();
    }

    /** Discards the result rows and exactly-once writes since the last {@link #commit}. */
    void rollBack() {
        log.rollBack(uncommitted);
        uncommitted.clear();
        if (result != null) {
            result = getResult().copyPrefix(committedResultSize);
        }
    }

    synchronized String formatRecentChanges(ZoneId zone) {
        if (result != null) {
            return getResult().formatRecentChanges(zone);
        }
        List<String> lines =
                latestWrites.stream()
                        .map(write -> write.table() + " " + EventFormatter.formatRow(write, zone))
                        .toList();
        return EventFormatter.formatRecentChanges(lines, writeCount);
    }
}

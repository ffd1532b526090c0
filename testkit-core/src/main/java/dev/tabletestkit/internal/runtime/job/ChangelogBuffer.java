package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.PackedRows;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import dev.tabletestkit.internal.util.LazyLists;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * The changes that reached one sink, as external rows, each with its causing event. It is
 * append-only, with one writer thread at a time and any number of readers.
 */
public final class ChangelogBuffer {

    // Column indexes in the per-change metadata.
    private static final int CAUSE_COLUMN = 0;
    private static final int TIME_COLUMN = 1;

    private final RowType type;
    private final RowDataConverter converter;
    private final PackedRows rows;
    private final PackedRows metadata;
    private final AtomicInteger size = new AtomicInteger();
    private volatile boolean hasUpdates;

    public ChangelogBuffer(RowType type) {
        this.type = type;
        converter = RowDataConverter.of(type);
        rows = new PackedRows(type.getFieldCount() + 1);
        metadata = new PackedRows(TIME_COLUMN + 1);
    }

    /** Appends a change. {@code time} is the clock of the job that emitted it. */
    public void add(RowData row, @Nullable Event cause, long time) {
        converter.packRow(row, rows);
        int index = metadata.addRow();
        metadata.set(index, CAUSE_COLUMN, cause);
        metadata.set(index, TIME_COLUMN, time);
        if (!hasUpdates && row.getRowKind() != RowKind.INSERT) {
            hasUpdates = true;
        }
        size.lazySet(index + 1);
    }

    /** Returns a new buffer with only the first {@code count} changes. */
    ChangelogBuffer copyPrefix(int count) {
        ChangelogBuffer prefix = new ChangelogBuffer(type);
        prefix.rows.copyRowsFrom(count, rows);
        prefix.metadata.copyRowsFrom(count, metadata);
        prefix.size.set(count);
        prefix.hasUpdates = hasUpdates;
        return prefix;
    }

    public RowType getType() {
        return type;
    }

    public boolean hasUpdates() {
        return hasUpdates;
    }

    /** Returns a view of the changes so far, which excludes later ones. */
    public List<Row> getRows() {
        return LazyLists.of(size(), index -> converter.unpackRow(rows, index));
    }

    int size() {
        return size.get();
    }

    long getTime(int index) {
        return (Long) Objects.requireNonNull(metadata.get(index, TIME_COLUMN));
    }

    @Nullable Event getCause(int index) {
        return (Event) metadata.get(index, CAUSE_COLUMN);
    }

    /** Formats the latest changes as the last paragraph of a failure message. */
    public String formatRecentChanges(ZoneId zone) {
        List<Row> allRows = getRows();
        int from = Math.max(0, allRows.size() - EventFormatter.MAX_CHANGES_SHOWN);
        List<String> latest =
                allRows.subList(from, allRows.size()).stream()
                        .map(row -> EventFormatter.formatRow(row, type, zone))
                        .toList();
        return EventFormatter.formatRecentChanges(latest, allRows.size());
    }
}

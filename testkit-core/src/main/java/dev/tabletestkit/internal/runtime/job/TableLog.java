package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.event.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The records that jobs wrote to one table. An offset is valid within one epoch. */
final class TableLog {
    private final List<Event.Change> records = new ArrayList<>();
    private int epoch;

    /** Appends {@code change} and returns its offset. */
    int append(Event.Change change) {
        records.add(change);
        return records.size() - 1;
    }

    /** Returns a view of the records from {@code offset}, valid until the log is modified. */
    List<Event.Change> readFrom(int offset) {
        return records.subList(offset, records.size());
    }

    /** Removes the matching records, renumbers the rest from 0, and starts a new epoch. */
    void rollBack(Predicate<Event.Change> removed) {
        records.removeIf(removed);
        epoch++;
    }

    int getEpoch() {
        return epoch;
    }
}

package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.connector.storage.SourceChangelogReader;
import dev.tabletestkit.internal.connector.storage.TableReadSpec;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.LookupIndex;
import dev.tabletestkit.internal.runtime.plan.LookupPort;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The scans and lookups of one job, each with its own reader of its table. */
final class JobInput {
    private record Scan(SourcePort port, SourceChangelogReader sourceReader) {}

    private record Lookup(
            TableReadSpec readSpec, SourceChangelogReader sourceReader, LookupIndex index) {}

    private final JobPorts ports;
    private final RunLog log;
    private final List<Scan> scans = new ArrayList<>();
    private final Map<Long, Lookup> lookups = new LinkedHashMap<>();

    /** The change count of each scan's table when the input ended, or null until then. */
    private volatile int @Nullable [] changeCountsAtEnd;

    JobInput(JobPorts ports, RunLog log) {
        this.ports = ports;
        this.log = log;
    }

    /** Recreates all readers. Snapshot readers snapshot the log's current content. */
    void start() {
        scans.clear();
        for (SourcePort port : ports.scans()) {
            scans.add(new Scan(port, new SourceChangelogReader(port.readSpec(), false)));
        }
        for (LookupPort port : ports.lookups()) {
            SourceChangelogReader reader = new SourceChangelogReader(port.readSpec(), true);
            lookups.put(port.id(), new Lookup(port.readSpec(), reader, new LookupIndex(port)));
        }
        for (Scan scan : scans) {
            if (scan.sourceReader().needsPrescan()) {
                scan.sourceReader().prescan(reader -> replayLogTo(reader, scan.port().readSpec()));
            }
        }
    }

    boolean hasEnded() {
        return changeCountsAtEnd != null;
    }

    void markEnded() {
        if (!hasEnded()) {
            changeCountsAtEnd = ports.scans().stream().mapToInt(this::getChangeCount).toArray();
        }
    }

    boolean hasMissedChanges(TableId table) {
        int[] counts = changeCountsAtEnd;
        for (int i = 0; counts != null && i < counts.length; i++) {
            SourcePort scan = ports.scans().get(i);
            if (scan.table().equals(table) && counts[i] < getChangeCount(scan)) {
                return true;
            }
        }
        return false;
    }

    private int getChangeCount(SourcePort scan) {
        return log.getChangeCount(scan.readSpec());
    }

    private void replayLogTo(Consumer<Event.TableEvent> reader, TableReadSpec readSpec) {
        log.forEach((event, position) -> {
            if (event instanceof Event.TableEvent ofTable && log.isVisible(ofTable, readSpec)) {
                reader.accept(ofTable);
            }
        });
    }

    /** Dispatches the log's events at the matching {@code positions} to the lookups. */
    void catchUpLookups(IntPredicate positions) {
        if (hasLookups()) {
            log.forEach((event, position) -> {
                if (positions.test(position)) {
                    dispatchToLookups(event);
                }
            });
        }
    }

    private boolean hasLookups() {
        return !ports.lookups().isEmpty();
    }

    boolean isLookupInput(Event.TableEvent event) {
        return hasLookups()
                && ports.lookups().stream().anyMatch(port -> port.readSpec().matchesEvent(event));
    }

    LookupIndex getLookupIndex(LookupPort port) {
        return Objects.requireNonNull(lookups.get(port.id())).index();
    }

    void dispatchToLookups(Event event) {
        if (event instanceof Event.Change change && hasLookups()) {
            for (Lookup lookup : lookups.values()) {
                if (log.isVisible(change, lookup.readSpec())) {
                    lookup.sourceReader()
                            .processEvent(
                                    change,
                                    decoded -> lookup.index().applyChange((Event.Change) decoded));
                }
            }
        }
    }

    /**
     * Advances the matching scans past an event read before a snapshot. Only a scan that merges
     * rows by key has state to update.
     */
    void skipRestoredEvent(Event.TableEvent event, Predicate<TableReadSpec> filter) {
        dispatchToScans(
                event,
                filter.and(readSpec -> readSpec.mergePolicy().isKeyed()),
                (scan, decoded) -> {});
    }

    void dispatchToScans(Event.TableEvent event, BiConsumer<SourcePort, Event.TableEvent> source) {
        dispatchToScans(event, any -> true, source);
    }

    void dispatchToScans(
            Event.TableEvent event,
            Predicate<TableReadSpec> filter,
            BiConsumer<SourcePort, Event.TableEvent> source) {
        for (int i = 0; i < scans.size(); i++) {
            Scan scan = scans.get(i);
            if (filter.test(scan.port().readSpec())
                    && log.isVisible(event, scan.port().readSpec())) {
                scan.sourceReader()
                        .processEvent(event, decoded -> source.accept(scan.port(), decoded));
            }
        }
    }
}

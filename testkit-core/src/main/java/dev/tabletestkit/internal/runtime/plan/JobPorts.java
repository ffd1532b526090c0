package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.connector.storage.TableReadSpec;
import dev.tabletestkit.internal.data.event.TableId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The scans, lookups and sinks that connect a job to the timeline.
 *
 * @param hasOtherSources whether it also reads VALUES, a real connector or a DataStream source
 * @param skipsRetries whether a lookup has a retry hint, which the kit ignores
 */
public record JobPorts(
        List<SourcePort> scans,
        List<LookupPort> lookups,
        List<SinkPort> sinks,
        boolean hasOtherSources,
        boolean skipsRetries) {

    private static final AtomicLong ID_COUNTER = new AtomicLong();

    public static long newId() {
        return ID_COUNTER.incrementAndGet();
    }

    public boolean scansTable(TableId table) {
        return scans.stream().anyMatch(port -> port.table().equals(table));
    }

    public boolean writesTable(TableId table) {
        return sinks.stream().anyMatch(port -> port.table().equals(table));
    }

    /** Returns the tables that the job scans or looks up. */
    public Set<TableId> getInputTables() {
        Set<TableId> tables = new LinkedHashSet<>();
        scans.forEach(port -> tables.add(port.table()));
        lookups.forEach(port -> tables.add(port.table()));
        return tables;
    }

    public Stream<TableReadSpec> getReadSpecs() {
        return Stream.concat(
                scans.stream().map(SourcePort::readSpec),
                lookups.stream().map(LookupPort::readSpec));
    }

    /** Returns whether the job reads the sink's table, or another table on the same topic. */
    public boolean readsOutputOf(SinkPort sink) {
        return getReadSpecs().anyMatch(readSpec -> isConnected(sink, readSpec));
    }

    public static boolean isConnected(SinkPort sink, TableReadSpec readSpec) {
        return readSpec.table().equals(sink.table())
                || readSpec.topics().overlaps(sink.writeSpec().topics());
    }

    public boolean isUpstreamOf(JobPorts reader) {
        return sinks.stream().anyMatch(reader::readsOutputOf);
    }

    /** Returns the job's description, for use at the start of a message. */
    public String describeJob() {
        if (sinks.isEmpty()) {
            return "The job";
        }
        return writesTable(TableId.QUERY_RESULT)
                ? "The query"
                : sinks.stream()
                        .map(port -> "`" + port.table() + "`")
                        .distinct()
                        .collect(Collectors.joining(", ", "The job that writes ", ""));
    }
}

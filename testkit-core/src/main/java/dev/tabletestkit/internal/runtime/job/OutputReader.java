package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.Message;
import dev.tabletestkit.internal.data.changelog.ChangelogMaterializer;
import dev.tabletestkit.internal.data.changelog.CompletenessCheck;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.changelog.RowIdentity;
import dev.tabletestkit.internal.data.event.ColumnMapping;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.scenario.JobDefinition;
import dev.tabletestkit.internal.runtime.scenario.JobDependencies;
import dev.tabletestkit.internal.runtime.scenario.OutputSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Reads one output of one run incrementally, and tracks its drain position. */
public final class OutputReader {
    private final Run run;
    private final OutputSpec output;
    private @Nullable ChangelogBuffer buffer;
    private int tableLogEpoch;
    private @Nullable ChangelogMaterializer materializer;
    private @Nullable StateExpiryHistory expiries;
    private @Nullable MergedSinkChangelog mergedSink;
    private int drainedCount;
    private int lastCrashCount;
    private @Nullable RunTrace drainedTrace;

    public OutputReader(Run run, OutputSpec output) {
        this.run = run;
        this.output = output;
    }

    /** Returns the jobs that write the output. */
    public List<Job> getWriters() {
        return run.findWriters(output);
    }

    /**
     * Waits for the involved jobs, throws the failure of any, and returns the changes.
     *
     * @param sinceDrain whether to exclude the changes passed to {@link #markDrained}
     */
    public OutputSnapshot read(boolean sinceDrain) {
        List<Job> writers = getWriters();
        List<Job> involvedJobs =
                JobDependencies.withUpstream(writers, run.getStartedJobs(), Job::getPorts);
        run.awaitWrites(involvedJobs);
        involvedJobs.forEach(Job::throwIfFailed);

        Function<Job, Set<TableId>> sinksToOutput =
                job -> findSinksToOutput(job, writers, involvedJobs);
        ChangelogBuffer changes =
                switchToBuffer(
                        output.query() == null
                                ? updateTableBuffer()
                                : writers.getFirst().output.getResult());
        List<SinkPort> ports =
                writers.stream()
                        .flatMap(job -> job.getPorts().sinks().stream())
                        .filter(port -> port.table().equals(output.table()))
                        .toList();
        // After an upgrade, use the sink of the newest version.
        SinkPort port = ports.getLast();
        boolean updating = changes.hasUpdates() || ports.stream().anyMatch(SinkPort::isUpdating);
        RecordedChangelog changelog =
                new RecordedChangelog(
                        output.schema(),
                        changes.getRows(),
                        sinceDrain ? drainedCount : 0,
                        run.getContext().getZone(),
                        updating,
                        getOrCreateMaterializer(port, updating, writers.getFirst(), changes),
                        new RunTrace(
                                run.getContext(),
                                writers,
                                involvedJobs,
                                sinksToOutput,
                                changes,
                                sinceDrain ? drainedTrace : null),
                        CompletenessCheck.COMPLETE,
                        null);
        if (port.writeSpec().mergePolicy().isStandardChangelog()) {
            return new OutputSnapshot(changelog, involvedJobs, sinksToOutput);
        }
        MergedSinkChangelog rows =
                mergedSink == null ? new MergedSinkChangelog(port, output.schema()) : mergedSink;
        mergedSink = rows;
        RecordedChangelog merged =
                changelog.withMergedChangelog(() -> rows.applyWrites(changelog, changes));
        return new OutputSnapshot(merged, involvedJobs, sinksToOutput);
    }

    /** Returns the messages among the writes so far. */
    public List<Message> getMessages() {
        SinkPort port =
                getWriters().getFirst().getPorts().sinks().stream()
                        .filter(sink -> sink.table().equals(output.table()))
                        .findFirst()
                        .orElseThrow();
        if (!port.writeSpec().encoder().isPresent()) {
            throw new IllegalStateException(
                    (output.query() == null ? "Table `" + output.table() + "`" : "This output")
                            + " has no messages to show: "
                            + port.writeSpec().encoder().getUnavailableReason());
        }
        return run.getContext().log().getTableLog(output.table()).readFrom(0).stream()
                .flatMap(write -> Objects.requireNonNull(write.envelope()).message().get().stream())
                .toList();
    }

    /** Copies the drain position from a reader of the same table with an earlier schema. */
    public void copyDrainPosition(OutputReader other) {
        drainedCount = other.drainedCount;
        drainedTrace = other.drainedTrace;
    }

    /** Marks the changes of {@code observation} as drained. */
    public void markDrained(OutputSnapshot observation) {
        drainedCount = observation.changelog().history().size();
        drainedTrace = (RunTrace) observation.changelog().trace();
    }

    private Set<TableId> findSinksToOutput(Job job, List<Job> writers, List<Job> involvedJobs) {
        Set<TableId> tables = new HashSet<>();
        if (writers.contains(job)) {
            tables.add(output.table());
        }
        involvedJobs.forEach(reader ->
                job.getPorts().sinks().stream()
                        .filter(reader.getPorts()::readsOutputOf)
                        .map(SinkPort::table)
                        .forEach(tables::add));
        return tables;
    }

    private ChangelogBuffer switchToBuffer(ChangelogBuffer current) {
        int crashCount = run.getContext().log().getCrashCount();
        if (buffer != null && !current.equals(buffer)) {
            // Changes that a job rewrites after a crash stay drained.
            List<Row> drained =
                    crashCount == lastCrashCount
                            ? List.of()
                            : buffer.getRows().subList(0, drainedCount);
            drainedCount = getCommonPrefixLength(drained, current.getRows());
        }
        if (!current.equals(buffer) || crashCount != lastCrashCount) {
            buffer = current;
            lastCrashCount = crashCount;
            materializer = null;
            expiries = null;
            mergedSink = null;
        }
        return current;
    }

    private static int getCommonPrefixLength(List<Row> first, List<Row> other) {
        return (int)
                IntStream.range(0, Math.min(first.size(), other.size()))
                        .takeWhile(i -> first.get(i).equals(other.get(i)))
                        .count();
    }

    private ChangelogBuffer updateTableBuffer() {
        TableLog written = run.getContext().log().getTableLog(output.table());
        ChangelogBuffer current =
                buffer != null && written.getEpoch() == tableLogEpoch
                        ? buffer
                        : new ChangelogBuffer(RowDataConverter.getRowType(output.schema()));
        tableLogEpoch = written.getEpoch();
        ColumnMapping ddlOrderMapping =
                // Metadata has the connector's types, and an older job version may have written
                // other columns.
                new ColumnMapping(
                        current.getType(),
                        Set.copyOf(output.schema().getColumnNames()),
                        run.getContext().getZone());
        for (Event.Change change : written.readFrom(current.size())) {
            current.add(ddlOrderMapping.mapChange(change), change.origin(), 0);
        }
        return current;
    }

    /** Derives the upsert key, which needs a second optimizer pass, only if state has expired. */
    private ChangelogMaterializer getOrCreateMaterializer(
            SinkPort port, boolean updating, Job writer, ChangelogBuffer changes) {
        JobDefinition query = output.query() == null ? null : output.query().definition();
        if (query != null
                && updating
                && port.key().isEmpty()
                && expiries == null
                && StateExpiryHistory.hasExpiries(writer)) {
            Optional<List<Integer>> upsertKey =
                    query.getUpsertKeys().stream()
                            .findFirst()
                            .map(key -> RowIdentity.getColumnIndexes(key, output.schema()));
            expiries = new StateExpiryHistory(writer, changes, upsertKey);
            RowIdentity identity = new RowIdentity(List.of(), expiries.hasKey() ? expiries : null);
            materializer = new ChangelogMaterializer(identity);
        }
        if (materializer == null) {
            List<Integer> key = RowIdentity.getColumnIndexes(port.key(), output.schema());
            boolean mayRepeat = lastCrashCount > 0 && !port.writeSpec().exactlyOnce();
            boolean mayRace = !run.getContext().channelScheduler().isImmediate() && !key.isEmpty();
            materializer =
                    new ChangelogMaterializer(new RowIdentity(key, null, mayRepeat || mayRace));
        }
        return materializer;
    }
}

package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.connector.storage.TableReadSpec;
import dev.tabletestkit.internal.data.changelog.ChangeTrace;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.Fact;
import dev.tabletestkit.internal.runtime.direct.DirectJob;
import dev.tabletestkit.internal.runtime.direct.LateRow;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import dev.tabletestkit.internal.util.LazyLists;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** A snapshot of the diagnostics of one output's jobs: causes, late rows and hints. */
final class RunTrace implements ChangeTrace {
    private final ChangelogBuffer buffer;
    private final ZoneId zone;
    private final boolean knowsCauses;
    private final boolean knowsLateRows;
    private final List<LateRowRange> lateRanges = new ArrayList<>();
    private final List<DirectJob.ScanState> scans = new ArrayList<>();
    private final Set<TableId> emptyTables = new LinkedHashSet<>();
    private final boolean skipsRetries;
    private int bufferedRowCount;

    private record LateRowRange(
            Job job, List<LateRow> rows, int from, Set<TableId> sinksToOutput) {}

    /**
     * Snapshots the jobs' diagnostics.
     *
     * @param previous the trace of the previous drain, whose late rows are excluded
     */
    RunTrace(
            RunContext context,
            List<Job> writers,
            List<Job> involvedJobs,
            Function<Job, Set<TableId>> sinksToOutput,
            ChangelogBuffer buffer,
            @Nullable RunTrace previous) {
        this.buffer = buffer;
        zone = context.getZone();
        skipsRetries = involvedJobs.stream().anyMatch(job -> job.getPorts().skipsRetries());
        knowsCauses = writers.stream().allMatch(job -> job.findDirectJob().isPresent());
        knowsLateRows = involvedJobs.stream().allMatch(job -> job.findDirectJob().isPresent());
        for (Job job : involvedJobs) {
            job.getPorts()
                    .getReadSpecs()
                    .filter(readSpec -> context.log().getChangeCount(readSpec) == 0)
                    .map(TableReadSpec::table)
                    .forEach(emptyTables::add);
            DirectJob operators = job.findDirectJob().orElse(null);
            if (operators != null) {
                Set<TableId> sinks = sinksToOutput.apply(job);
                int from = previous == null ? 0 : previous.countLateRows(job);
                List<LateRow> lateRows = job.findRecorder().orElseThrow().getLateRows();
                lateRanges.add(new LateRowRange(job, lateRows, from, sinks));
                scans.addAll(operators.getUpstreamScans(sinks));
                bufferedRowCount += operators.countBufferedRows(sinks);
            }
        }
    }

    /** Returns a view of this trace that reads the causes from {@code otherBuffer}. */
    ChangeTrace withBuffer(ChangelogBuffer otherBuffer) {
        return new ChangeTrace() {
            @Override
            public Optional<String> findCause(int index) {
                return describeCause(otherBuffer, index);
            }

            @Override
            public Optional<List<String>> findLateRows() {
                return RunTrace.this.findLateRows();
            }

            @Override
            public List<Fact> getHints() {
                return RunTrace.this.getHints();
            }
        };
    }

    private Optional<String> describeCause(ChangelogBuffer changes, int index) {
        return knowsCauses
                ? Optional.of(EventFormatter.formatEvent(changes.getCause(index), zone))
                : Optional.empty();
    }

    private int countLateRows(Job job) {
        return lateRanges.stream()
                .filter(range -> range.job().equals(job))
                .mapToInt(range -> range.rows().size())
                .sum();
    }

    @Override
    public Optional<String> findCause(int index) {
        return describeCause(buffer, index);
    }

    @Override
    public Optional<List<String>> findLateRows() {
        if (!knowsLateRows) {
            return Optional.empty();
        }
        List<Supplier<String>> descriptions = new ArrayList<>();
        for (LateRowRange range : lateRanges) {
            List<LateRow> rows = range.rows();
            for (LateRow row : rows.subList(Math.min(range.from(), rows.size()), rows.size())) {
                if (!Collections.disjoint(row.sinks(), range.sinksToOutput())) {
                    descriptions.add(() -> describeLateRow(row, range.job()));
                }
            }
        }
        // Format lazily: most callers only count, and a message shows the first few.
        return Optional.of(
                LazyLists.of(descriptions.size(), index -> descriptions.get(index).get()));
    }

    private String describeLateRow(LateRow row, Job job) {
        LogicalType rowtime =
                job.getPorts().scans().stream()
                        .map(SourcePort::rowtime)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
        return (row.partial() ? "earlier rows, which Flink had pre-aggregated, at " : "")
                + EventFormatter.formatEvent(row.cause(), zone)
                + "  (the watermark was "
                + EventFormatter.formatWatermark(row.watermark(), rowtime, zone)
                + ")";
    }

    @Override
    public List<Fact> getHints() {
        List<Fact> hints = new ArrayList<>();
        List<DirectJob.ScanState> eventTimeScans =
                scans.stream()
                        .filter(scan -> scan.port().rowtime() != null && !scan.idle())
                        .distinct()
                        .sorted(Comparator.comparingLong(DirectJob.ScanState::watermark))
                        .toList();
        if (!eventTimeScans.isEmpty()) {
            hints.add(buildWatermarkHint(eventTimeScans));
        }
        if (bufferedRowCount > 0) {
            String rows = bufferedRowCount + (bufferedRowCount == 1 ? " row is" : " rows are");
            String template =
                    "{rows} buffered in a mini-batch. {clockCall} or {endCall} flushes it.";
            hints.add(Fact.of(template, rows, ApiName.ADVANCE_CLOCK, ApiName.END_INPUT));
        }
        if (skipsRetries) {
            hints.add(
                    Fact.of(
                            "A LOOKUP hint configures retries, but each lookup runs once, because no row can be added during the retry delay. Add the lookup table's row before the probe row."));
        }
        emptyTables.forEach(
                table -> hints.add(Fact.of("The stand-in `{table}` has no rows.", table)));
        return hints;
    }

    private Fact buildWatermarkHint(List<DirectJob.ScanState> eventTimeScans) {
        DirectJob.ScanState lowest = eventTimeScans.getFirst();
        DirectJob.ScanState highest = eventTimeScans.getLast();
        if (lowest.watermark() == highest.watermark()) {
            return Fact.of(
                    "The watermark of `{table}` is {watermark}. To emit results for a later event time, call {watermarkCall} or {endCall}.",
                    lowest.port().table(),
                    formatWatermark(lowest),
                    ApiName.ADVANCE_WATERMARK,
                    ApiName.END_INPUT);
        }
        return Fact.of(
                "`{table}` limits the combined watermark: its watermark is {watermark}, while that of `{otherTable}` is {otherWatermark}. Use {watermarkCall} or {idleCall} on it.",
                lowest.port().table(),
                formatWatermark(lowest),
                highest.port().table(),
                formatWatermark(highest),
                ApiName.ADVANCE_WATERMARK,
                ApiName.MARK_IDLE);
    }

    private String formatWatermark(DirectJob.ScanState scan) {
        return EventFormatter.formatWatermark(scan.watermark(), scan.port().rowtime(), zone);
    }
}

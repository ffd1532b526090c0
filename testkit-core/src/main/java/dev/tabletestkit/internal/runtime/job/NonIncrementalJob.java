package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.OpenWindow;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.util.LazyLists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.table.data.RowData;

/** A job that receives all input at its start, and appends all writes to the log at once. */
abstract sealed class NonIncrementalJob extends Job permits MiniClusterJob, RecordedJob {
    private final List<OpenWindow> windows;
    private final long startTime;
    private final List<Event.Change> bufferedWrites = new ArrayList<>();

    NonIncrementalJob(RunContext context, JobPorts ports, List<OpenWindow> windows) {
        super(context, ports);
        this.windows = windows;
        startTime = context.log().findClockTime().orElse(context.settings().clockStart());
    }

    @Override
    public void write(SinkPort port, RowData row) {
        // Not synchronized: a slow consumer must not block other threads on this job.
        if (!output.offerToQueue(row)) {
            bufferWrite(port, row);
        }
    }

    private synchronized void bufferWrite(SinkPort port, RowData row) {
        Event.Change change = output.recordRow(port, row, null, startTime);
        if (change != null) {
            bufferedWrites.add(change);
        }
    }

    synchronized void bufferWrites(List<Event.Change> changes) {
        bufferedWrites.addAll(changes);
    }

    synchronized void publishWrites() {
        RunLog log = context.log();
        Map<TableId, SinkPort> sinks = new HashMap<>();
        for (SinkPort port : getPorts().sinks()) {
            sinks.put(port.table(), port);
            if (port.overwrite() != null) {
                OverwritePredicate overwritten =
                        new OverwritePredicate(
                                port, port.overwrite(), bufferedWrites, context.getZone());
                log.removeOverwritten(port.table(), overwritten);
            }
        }
        for (Event.Change change : bufferedWrites) {
            SinkPort port = Objects.requireNonNull(sinks.get(change.table()));
            log.appendWrite(port, change, log.getLastPosition());
        }
    }

    /** The job may have had external side effects, so replays use its recorded writes. */
    @Override
    public synchronized Plan getReplayPlan() {
        return new RecordedPlan(getPorts(), LazyLists.currentPrefix(bufferedWrites), windows);
    }

    @Override
    public List<OpenWindow> getOpenWindows() {
        boolean hadRows =
                getPorts().hasOtherSources()
                        || getPorts().scans().stream()
                                .anyMatch(
                                        scan -> context.log().getChangeCount(scan.readSpec()) > 0);
        return hadRows ? windows : List.of();
    }
}

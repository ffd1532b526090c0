package dev.tabletestkit.internal.runtime.direct;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.data.state.OperatorStateSummary;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan;
import dev.tabletestkit.internal.runtime.direct.state.CrossAttemptState;
import dev.tabletestkit.internal.runtime.direct.state.JobSnapshot;
import dev.tabletestkit.internal.runtime.direct.state.OperatorSnapshots;
import dev.tabletestkit.internal.runtime.direct.state.RestoreRejectedException;
import dev.tabletestkit.internal.runtime.direct.state.Savepoint;
import dev.tabletestkit.internal.runtime.direct.state.SavepointStateAssignment;
import dev.tabletestkit.internal.runtime.direct.task.OperatorVertex;
import dev.tabletestkit.internal.runtime.direct.task.ScanDriver;
import dev.tabletestkit.internal.runtime.direct.time.VirtualClock;
import dev.tabletestkit.internal.runtime.listener.ExecutionListener;
import dev.tabletestkit.internal.runtime.plan.JobIoContext;
import dev.tabletestkit.internal.runtime.plan.OpenWindow;
import dev.tabletestkit.internal.runtime.plan.SourceFeed;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A job on the direct engine, which calls Flink's operators on one thread with a {@link
 * VirtualClock}.
 *
 * <p>Each call returns when the job is quiescent. {@link #crash()} and {@link #restart} replace the
 * current {@link JobAttempt} with one restored from the last checkpoint. All calls must come from
 * the thread that started the job, which owns its mailbox.
 */
public final class DirectJob {

    /** The state of one scan, for failure messages. */
    public record ScanState(SourcePort port, long watermark, boolean idle) {}

    private final DirectPlan plan;
    private final JobIoContext ioContext;
    private final VirtualClock clock;
    private final Runnable onProgress;
    private final CrossAttemptState crossAttemptState;
    private @Nullable JobSnapshot checkpoint;
    private Runnable rollback;
    private final ExecutionListener listener;
    private @Nullable JobAttempt attempt;
    private long lastSnapshotId;

    /**
     * Creates a job without starting it.
     *
     * @param currentEvent supplies the event being processed
     * @param onProgress callback that resets the timeout
     */
    public DirectJob(
            DirectPlan plan,
            JobIoContext ioContext,
            long clockStart,
            Supplier<@Nullable Event> currentEvent,
            Runnable onProgress,
            ExecutionListener listener) {
        this.listener = listener;
        this.plan = plan;
        this.ioContext = ioContext;
        this.onProgress = onProgress;
        clock = new VirtualClock(clockStart);
        crossAttemptState = new CrossAttemptState(plan, ioContext, currentEvent, listener);
        rollback = crossAttemptState.createRestorePoint();
    }

    public void start() throws Exception {
        startAttempt();
    }

    /**
     * Starts from the savepoint of another job version.
     *
     * @param strict whether to also reject state that Flink would restore incorrectly
     */
    public void restore(Savepoint savepoint, long savepointTime, boolean strict) throws Exception {
        clock.advanceTo(savepointTime);
        SavepointStateAssignment assignment = new SavepointStateAssignment(savepoint, plan);
        checkpoint = assignment.assignState();
        lastSnapshotId++;
        if (strict && !assignment.findMismatchedSources().isEmpty()) {
            throw new RestoreRejectedException(assignment.findMismatchedSources(), "", null);
        }
        try {
            startAttempt();
        } catch (Exception failure) {
            IOUtils.closeQuietly(this::close);
            // Start with empty state, as only opened operators expose their state types.
            Map<Integer, List<OperatorSubtaskState>> emptyStates = new TreeMap<>();
            plan.getNodes().forEach(node -> emptyStates.put(node.index(), List.of()));
            checkpoint = new JobSnapshot(emptyStates);
            startAttempt();
            Optional<RestoreRejectedException> rejection =
                    assignment.explainFailure(failure, enterAttempt().getStateSchemas());
            throw rejection.isPresent() ? rejection.get() : failure;
        }
    }

    /** Takes a savepoint in Flink's canonical format, and closes the job. */
    public Savepoint stopWithSavepoint() throws Exception {
        JobAttempt current = enterAttempt();
        JobSnapshot snapshot =
                current.takeSnapshot(++lastSnapshotId, OperatorSnapshots.Format.SAVEPOINT);
        Savepoint savepoint = new Savepoint(plan, snapshot, current.getStateSchemas());
        close();
        return savepoint;
    }

    /** Advances every watermark to {@code millis} after the latest event time of any scan. */
    public void advanceEventTime(long millis) throws Exception {
        List<ScanDriver> rowtimeScans =
                enterAttempt().getScans().stream()
                        .filter(scan -> scan.port.rowtime() != null)
                        .toList();
        long latest =
                rowtimeScans.stream()
                        .mapToLong(scan -> scan.feed.getEventTime())
                        .max()
                        .orElse(Long.MIN_VALUE);
        if (latest > Long.MIN_VALUE && latest < Long.MAX_VALUE - millis) {
            rowtimeScans.forEach(scan ->
                    scan.accept(
                            new Event.WatermarkAdvance(scan.port.table(), latest + millis, "")));
        }
        fireDueTimers();
    }

    /** Returns the state of the keyed operators upstream of the sinks; empty once closed. */
    public List<OperatorStateSummary> getStateMetrics(Set<TableId> sinks, ZoneId zone) {
        StateMetricsCollector collector =
                new StateMetricsCollector(plan, crossAttemptState, getCurrentTime(), zone);
        Map<Integer, List<OperatorVertex>> subtasksByNode = new TreeMap<>();
        for (OperatorVertex operator : getOperators()) {
            DirectPlan.Node node = operator.node;
            if (operator.components.keySerializer() != null
                    && (node.downstreamSinks().isEmpty() || node.affectsAnySink(sinks))) {
                subtasksByNode.computeIfAbsent(node.index(), _ -> new ArrayList<>()).add(operator);
            }
        }
        return subtasksByNode.values().stream().map(collector::collectMetrics).toList();
    }

    private List<OperatorVertex> getOperators() {
        return attempt == null ? List.of() : attempt.getOperators();
    }

    private void startAttempt() throws Exception {
        bindToThread();
        clock.recordActivity();
        JobAttempt newAttempt =
                new JobAttempt(plan, ioContext, clock, crossAttemptState, checkpoint, onProgress);
        attempt = newAttempt;
        newAttempt.open();
        newAttempt.fireDueTimers();
    }

    /** Delivers all queued elements if the run has a schedule. */
    public void flush() throws Exception {
        if (!ioContext.getScheduler().isImmediate()) {
            enterAttempt().flush();
        }
    }

    /** Feeds one scan. Other scans may receive the same event before {@link #fireDueTimers()}. */
    public void accept(SourcePort port, Event.TableEvent event) {
        clock.recordActivity();
        List<ScanDriver> scans = enterAttempt().getScans();
        for (int i = 0; i < scans.size(); i++) {
            if (scans.get(i).port.id() == port.id()) {
                scans.get(i).accept(event);
            }
        }
    }

    public void fireDueTimers() throws Exception {
        enterAttempt().fireDueTimers();
    }

    public long getCurrentTime() {
        return clock.absoluteTimeMillis();
    }

    /** Returns the time of the earliest timer, or {@code Long.MAX_VALUE}. */
    public long getNextTimerTime() {
        return clock.getNextTimerTime();
    }

    public void advanceClockTo(long time) throws Exception {
        JobAttempt current = enterAttempt();
        flush();
        if (time > getCurrentTime()) {
            current.getOperators().forEach(operator -> operator.reportExpiryUntil(time, listener));
        }
        clock.advanceTo(time);
        current.fireDueTimers();
        flush();
    }

    /** Takes a snapshot, which flushes mini-batches. */
    public void checkpoint() throws Exception {
        checkpoint =
                enterAttempt().takeSnapshot(++lastSnapshotId, OperatorSnapshots.Format.CHECKPOINT);
        listener.onCheckpoint();
        rollback = crossAttemptState.createRestorePoint();
    }

    /** Restarts the operators from the last checkpoint. The clock is not rewound. */
    public void crash() throws Exception {
        enterAttempt().close();
        rollback.run();
        listener.onRollback();
        startAttempt();
    }

    /** Takes a snapshot and restores it into new operator instances. */
    public void restart(boolean keepWatermarks) throws Exception {
        JobAttempt previous = enterAttempt();
        checkpoint();
        crash();
        for (int i = 0; keepWatermarks && i < previous.getScans().size(); i++) {
            SourceFeed before = previous.getScans().get(i).feed;
            SourceFeed after = enterAttempt().getScans().get(i).feed;
            after.advanceWatermark(before.getWatermark());
            after.setIdle(before.isIdle());
        }
    }

    /** Ends the input, and returns the accumulators. */
    public Map<String, Accumulator<?, ?>> finish(Event.EndOfInput end) throws Exception {
        enterAttempt().finish(end.firesTimers());
        return enterAttempt().getAccumulators();
    }

    /** After {@link #finish}, finds operators with rows pending on processing-time timers. */
    public List<OpenWindow> findOpenWindows() throws Exception {
        List<OpenWindow> windows = new ArrayList<>();
        for (OperatorVertex operator : enterAttempt().getOperators()) {
            if (clock.getNextTimerTime() != Long.MAX_VALUE && operator.hasProcessingTimeRows()) {
                windows.add(new OpenWindow(operator.node.name(), operator.node.downstreamSinks()));
            }
        }
        return windows;
    }

    /** Closes the operators and releases their state. Idempotent. */
    public void close() throws Exception {
        if (attempt != null) {
            JobAttempt last = enterAttempt();
            attempt = null;
            try {
                last.close();
            } finally {
                VirtualClock.unbindFromThread();
            }
        }
    }

    /** Returns the watermark of each scan of a table. */
    public LongStream getWatermarks(TableId table) {
        return Objects.requireNonNull(attempt).getScans().stream()
                .filter(scan -> scan.port.table().equals(table))
                .mapToLong(scan -> scan.feed.getWatermark());
    }

    /** Returns the scans upstream of the sinks; empty once the job is closed. */
    public List<ScanState> getUpstreamScans(Set<TableId> sinks) {
        return attempt == null
                ? List.of()
                : attempt.getScans().stream()
                        .filter(scan -> scan.node.affectsAnySink(sinks))
                        .map(scan ->
                                new ScanState(
                                        scan.port, scan.feed.getWatermark(), scan.feed.isIdle()))
                        .toList();
    }

    /** Returns the number of rows buffered in mini-batches upstream of the sinks. */
    public int countBufferedRows(Set<TableId> sinks) {
        return getOperators().stream()
                .filter(operator -> operator.node.affectsAnySink(sinks))
                .mapToInt(OperatorVertex::countBufferedRows)
                .sum();
    }

    /** Returns whether the job may still emit rows without further input. */
    public boolean mayBufferRows() {
        return attempt != null && plan.mayBufferRows();
    }

    private JobAttempt enterAttempt() {
        bindToThread();
        return Objects.requireNonNull(attempt);
    }

    private void bindToThread() {
        clock.bindToThread();
        // Flink compiles watermark expressions against the thread's class loader.
        if (!plan.getClassLoader().equals(Thread.currentThread().getContextClassLoader())) {
            Thread.currentThread().setContextClassLoader(plan.getClassLoader());
        }
    }
}

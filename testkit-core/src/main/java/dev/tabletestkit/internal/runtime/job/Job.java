package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.cluster.ClusterPlan;
import dev.tabletestkit.internal.runtime.direct.DirectJob;
import dev.tabletestkit.internal.runtime.direct.ExecutionRecorder;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan;
import dev.tabletestkit.internal.runtime.plan.JobIoContext;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.LookupIndex;
import dev.tabletestkit.internal.runtime.plan.LookupPort;
import dev.tabletestkit.internal.runtime.plan.OpenWindow;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.jspecify.annotations.Nullable;

/**
 * The life cycle and failure of one job in a {@link Run}. The job reads through its {@link
 * JobInput} and writes through its {@link JobOutput}.
 *
 * <p>{@link DirectEngineJob} processes events one at a time on the direct engine. {@link
 * NonIncrementalJob} receives all input at its start. Starting, processing, ending and cancelling
 * happen on the run's engine thread. A failure is stored, and thrown later on the caller's thread.
 */
public abstract sealed class Job implements JobIoContext
        permits DirectEngineJob, NonIncrementalJob {

    final RunContext context;
    private final JobPorts ports;
    final JobInput input;
    final JobOutput output;

    private volatile @Nullable Failure failure;
    private volatile boolean failureReported;
    private volatile boolean cancelled;

    Job(RunContext context, JobPorts ports) {
        this.context = context;
        this.ports = ports;
        input = new JobInput(ports, context.log());
        output = new JobOutput(ports, context.log());
    }

    /** Creates the job for the plan's engine. No other code dispatches on the plan type. */
    static Job of(Plan plan, RunContext context) {
        return switch (plan) {
            case DirectPlan direct -> new DirectEngineJob(context, direct);
            case RecordedPlan recording -> new RecordedJob(context, recording);
            default -> new MiniClusterJob(context, (ClusterPlan) plan);
        };
    }

    /** Throws, without side effects, if the job does not support an event in the log. */
    void checkCanStart() {}

    /** Throws, without side effects, if the job would have to ignore {@code event}. */
    public void checkSupportsEvent(String call, Event event) {}

    /**
     * Starts the job, and replays the log to it.
     *
     * @param dispatchWrites delivers this job's writes to downstream jobs
     */
    abstract void start(Runnable dispatchWrites);

    /** Makes this job, which has not started, restore the savepoint of {@code predecessor}. */
    void setRestoreSource(Job predecessor) {
        throw createUnsupportedError(
                "runs on the MiniCluster; restoring a savepoint requires Engine.DIRECT.");
    }

    void stopWithSavepoint(Event.Savepoint savepoint) {
        throw createUnsupportedError(
                "has run on the MiniCluster; taking a savepoint requires Engine.DIRECT.");
    }

    IllegalStateException createUnsupportedError(String reason) {
        return Failure.of(FailureKind.UNSUPPORTED, "{job} {reason}", ports.describeJob(), reason)
                .toException(IllegalStateException::new);
    }

    /** Processes the newest event of the log, or a write that it caused. */
    void processEvent(Event event) {}

    /** Returns the time of the earliest timer, or {@code Long.MAX_VALUE}. */
    long getNextTimerTime() {
        return Long.MAX_VALUE;
    }

    void advanceClockTo(long time, Event advance) {}

    /** Discards the writes that a crash loses, before any job rereads its input. */
    void discardUncommitted() {}

    /** Delivers the elements in the job's channel queues. */
    void flush() {}

    /** Waits until all of the job's available writes are in the log. */
    void awaitWrites() {}

    abstract void endInput(Event.EndOfInput end);

    /** Stops the job. An earlier failure is preserved. */
    abstract void cancel();

    /** Releases the resources of a job that has been marked as failed. */
    abstract void abort(Throwable cause);

    /** Returns whether the job needs the engine thread to process an event or to stop. */
    abstract boolean isActive();

    /** Returns the plan that represents this job when an assertion replays the timeline. */
    public abstract Plan getReplayPlan();

    /** Returns the operators that ended with rows pending on a processing-time timer. */
    public abstract List<OpenWindow> getOpenWindows();

    /** Returns the job's operators, if it runs on the direct engine. */
    public Optional<DirectJob> findDirectJob() {
        return Optional.empty();
    }

    /** Returns the job's late rows and state expiries, if it runs on the direct engine. */
    Optional<ExecutionRecorder> findRecorder() {
        return Optional.empty();
    }

    /** Returns the client to expose for this job, by default {@code defaultClient}. */
    public JobClient getClient(JobClient defaultClient) {
        return defaultClient;
    }

    /** Sends the query's rows to a queue instead of storing them. Call before it starts. */
    public CollectRowQueue redirectToQueue() {
        return output.redirectToQueue(getQueueCapacity());
    }

    int getQueueCapacity() {
        return Integer.MAX_VALUE;
    }

    public JobOutput getOutput() {
        return output;
    }

    /** Returns the result for a caller that awaits the job. */
    public abstract JobExecutionResult getExecutionResult(JobID id);

    public JobPorts getPorts() {
        return ports;
    }

    @Override
    public boolean isWatermarkPerRow() {
        return context.settings().watermarkPerRow();
    }

    @Override
    public boolean isReplay() {
        return context.isReplay();
    }

    @Override
    public List<String> getPartitionColumns(TableId table) {
        return context.settings().declarations().getPartitionColumns(table);
    }

    @Override
    public LookupIndex getLookupIndex(LookupPort port) {
        return input.getLookupIndex(port);
    }

    @Override
    public List<Event.TableEvent> getEvents(SourcePort scan) {
        throw new UnsupportedOperationException(
                "getEvents is not supported by an incremental job.");
    }

    /** Returns whether the job accepts no more input. */
    public boolean hasEnded() {
        return input.hasEnded();
    }

    /** Returns whether a scanned {@code table} has changed since the job ended. */
    public boolean hasMissedChanges(TableId table) {
        return input.hasMissedChanges(table);
    }

    public boolean isCancelled() {
        return cancelled;
    }

    void markCancelled() {
        cancelled = true;
        input.markEnded();
    }

    public JobStatus getStatus() {
        if (failure != null || cancelled) {
            return failure != null ? JobStatus.FAILED : JobStatus.CANCELED;
        }
        return isRunning() ? JobStatus.RUNNING : JobStatus.FINISHED;
    }

    public boolean isRunning() {
        return !hasEnded();
    }

    boolean hasFailed() {
        return failure != null;
    }

    /** Describes the event in progress, for the timeout message. */
    String describePosition() {
        return "";
    }

    void fail(String reason, @Nullable Throwable cause) {
        fail(
                Failure.of(FailureKind.JOB_FAILED, "{job} {reason}", ports.describeJob(), reason)
                        .cause(cause));
    }

    /** Ends the job. Only its first failure is stored, with the job's latest changes appended. */
    void fail(Failure.Builder newFailure) {
        if (failure == null) {
            failure =
                    newFailure
                            .fact(
                                    "{changes}",
                                    output.formatRecentChanges(context.getZone()).strip())
                            .build();
        }
        input.markEnded();
    }

    /** Throws the job's failure, if any, with the caller's stack trace. */
    public void throwIfFailed() {
        Failure stored = failure;
        if (stored != null) {
            failureReported = true;
            throw createException(stored);
        }
    }

    static JobFailedException createException(Failure failure) {
        return failure.toException(message -> new JobFailedException(message, failure.cause()));
    }

    void markReported() {
        failureReported = true;
    }

    void throwIfUnreported() {
        if (!failureReported) {
            throwIfFailed();
        }
    }
}

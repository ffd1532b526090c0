package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.direct.DirectJob;
import dev.tabletestkit.internal.runtime.direct.ExecutionRecorder;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan;
import dev.tabletestkit.internal.runtime.plan.CollectClients;
import dev.tabletestkit.internal.runtime.plan.OpenWindow;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.accumulators.AccumulatorHelper;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/** A job on the direct engine, which processes events one at a time. */
final class DirectEngineJob extends Job {
    private final DirectPlan plan;
    private final DirectJob engine;
    private final ExecutionRecorder recorder = new ExecutionRecorder();
    private Map<String, Accumulator<?, ?>> accumulators = Map.of();
    private List<OpenWindow> openWindows = List.of();

    private final JobStepRunner stepRunner;
    private final JobRecovery recovery;
    private @Nullable DirectEngineJob predecessor;

    /** The latest log position that the job has reached. Its writes are recorded there. */
    private int position;

    DirectEngineJob(RunContext context, DirectPlan plan) {
        super(context, plan.getPorts());
        this.plan = plan;
        stepRunner = new JobStepRunner(this, context);
        engine =
                new DirectJob(
                        plan,
                        this,
                        context.settings().clockStart(),
                        stepRunner::getCause,
                        context.thread()::reportProgress,
                        recorder);
        recovery = new JobRecovery(this, engine, stepRunner);
    }

    @Override
    void checkCanStart() {
        // A race search uses the highest possible parallelism, so skip the check.
        if (getScheduler().isImmediate()) {
            plan.validateParallelism();
        }
        for (SinkPort port : getPorts().sinks()) {
            if (port.overwrite() != null && context.log().getChangeCount(port.table()) > 0) {
                throw Failure.of(
                                FailureKind.UNSUPPORTED,
                                "Table `{table}` is not empty. INSERT OVERWRITE can remove existing rows only in batch mode.",
                                port.table())
                        .toException(IllegalStateException::new);
            }
        }
    }

    @Override
    void start(Runnable dispatchWrites) {
        RunLog log = context.log();
        if (plan.hasUserCode()) {
            context.thread().markUsedByUserCode();
        }
        stepRunner.runStep(
                null,
                () -> {
                    Thread.currentThread().setContextClassLoader(plan.getClassLoader());
                    input.start();
                    input.catchUpLookups(log::isInSetUpPhase);
                });
        if (predecessor != null) {
            position = log.getLastPosition();
            recovery.restoreFrom(predecessor.recovery)
                    .forEach(event -> replayLogEntry(event, List.of(), true));
            return;
        }
        position = getPorts().scans().isEmpty() ? log.getLastPosition() : RunLog.BEFORE_FIRST_EVENT;
        for (int logPosition = RunLog.BEFORE_FIRST_EVENT;
                logPosition <= log.getLastPosition();
                logPosition++) {
            List<Event.Change> earlierWrites = log.getWritesAt(logPosition);
            if (logPosition == RunLog.BEFORE_FIRST_EVENT) {
                stepRunner.runStep(null, engine::start);
            }
            context.thread().reportProgress();
            position = Math.max(position, logPosition);
            replayLogEntry(
                    log.getEventAt(logPosition), earlierWrites, log.isInSetUpPhase(logPosition));
            dispatchWrites.run();
        }
        if (plan.terminatesImmediately() || output.hasRowQueue()) {
            endInput(Event.END);
        }
    }

    @Override
    void setRestoreSource(Job old) {
        predecessor = (DirectEngineJob) old;
    }

    @Override
    void stopWithSavepoint(Event.Savepoint request) {
        recovery.stopWithSavepoint(request);
    }

    /** A job stopped for an upgrade misses no rows: the new version reads them. */
    @Override
    public boolean hasMissedChanges(TableId table) {
        return !recovery.hasSavepoint() && super.hasMissedChanges(table);
    }

    @Override
    public JobClient getClient(JobClient defaultClient) {
        return plan.isCollected()
                ? CollectClients.withGateway(defaultClient, Map.of())
                : defaultClient;
    }

    private void replayLogEntry(
            @Nullable Event event, List<Event.Change> writes, boolean inSetUpPhase) {
        getScheduler().beginEvent();
        if (!(event instanceof Event.Crash crash)) {
            applyEvent(event, inSetUpPhase);
        } else if (crash.affectsLaterJobs() || getPorts().writesTable(TableId.QUERY_RESULT)) {
            discardUncommitted();
            applyEvent(event, inSetUpPhase);
        }
        for (Event.Change write : writes) {
            context.thread().reportProgress();
            if (event instanceof Event.ClockAdvance) {
                stepRunner.runStep(event, () -> engine.advanceClockTo(write.time()));
            }
            applyEvent(write, inSetUpPhase);
        }
        if (event instanceof Event.ClockAdvance advance) {
            stepRunner.runStep(advance, () -> engine.advanceClockTo(advance.epochMillis()));
        }
    }

    @Override
    void processEvent(Event event) {
        // A write from a job that is replaying the log does not advance the position.
        if (!(event instanceof Event.Change change && change.isWrittenByJob())) {
            position = context.log().getLastPosition();
        }
        applyEvent(event, false);
    }

    private void applyEvent(@Nullable Event event, boolean skipLookups) {
        switch (event) {
            case null -> {}
            case Event.TableEvent ofTable ->
                    stepRunner.runStep(event, () -> read(ofTable, skipLookups));
            case Event.Restart(boolean keepWatermarks) -> {
                stepRunner.runStep(event, () -> engine.restart(keepWatermarks));
                recovery.commit();
            }
            case Event.Checkpoint _ -> {
                stepRunner.runStep(event, engine::checkpoint);
                recovery.commit();
            }
            case Event.EventTimeAdvance(long millis) ->
                    stepRunner.runStep(event, () -> engine.advanceEventTime(millis));
            case Event.Crash _ -> recovery.recoverFromCrash(event, position);
            // The run coordinates these events across its jobs.
            case Event.ClockAdvance _, Event.JobEvent _, Event.SetupEnd _, Event.EndOfInput _ -> {}
        }
    }

    private void read(Event.TableEvent event, boolean skipLookups) throws Exception {
        if (!skipLookups && input.isLookupInput(event)) {
            engine.flush();
            stepRunner.setCause(event);
            input.dispatchToLookups(event);
        }
        recovery.recordRead(event);
        input.dispatchToScans(event, engine::accept);
        engine.fireDueTimers();
    }

    @Override
    void discardUncommitted() {
        if (!hasEnded()) {
            output.rollBack();
        }
    }

    @Override
    void flush() {
        stepRunner.runWithLastCause(engine::flush);
    }

    @Override
    public ChannelScheduler getScheduler() {
        return context.channelScheduler();
    }

    @Override
    public boolean isOrderSensitive(SinkPort sink) {
        return !sink.key().isEmpty() || context.isRead().test(sink);
    }

    @Override
    long getNextTimerTime() {
        return hasEnded() ? Long.MAX_VALUE : engine.getNextTimerTime();
    }

    @Override
    void advanceClockTo(long time, Event advance) {
        stepRunner.runStep(advance, () -> engine.advanceClockTo(time));
    }

    @Override
    void endInput(Event.EndOfInput end) {
        stepRunner.runStep(
                end,
                () -> {
                    accumulators = engine.finish(end);
                    openWindows = engine.findOpenWindows();
                    engine.close();
                });
        input.markEnded();
    }

    @Override
    void cancel() {
        if (!hasEnded()) {
            stepRunner.runStep(Event.END, engine::close);
            markCancelled();
        }
    }

    @Override
    void abort(Throwable failure) {
        try {
            engine.close();
        } catch (Throwable suppressed) {
            ExceptionUtils.firstOrSuppressed(suppressed, failure);
        }
    }

    @Override
    boolean isActive() {
        return !hasEnded();
    }

    @Override
    String describePosition() {
        return stepRunner.describePosition();
    }

    @Override
    public void write(SinkPort port, RowData row) {
        write(port, row, position, engine.getCurrentTime());
    }

    @Override
    public RunnableWithException deferWrite(SinkPort port, RowData row) {
        int logPosition = position;
        long time = engine.getCurrentTime();
        return () ->
                stepRunner.runCatching(
                        stepRunner.getCause(), () -> write(port, row, logPosition, time));
    }

    private void write(SinkPort port, RowData row, int logPosition, long time) {
        context.thread().checkNotAbandoned();
        Event.Change change =
                output.offerToQueue(row)
                        ? null
                        : output.recordRow(port, row, stepRunner.getCause(), time);
        if (change != null) {
            output.appendWrite(port, change, logPosition);
        }
    }

    @Override
    public Plan getReplayPlan() {
        return plan;
    }

    @Override
    public List<OpenWindow> getOpenWindows() {
        return openWindows;
    }

    @Override
    public Optional<DirectJob> findDirectJob() {
        return Optional.of(engine);
    }

    @Override
    Optional<ExecutionRecorder> findRecorder() {
        return Optional.of(recorder);
    }

    @Override
    public JobExecutionResult getExecutionResult(JobID id) {
        return new JobExecutionResult(id, 0, AccumulatorHelper.toResultMap(accumulators));
    }
}

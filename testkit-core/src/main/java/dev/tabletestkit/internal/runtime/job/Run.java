package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.data.state.OperatorStateSummary;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.plan.Timeout;
import dev.tabletestkit.internal.runtime.scenario.JobDependencies;
import dev.tabletestkit.internal.runtime.scenario.JobSpec;
import dev.tabletestkit.internal.runtime.scenario.OutputSpec;
import dev.tabletestkit.internal.runtime.scenario.RunSettings;
import dev.tabletestkit.internal.runtime.scenario.Scenario;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Executes a set of jobs over a sequence of events, for a live test or for a replay.
 *
 * <p>Events start, feed and end the jobs. Each event is appended to the {@link RunLog}, and
 * dispatched on the {@link EngineThread} while the caller waits. A call throws the job failure that
 * it caused; {@link #close} throws any that is still unreported.
 */
public final class Run implements AutoCloseable {
    private final RunContext context;
    private final RunLog log = new RunLog();
    private final EngineThread thread;
    private final EventDispatcher dispatcher;
    private final Map<Integer, Job> jobsByNumber = new LinkedHashMap<>();
    private final List<Job> startedJobs = new CopyOnWriteArrayList<>();
    private Event.@Nullable EndOfInput end;

    public Run(RunSettings settings) {
        this(settings, false, ChannelScheduler.IMMEDIATE);
    }

    private Run(RunSettings settings, boolean isReplay, ChannelScheduler scheduler) {
        thread = new EngineThread(settings.timeout());
        context = new RunContext(settings, log, thread, isReplay, scheduler, this::hasReader);
        dispatcher = new EventDispatcher(startedJobs, log.getPendingWrites(), thread, scheduler);
    }

    /** Returns a run that has processed {@code scenario}; the caller must close it. */
    public static Run of(Scenario scenario, ChannelScheduler scheduler) {
        Run run = new Run(scenario.settings(), true, scheduler);
        try {
            // Register all jobs first: a predecessor must exist before it is linked.
            for (JobSpec job : scenario.jobs()) {
                run.jobsByNumber.put(job.number(), Job.of(job.plan(), run.context));
            }
            scenario.jobs().forEach(run::linkPredecessor);
            run.processEvents(scenario.events());
            return run;
        } catch (RuntimeException | Error e) {
            run.stopAll();
            throw e;
        }
    }

    private boolean hasReader(SinkPort sink) {
        return jobsByNumber.values().stream().anyMatch(job -> job.getPorts().readsOutputOf(sink));
    }

    /** Registers a job. It is inactive until its {@link Event.JobSubmission}. */
    public void add(JobSpec job) {
        jobsByNumber.put(job.number(), Job.of(job.plan(), context));
        linkPredecessor(job);
    }

    private void linkPredecessor(JobSpec job) {
        job.predecessor().ifPresent(old -> getJob(job.number()).setRestoreSource(getJob(old)));
    }

    /** Excludes the writes so far from the output of {@code table}. */
    public void clearWritesTo(TableId table) {
        log.clearWritesTo(table);
    }

    /** Returns the state of the operators of {@code jobs} that feed the given sinks. */
    public List<OperatorStateSummary> collectState(
            List<Job> jobs, Function<Job, Set<TableId>> sinks) {
        List<OperatorStateSummary> states = new ArrayList<>();
        for (Job job : jobs) {
            job.throwIfFailed();
            states.addAll(
                    job.findDirectJob()
                            .orElseThrow(() ->
                                    job.createUnsupportedError(
                                            "runs on the MiniCluster; inspecting state requires Engine.DIRECT."))
                            .getStateMetrics(sinks.apply(job), context.getZone()));
        }
        return states;
    }

    /** Replaces the plan of a job that has written nothing, and replays the log to it. */
    public void replace(JobSpec job) {
        Job old = getJob(job.number());
        add(job);
        runOnEngineThread(() -> {
            old.cancel();
            startedJobs.remove(old);
            startJob(getJob(job.number()));
        });
    }

    public Job getJob(int number) {
        return Objects.requireNonNull(jobsByNumber.get(number));
    }

    /** Returns the jobs that have started. */
    public List<Job> getStartedJobs() {
        return Collections.unmodifiableList(startedJobs);
    }

    List<Job> findWriters(OutputSpec output) {
        List<Job> writers = new ArrayList<>();
        jobsByNumber.forEach((number, job) -> {
            if (startedJobs.contains(job) && output.isWrittenBy(number, job.getPorts())) {
                writers.add(job);
            }
        });
        return writers;
    }

    RunContext getContext() {
        return context;
    }

    /** Returns the watermark of a table, if a live job scans it. */
    public OptionalLong findWatermark(TableId table) {
        return startedJobs.stream()
                .filter(job -> !job.hasEnded())
                .flatMap(job -> job.findDirectJob().stream())
                .flatMapToLong(job -> job.getWatermarks(table))
                .max();
    }

    /** Throws if the job cannot start now, without adding it to the run. */
    public void checkCanStart(int number) {
        if (thread.isAbandoned()) {
            throw new IllegalStateException(
                    "Cannot start a job: an earlier job of this TableKit timed out.");
        }
        awaitWrites(findUpstreamJobs(getJob(number)));
        getJob(number).checkCanStart();
    }

    public void processEvents(List<? extends Event> events) {
        if (!hasActiveJob() && events.stream().noneMatch(Event.JobSubmission.class::isInstance)) {
            events.forEach(this::appendToLog);
            return;
        }
        runOnEngineThread(() -> events.forEach(this::processEvent));
    }

    private boolean hasActiveJob() {
        for (Job job : startedJobs) {
            if (job.isActive()) {
                return true;
            }
        }
        return false;
    }

    private void appendToLog(Event event) {
        log.append(event);
        if (event instanceof Event.EndOfInput endOfInput) {
            end = endOfInput;
        }
    }

    private void processEvent(Event event) {
        dispatcher.prepareFor(event);
        appendToLog(event);
        dispatcher.dispatch(event);
        switch (event) {
            case Event.JobSubmission(int job) when jobsByNumber.containsKey(job) ->
                    startJob(getJob(job));
            case Event.JobStop(int job, boolean cancelled) when jobsByNumber.containsKey(job) ->
                    stopJob(getJob(job), cancelled);
            case Event.Savepoint request
                    when startedJobs.contains(jobsByNumber.get(request.job())) -> {
                getJob(request.job()).stopWithSavepoint(request);
                dispatcher.flushAll();
            }
            case Event.EndOfInput endOfInput -> endAll(endOfInput);
            case Event.JobEvent _ -> {} // The job is not part of this run.
            case Event.TableEvent _, Event.Recovery _, Event.SetupEnd _ -> {}
            case Event.ClockAdvance _, Event.EventTimeAdvance _ -> {}
        }
    }

    private void startJob(Job job) {
        List<Job> writers = findUpstreamJobs(job);
        writers.forEach(this::awaitAndDispatch);
        throwUnreported();
        job.checkCanStart();
        // Otherwise reactions to this job's writes would precede earlier log events.
        boolean canDispatch = writers.stream().allMatch(Job::hasEnded);
        startedJobs.add(job);
        job.start(canDispatch ? dispatcher::drainWrites : () -> {});
        dispatcher.drainWrites();
        if (end != null) {
            endAll(end);
        }
    }

    private List<Job> findUpstreamJobs(Job reader) {
        return startedJobs.stream()
                .filter(job -> job.getPorts().isUpstreamOf(reader.getPorts()))
                .toList();
    }

    private void stopJob(Job job, boolean cancel) {
        if (cancel) {
            job.cancel();
        } else {
            job.endInput(Event.END);
        }
        dispatcher.drainWrites();
    }

    /** Ends the jobs' input, upstream jobs first. */
    private void endAll(Event.EndOfInput endOfInput) {
        for (Job job : JobDependencies.withUpstream(startedJobs, startedJobs, Job::getPorts)) {
            dispatcher.flushInputOf(job);
            job.endInput(endOfInput);
            dispatcher.drainWrites();
        }
        dispatcher.flushAll();
    }

    /** Waits for the MiniCluster jobs among {@code jobs}, and dispatches their writes. */
    public void awaitWrites(List<Job> jobs) {
        if (jobs.stream().anyMatch(job -> job.isActive() && job.hasEnded())) {
            runOnEngineThread(() -> jobs.forEach(this::awaitAndDispatch));
        }
    }

    private void awaitAndDispatch(Job job) {
        job.awaitWrites();
        dispatcher.drainWrites();
    }

    private void runOnEngineThread(Runnable task) {
        try {
            if (!thread.run(task)) {
                TimeoutException timedOut =
                        new TimeoutException("Stack trace of the engine thread at the timeout.");
                timedOut.setStackTrace(thread.getStackTrace());
                abandonRun(context.settings().timeout().formatMessage(), timedOut);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            abandonRun("was interrupted.", e);
        }
        throwUnreported();
    }

    private void abandonRun(String reason, Throwable cause) {
        Job stuckJob = thread.getCurrentJob();
        List<Job> active = startedJobs.stream().filter(Job::isActive).toList();
        thread.abandon(() -> active.forEach(job -> job.abort(cause)));
        FailureKind kind =
                cause instanceof TimeoutException ? FailureKind.TIMEOUT : FailureKind.JOB_FAILED;
        if (stuckJob != null) {
            String name = stuckJob.getPorts().describeJob();
            String detail = reason + stuckJob.describePosition();
            Object advice = kind == FailureKind.TIMEOUT ? Timeout.ADVICE : "";
            stuckJob.fail(
                    Failure.of(kind, "{job} {reason}\n{advice}", name, detail, advice)
                            .cause(cause));
        }
        for (Job job : active) {
            job.fail("was aborted because another job on the engine thread " + reason, cause);
            job.markReported();
        }
        if (stuckJob != null) {
            stuckJob.throwIfFailed();
        }
        throw Job.createException(
                Failure.of(kind, "The run {reason}", reason).cause(cause).build());
    }

    /** Throws the first unreported {@code JobFailedException}, with the others suppressed. */
    private void throwUnreported() {
        JobFailedException first = null;
        for (Job job : startedJobs) {
            try {
                job.throwIfUnreported();
            } catch (JobFailedException e) {
                first = ExceptionUtils.firstOrSuppressed(e, first);
            }
        }
        if (first != null) {
            throw first;
        }
    }

    private void stopAll() {
        // An interrupt, such as a test timeout, must not prevent the jobs from stopping.
        boolean interrupted = Thread.interrupted();
        try {
            if (!thread.isAbandoned() && hasActiveJob()) {
                runOnEngineThread(() -> startedJobs.forEach(Job::cancel));
            }
        } finally {
            thread.release();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Stops every job, and throws a failure that no call has thrown yet. */
    @Override
    public void close() {
        stopAll();
        throwUnreported();
    }
}

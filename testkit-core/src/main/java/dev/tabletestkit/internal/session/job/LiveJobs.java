package dev.tabletestkit.internal.session.job;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.data.event.Timeline;
import dev.tabletestkit.internal.data.state.OperatorStateSummary;
import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.report.model.FailureRenderer;
import dev.tabletestkit.internal.runtime.guard.ResultGuards;
import dev.tabletestkit.internal.runtime.job.EventFormatter;
import dev.tabletestkit.internal.runtime.job.Job;
import dev.tabletestkit.internal.runtime.job.Run;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import dev.tabletestkit.internal.runtime.scenario.JobDefinition;
import dev.tabletestkit.internal.runtime.scenario.JobDependencies;
import dev.tabletestkit.internal.runtime.scenario.JobSpec;
import dev.tabletestkit.internal.runtime.scenario.OutputSpec;
import dev.tabletestkit.internal.runtime.scenario.PlanningTarget;
import dev.tabletestkit.internal.runtime.scenario.PushDownSensitivityCheck;
import dev.tabletestkit.internal.runtime.scenario.RunOutcome;
import dev.tabletestkit.internal.runtime.scenario.RunSettings;
import dev.tabletestkit.internal.runtime.scenario.Scenario;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.jspecify.annotations.Nullable;

/**
 * Owns a test's timeline and the jobs that consume it.
 *
 * <p>Each appended event is dispatched to the running jobs before the call returns. Job
 * submissions, stops and savepoints are events too, so that a {@link Scenario} can replay the whole
 * test.
 */
public final class LiveJobs implements AutoCloseable {
    private final RunSettings settings;
    private final Timeline timeline;
    private final Run run;
    private final List<JobSpec> startedJobs = new ArrayList<>();
    private final Set<Integer> stoppedJobIds = new HashSet<>();
    private int playedEventCount;

    public LiveJobs(RunSettings settings) {
        this.settings = settings;
        timeline = new Timeline(settings.clockStart());
        run = new Run(settings);
    }

    public RunSettings getSettings() {
        return settings;
    }

    public Timeline getTimeline() {
        return timeline;
    }

    /** Returns every job that was started, indexed by job number. */
    public List<JobSpec> getStartedJobs() {
        return Collections.unmodifiableList(startedJobs);
    }

    public Run getRun() {
        return run;
    }

    /** Creates a job specification with the next job number. */
    public JobSpec createJobSpec(Plan plan, @Nullable JobDefinition definition) {
        return new JobSpec(startedJobs.size(), plan, definition);
    }

    /** Adds a job, or throws if it cannot start. It is inactive until {@link #start}. */
    void register(JobSpec job) {
        run.add(job);
        run.checkCanStart(job.number());
        startedJobs.add(job);
    }

    /** Starts a registered job, which processes the timeline's past and future events. */
    void start(JobSpec job) {
        append(List.of(new Event.JobSubmission(job.number())));
    }

    /** Replans the jobs, and restarts those that now read {@code table} in place of a view. */
    public void replanReadersOf(TableId table, PlanningTarget target) {
        for (JobSpec job : List.copyOf(startedJobs)) {
            Job running = run.getJob(job.number());
            JobSpec replanned =
                    job.definition() == null || running.getOutput().hasRowQueue()
                            ? job
                            : job.withPlan(job.definition().planFor(target));
            if (replanned.getPorts().getInputTables().contains(table)) {
                if (running.getOutput().hasWritten() || running.hasEnded()) {
                    throw Failure.of(
                                    FailureKind.INVALID_CALL,
                                    "{job} has already run on the query of the view `{table}`. Add the view's fixture rows before the job starts.",
                                    job.getPorts().describeJob(),
                                    table)
                            .toException(IllegalStateException::new);
                }
                startedJobs.set(job.number(), replanned);
                run.replace(replanned);
            }
        }
    }

    /** Stops the jobs that write tables with a savepoint, upstream first, and returns them. */
    public List<JobSpec> stopForUpgrade() {
        List<JobSpec> running =
                startedJobs.stream()
                        .filter(job ->
                                !job.getSinkTables().isEmpty()
                                        && !stoppedJobIds.contains(job.number()))
                        .toList();
        List<JobSpec> oldJobs = JobDependencies.withUpstream(running, running, JobSpec::getPorts);
        validateStep("upgrade(...)", List.of(new Event.Savepoint(-1, false)));
        oldJobs.forEach(job -> run.getJob(job.number()).throwIfFailed());
        oldJobs = oldJobs.stream().filter(job -> !run.getJob(job.number()).hasEnded()).toList();
        if (oldJobs.isEmpty()) {
            throw Failure.of(
                            FailureKind.INVALID_CALL,
                            "upgrade(...) has no job to stop: no INSERT is running. An observed query is not upgraded.")
                    .toException(IllegalStateException::new);
        }
        oldJobs.forEach(job -> stoppedJobIds.add(job.number()));
        append(oldJobs.stream().map(job -> new Event.Savepoint(job.number(), false)).toList());
        return oldJobs;
    }

    /** Rejects a new version whose restore depends on unknown connector push-downs. */
    public void requireConclusiveRestore(JobSpec next, PlanningTarget target) {
        List<JobSpec> versions = List.of(startedJobs.get(next.predecessor().orElseThrow()), next);
        Optional<Failure> failure =
                PushDownSensitivityCheck.findFailure(
                        versions, pushDowns -> canRestore(next, target.withPushDowns(pushDowns)));
        if (failure.isPresent()) {
            String reason = FailureRenderer.JAVA.render(failure.get());
            throw Failure.of(FailureKind.UNMODELLED_BEHAVIOR, "{reason}", reason)
                    .toException(message -> new JobFailedException(message, null));
        }
    }

    private boolean canRestore(JobSpec next, PlanningTarget assumedTarget) {
        OutputSpec sink =
                OutputSpec.ofTable(next.getSinkTables().iterator().next(), ResolvedSchema.of());
        List<JobSpec> jobs =
                JobDependencies.withUpstreamAndPredecessors(List.of(next), startedJobs);
        Scenario restoring =
                substituteRecordedJobs(new Scenario(settings, jobs, timeline.getEvents(), sink))
                        .withPlans(job ->
                                job.definition() != null && job.plan().isIncremental()
                                        ? job.definition().planFor(assumedTarget)
                                        : job.plan())
                        .withAppended(new Event.JobSubmission(next.number()));
        return findJobFailure(() -> Run.of(restoring, ChannelScheduler.IMMEDIATE).close())
                .isEmpty();
    }

    /** Runs {@code action}, and returns a job's failure instead of throwing it. */
    static Optional<RuntimeException> findJobFailure(Runnable action) {
        RunOutcome<Boolean> outcome =
                RunOutcome.of(() -> {
                    action.run();
                    return true;
                });
        if (outcome instanceof RunOutcome.JobFailed<?>(RuntimeException cause)) {
            return Optional.of(cause);
        }
        var _ = outcome.getOrThrow();
        return Optional.empty();
    }

    /** Returns the state of the running jobs. */
    public List<OperatorStateSummary> collectState() {
        return run.collectState(
                run.getStartedJobs().stream()
                        .filter(job -> job.findDirectJob().isEmpty() || !job.hasEnded())
                        .toList(),
                job ->
                        job.getPorts().sinks().stream()
                                .map(SinkPort::table)
                                .collect(Collectors.toSet()));
    }

    /** Ends one job's input, or cancels it. */
    public void stop(JobSpec job, boolean cancel) {
        if (stoppedJobIds.add(job.number())) {
            append(List.of(new Event.JobStop(job.number(), cancel)));
        }
    }

    /** Validates and appends the events of one API call, which share one table or have none. */
    public void appendStep(String call, List<? extends Event> events) {
        validateStep(call, events);
        append(events);
    }

    public void validateStep(String call, List<? extends Event> events) {
        if (timeline.hasEnded()) {
            throw Failure.of(
                            FailureKind.INVALID_INPUT,
                            "{call} was called after {endCall}, so no job can process it.",
                            EventFormatter.getCallName(call, events),
                            ApiName.END_INPUT)
                    .toException(IllegalStateException::new);
        }
        for (JobSpec job : events.isEmpty() ? List.<JobSpec>of() : startedJobs) {
            if (!stoppedJobIds.contains(job.number())) {
                run.getJob(job.number()).checkSupportsEvent(call, events.get(0));
            }
        }
    }

    public void append(List<? extends Event> events) {
        events.forEach(timeline::append);
        List<Event> newEvents = timeline.copyEventsFrom(playedEventCount);
        playedEventCount = timeline.size();
        run.processEvents(newEvents);
    }

    public void endInput() {
        if (!timeline.hasEnded()) {
            append(List.of(Event.END));
        }
    }

    /** Returns the scans of {@code table} in the jobs that have not ended. */
    public List<SourcePort> findActiveScans(TableId table) {
        return run.getStartedJobs().stream()
                .filter(job -> !job.hasEnded())
                .flatMap(job -> job.getPorts().scans().stream())
                .filter(scan -> scan.table().equals(table))
                .toList();
    }

    /** Returns the timeline so far, with the jobs that can affect an output. */
    public Scenario createScenario(OutputSpec output) {
        List<JobSpec> writers =
                output.query() != null && output.query().number() == startedJobs.size()
                        ? List.of(output.query())
                        : startedJobs.stream()
                                .filter(job -> output.isWrittenBy(job.number(), job.getPorts()))
                                .toList();
        ResultGuards.requireWriter(
                output, writers.size(), startedJobs.stream().map(JobSpec::getPorts).toList());
        return new Scenario(
                settings,
                JobDependencies.withUpstreamAndPredecessors(writers, startedJobs),
                timeline.getEvents(),
                output);
    }

    /** Replaces the jobs that ran on the MiniCluster with their recorded writes. */
    public Scenario substituteRecordedJobs(Scenario scenario) {
        List<Job> clusterJobs =
                scenario.jobs().stream()
                        .filter(job -> startedJobs.contains(job) && !job.plan().isIncremental())
                        .map(job -> run.getJob(job.number()))
                        .toList();
        run.awaitWrites(clusterJobs);
        clusterJobs.forEach(Job::throwIfFailed);
        return scenario.withPlans(job ->
                startedJobs.contains(job) ? run.getJob(job.number()).getReplayPlan() : job.plan());
    }

    @Override
    public void close() {
        run.close();
    }
}

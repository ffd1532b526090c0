package dev.tabletestkit.internal.session.subject;

import dev.tabletestkit.Engine;
import dev.tabletestkit.internal.connector.storage.TableReadSpec;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.data.state.OperatorStateSummary;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.guard.ResultGuards;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import dev.tabletestkit.internal.runtime.scenario.JobSpec;
import dev.tabletestkit.internal.runtime.scenario.OutputSpec;
import dev.tabletestkit.internal.runtime.scenario.PlanningTarget;
import dev.tabletestkit.internal.runtime.scenario.RunOutcome;
import dev.tabletestkit.internal.runtime.scenario.Scenario;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import dev.tabletestkit.internal.runtime.schedule.ParallelismConfig;
import dev.tabletestkit.internal.runtime.schedule.RecordReordering;
import dev.tabletestkit.internal.runtime.schedule.Schedule;
import dev.tabletestkit.internal.verification.Replayable;
import dev.tabletestkit.internal.verification.Replayable.Step;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Derives the scenarios that the replay checks compare from the test's, and runs them. */
public final class ScenarioReplayer implements Replayable {
    /** An unusual value: a sink with the same parallelism would have no shuffle before it. */
    private static final int PLANNING_PARALLELISM = 97;

    /**
     * Processing time and event time advance in small increments, since output triggered by one may
     * create state that expires by the other.
     */
    private static final int IDLE_TIME_INCREMENTS = 100;

    private final Scenario original;
    private final PlanningTarget target;
    private final List<Event> lookupSetUp = new ArrayList<>();
    private final List<TimelineStep> steps = new ArrayList<>();
    private @Nullable Scenario directScenario;
    private @Nullable Scenario parallelScenario;
    private @Nullable RetractionDependencies retractions;

    /** {@code target} is the target for which the kit plans its own jobs. */
    public ScenarioReplayer(Scenario original, PlanningTarget target) {
        this.original = original;
        this.target = target;
        List<JobPorts> jobs = original.jobs().stream().map(JobSpec::getPorts).toList();
        List<TableReadSpec> readSpecs = jobs.stream().flatMap(JobPorts::getReadSpecs).toList();
        var scans = jobs.stream().flatMap(job -> job.scans().stream());
        List<TableReadSpec> scanSpecs = scans.map(SourcePort::readSpec).toList();
        var jobNumbers = original.jobs().stream().map(JobSpec::number).toList();
        var successors = original.jobs().stream().filter(job -> job.predecessor().isPresent());
        var successorNumbers = successors.map(JobSpec::number).toList();
        ZoneId zone = original.settings().zone().get();
        boolean inSetUpPhase = true;
        for (int i = 0; i < original.events().size(); i++) {
            Event event = original.events().get(i);
            inSetUpPhase &= !(event instanceof Event.SetupEnd);
            boolean isStep =
                    switch (event) {
                        case Event.TableEvent ofTable -> matchesAny(readSpecs, ofTable);
                        case Event.ClockAdvance _, Event.Recovery _ -> true;
                        case Event.Savepoint it -> !it.strict() && jobNumbers.contains(it.job());
                        case Event.JobSubmission it -> successorNumbers.contains(it.job());
                        case Event.EventTimeAdvance _,
                                Event.JobStop _,
                                Event.SetupEnd _,
                                Event.EndOfInput _ ->
                                false;
                    };
            boolean isLookupSetUp =
                    inSetUpPhase
                            && event instanceof Event.TableEvent ofTable
                            && !matchesAny(scanSpecs, ofTable);
            if (isStep && isLookupSetUp) {
                lookupSetUp.add(event);
            } else if (isStep) {
                steps.add(new TimelineStep(event, i, zone));
            }
        }
    }

    private static boolean matchesAny(List<TableReadSpec> readSpecs, Event.TableEvent event) {
        return readSpecs.stream().anyMatch(readSpec -> readSpec.matchesEvent(event));
    }

    @Override
    public List<Step> getSteps() {
        return Collections.unmodifiableList(steps);
    }

    @Override
    public RecordedChangelog runOriginal() {
        var replanner =
                new ScenarioReplanner(target.withStreamingMode(Engine.AUTO), "Streaming mode");
        Scenario streaming =
                directScenario != null ? directScenario : replanner.replanScenario(original);
        if (!streaming.isIncremental()) {
            return new ScenarioReplanner(target, "The MiniCluster").runSequentially(streaming);
        }
        directScenario = streaming;
        return runToCompletion(streaming);
    }

    @Override
    public RecordedChangelog runSteps(List<Step> order) {
        return runToCompletion(
                getDirectScenario().withConcurrentJobs(lookupSetUp, toEvents(order)));
    }

    List<Event> getLookupSetUp() {
        return lookupSetUp;
    }

    /** Fails for jobs that only the MiniCluster can run. */
    public void requireDirectEngine() {
        Scenario _ = getDirectScenario();
    }

    @Override
    public List<OperatorStateSummary> getStateAfter(Duration idleTime) {
        List<Event> events = new ArrayList<>(toEvents(steps));
        long start = original.settings().clockStart();
        for (Event event : events) {
            if (event instanceof Event.ClockAdvance(long epochMillis)) {
                start = Math.max(start, epochMillis);
            }
        }
        long total = idleTime.toMillis();
        long elapsed = 0;
        for (int tick = 1; tick <= IDLE_TIME_INCREMENTS; tick++) {
            long until = tick == IDLE_TIME_INCREMENTS ? total : total / IDLE_TIME_INCREMENTS * tick;
            events.add(new Event.ClockAdvance(start + until));
            events.add(new Event.EventTimeAdvance(until - elapsed));
            elapsed = until;
        }
        // A window or mini-batch buffers its latest rows until a checkpoint writes them to state.
        events.add(new Event.Checkpoint());
        return ResultGuards.collectStateAfter(
                getDirectScenario().withConcurrentJobs(lookupSetUp, events).withOpenInput());
    }

    @Override
    public List<String> findNonDeterministicUpdates() {
        List<String> warnings = new ArrayList<>();
        for (JobSpec job : original.jobs()) {
            if (job.definition() == null) {
                String summary = "Flink cannot analyze a job that was submitted as a StreamGraph.";
                throw Failure.of(FailureKind.UNSUPPORTED, summary).toError();
            }
            warnings.addAll(job.definition().findNonDeterministicUpdates());
        }
        return warnings;
    }

    static List<Event> toEvents(List<? extends Step> steps) {
        return steps.stream().map(step -> ((TimelineStep) step).event()).toList();
    }

    @Override
    public boolean hasValidRetractions(List<Step> kept) {
        if (retractions == null) {
            retractions = new RetractionDependencies(toEvents(steps));
        }
        return retractions.areSatisfiedBy(toEvents(kept));
    }

    @Override
    public RecordedChangelog runParallel(
            List<Step> order, ParallelismConfig config, ChannelScheduler scheduler) {
        if (parallelScenario == null) {
            parallelScenario = getDirectScenario().withPlans(this::planAsParallel);
        }
        scheduler.setPlacement(config);
        Scenario scenario = parallelScenario.withPlans(job -> job.plan().withParallelism(config));
        scenario = scenario.withConcurrentJobs(lookupSetUp, toEvents(order));
        return ResultGuards.runToCompletion(scenario.withEndOfInput(Event.END), scheduler);
    }

    private Plan planAsParallel(JobSpec job) {
        if (job.plan().isPlannedAsParallel() || job.definition() == null) {
            return job.plan();
        }
        var parallel =
                target.withStreamingMode(Engine.DIRECT).withParallelism(PLANNING_PARALLELISM);
        return new ScenarioReplanner(parallel, "Flink, at a parallelism above 1,").replan(job);
    }

    @Override
    public List<RecordReordering> findReorderings(
            List<Step> order, ParallelismConfig config, Schedule schedule) {
        ReorderingRecorder observer = new ReorderingRecorder(original.settings().zone().get());
        ChannelScheduler scheduler = new ChannelScheduler(schedule, observer);
        // The check already has this run's outcome, and needs only the reorderings.
        var _ = RunOutcome.of(() -> runParallel(order, config, scheduler));
        return observer.getReorderings();
    }

    @Override
    public RecordedChangelog runWithCrash(
            List<Step> order, Map<Integer, Integer> crashByCheckpoint) {
        List<Event> events = new ArrayList<>(toEvents(order));
        for (var point : new TreeMap<>(crashByCheckpoint).reversed().entrySet()) {
            events.add(point.getValue(), new Event.Crash(true));
            if (point.getKey() > 0) {
                events.add(point.getKey(), new Event.Checkpoint());
            }
        }
        return runToCompletion(getDirectScenario().withConcurrentJobs(lookupSetUp, events));
    }

    @Override
    public SinkInfo getSink() {
        Scenario scenario = parallelScenario != null ? parallelScenario : getDirectScenario();
        OutputSpec output = scenario.output();
        List<JobPorts> jobs = scenario.jobs().stream().map(JobSpec::getPorts).toList();
        List<SinkPort> sinks = jobs.stream().flatMap(job -> job.sinks().stream()).toList();
        var outputSinks = sinks.stream().filter(it -> it.table().equals(output.table())).toList();
        boolean materialized =
                scenario.jobs().stream()
                        .filter(job -> output.isWrittenBy(job.number(), job.getPorts()))
                        .flatMap(job -> job.plan().getTopology().byNode().values().stream())
                        .anyMatch(operator -> operator.name().startsWith("SinkMaterializer"));
        Predicate<SinkPort> isRead = sink -> jobs.stream().anyMatch(job -> job.readsOutputOf(sink));
        List<String> guarantees =
                sinks.stream()
                        .filter(sink -> !sink.table().equals(TableId.QUERY_RESULT))
                        .filter(isRead.or(outputSinks::contains))
                        .map(sink -> describeGuarantee(sink, jobs))
                        .distinct()
                        .toList();
        boolean updating = outputSinks.stream().anyMatch(SinkPort::isUpdating);
        SinkPort first = outputSinks.getFirst();
        return new SinkInfo(
                first.key(), updating, materialized, first.writeSpec().exactlyOnce(), guarantees);
    }

    private static String describeGuarantee(SinkPort sink, List<JobPorts> jobs) {
        String guarantee = "`" + sink.table() + "` " + sink.writeSpec().guarantee() + ".";
        boolean isReadUncommitted =
                jobs.stream()
                        .flatMap(JobPorts::getReadSpecs)
                        .anyMatch(spec ->
                                JobPorts.isConnected(sink, spec) && spec.readsUncommitted());
        return sink.writeSpec().exactlyOnce() && isReadUncommitted
                ? guarantee
                        + " Its reader also reads aborted writes, unless 'properties.isolation.level' is 'read_committed'."
                : guarantee;
    }

    @Override
    public RecordedChangelog runWithRestart(List<Integer> positions, boolean keepWatermarks) {
        List<Event> restarted = new ArrayList<>(original.events());
        for (int position : positions.reversed()) {
            restarted.add(steps.get(position - 1).index() + 1, new Event.Restart(keepWatermarks));
        }
        return runToCompletion(getDirectScenario().withEvents(restarted));
    }

    @Override
    public RecordedChangelog runInBatchMode() {
        ScenarioReplanner batch = new ScenarioReplanner(target.withBatchMode(), "Batch mode");
        var events = original.events().stream().filter(it -> !(it instanceof Event.Recovery));
        return batch.runSequentially(batch.replanScenario(original.withEvents(events.toList())));
    }

    @Override
    public RecordedChangelog runOnCluster(int parallelism) {
        var cluster =
                new ScenarioReplanner(PlanningTarget.forCluster(parallelism), "The MiniCluster");
        return cluster.runSequentially(cluster.replanScenario(original));
    }

    Scenario getDirectScenario() {
        if (directScenario == null) {
            directScenario = ScenarioReplanner.forDirectEngine(target).replanScenario(original);
        }
        return directScenario;
    }

    private static RecordedChangelog runToCompletion(Scenario scenario) {
        return ResultGuards.runToCompletion(scenario.withEndOfInput(Event.END));
    }
}

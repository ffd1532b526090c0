package dev.tabletestkit.internal.session.subject;

import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.guard.ResultGuards;
import dev.tabletestkit.internal.runtime.plan.JobTopology;
import dev.tabletestkit.internal.runtime.scenario.JobDependencies;
import dev.tabletestkit.internal.runtime.scenario.JobSpec;
import dev.tabletestkit.internal.runtime.scenario.PlanningTarget;
import dev.tabletestkit.internal.runtime.scenario.PredecessorMatcher;
import dev.tabletestkit.internal.runtime.scenario.PushDownSensitivityCheck;
import dev.tabletestkit.internal.runtime.scenario.PushDowns;
import dev.tabletestkit.internal.runtime.scenario.Scenario;
import dev.tabletestkit.internal.verification.Replayable;
import dev.tabletestkit.internal.verification.Upgradable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The scenarios that upgrade an old version of some jobs to the version under test. */
public final class UpgradeScenarios implements Upgradable {
    private final ScenarioReplayer timeline;
    private final PlanningTarget target;
    private final Scenario newVersion;
    private final List<JobSpec> old;
    private final Scenario combined;

    /** {@code oldVersion} has all jobs of the old version, as numbered by another kit. */
    public UpgradeScenarios(
            ScenarioReplayer replayer, List<JobSpec> oldVersion, PlanningTarget target) {
        this(
                replayer.getDirectScenario(),
                renumberJobs(oldVersion, replayer.getDirectScenario().jobs()),
                target);
    }

    private UpgradeScenarios(Scenario newVersion, List<JobSpec> oldVersion, PlanningTarget target) {
        this.target = target;
        this.newVersion = newVersion;
        if (newVersion.jobs().stream().anyMatch(job -> job.predecessor().isPresent())) {
            String summary =
                    "This test has already upgraded its job. survivesUpgradeFrom requires a test that runs the new version from the start.";
            throw Failure.of(FailureKind.INVALID_CALL, summary).toError();
        }
        PredecessorMatcher matcher = new PredecessorMatcher(oldVersion);
        var successors = newVersion.jobs().stream().map(matcher::assignPredecessor).toList();
        TableId table = newVersion.output().table();
        var writers = successors.stream().filter(job -> job.getPorts().writesTable(table));
        if (writers.noneMatch(job -> job.predecessor().isPresent())) {
            String summary =
                    "No job of the old version writes `{table}` or another sink of its job, so there is no state to restore.";
            throw Failure.of(FailureKind.NO_WRITER, summary, table).toError();
        }
        var restored = oldVersion.stream().filter(job -> job.isPredecessorOfAny(successors));
        old = JobDependencies.withUpstream(restored.toList(), oldVersion, JobSpec::getPorts);
        List<JobSpec> jobs = Stream.concat(old.stream(), successors.stream()).toList();
        var both =
                new Scenario(newVersion.settings(), jobs, newVersion.events(), newVersion.output());
        combined = ScenarioReplanner.forDirectEngine(target).replanScenario(both);
        var events =
                newVersion.events().stream().filter(it -> !(it instanceof Event.JobSubmission));
        timeline = new ScenarioReplayer(combined.withEvents(events.toList()), target);
    }

    private static List<JobSpec> renumberJobs(List<JobSpec> old, List<JobSpec> newVersion) {
        int offset = newVersion.stream().mapToInt(JobSpec::number).max().orElseThrow() + 1;
        return old.stream()
                .filter(job -> !job.getSinkTables().isEmpty())
                .map(job -> new JobSpec(offset + job.number(), job.plan(), job.definition()))
                .toList();
    }

    @Override
    public List<Replayable.Step> getSteps() {
        return timeline.getSteps().stream().filter(step -> !step.isRecovery()).toList();
    }

    @Override
    public RecordedChangelog runWithUpgrade(int position) {
        var savepoints = old.stream().map(job -> new Event.Savepoint(job.number(), true)).toList();
        return runWithSnapshotAt(combined, position, old, savepoints, newVersion.jobs());
    }

    @Override
    public RecordedChangelog runNewVersionOnly(int position) {
        List<Event> restart = List.of(new Event.Restart(false));
        return runWithSnapshotAt(newVersion, position, newVersion.jobs(), restart, List.of());
    }

    /** Changes that the snapshot flushes count as emitted before it. */
    private RecordedChangelog runWithSnapshotAt(
            Scenario scenario,
            int position,
            List<JobSpec> initialJobs,
            List<? extends Event> snapshot,
            List<JobSpec> laterJobs) {
        List<Event> events = ScenarioReplayer.toEvents(getSteps());
        List<Event> before = new ArrayList<>(timeline.getLookupSetUp());
        initialJobs.forEach(job -> before.add(new Event.JobSubmission(job.number())));
        before.add(new Event.SetupEnd());
        before.addAll(events.subList(0, position));
        before.addAll(snapshot);
        List<Event> after = new ArrayList<>();
        laterJobs.forEach(job -> after.add(new Event.JobSubmission(job.number())));
        after.addAll(events.subList(position, events.size()));
        after.add(Event.END);
        return ResultGuards.collectChangesAfter(scenario.withEvents(before), after);
    }

    @Override
    public List<String> findUnrestoredOperators() {
        List<String> oldIds = getKeyedOperators(old).map(JobTopology.Operator::id).toList();
        return getKeyedOperators(newVersion.jobs())
                .filter(operator -> !oldIds.contains(operator.id()))
                .map(JobTopology.Operator::description)
                .toList();
    }

    private static Stream<JobTopology.Operator> getKeyedOperators(List<JobSpec> jobs) {
        return jobs.stream()
                .flatMap(job -> job.plan().getTopology().byNode().values().stream())
                .filter(JobTopology.Operator::keyed);
    }

    @Override
    public void requireConclusive(Predicate<Upgradable> passes) {
        Predicate<PushDowns> passesWith = pushDowns -> passes.test(withPushDowns(pushDowns));
        var failure = PushDownSensitivityCheck.findFailure(combined.jobs(), passesWith);
        if (failure.isPresent()) {
            throw failure.get().toError();
        }
    }

    private UpgradeScenarios withPushDowns(PushDowns pushDowns) {
        var replanner = ScenarioReplanner.forDirectEngine(target.withPushDowns(pushDowns));
        var oldVersion = old.stream().map(job -> job.withPlan(replanner.replan(job))).toList();
        return new UpgradeScenarios(newVersion.withPlans(replanner::replan), oldVersion, target);
    }
}

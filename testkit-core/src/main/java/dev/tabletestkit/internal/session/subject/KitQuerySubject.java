package dev.tabletestkit.internal.session.subject;

import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.planner.JobRequest;
import dev.tabletestkit.internal.planner.PlanningService;
import dev.tabletestkit.internal.planner.ResultTable;
import dev.tabletestkit.internal.planner.RowStreams;
import dev.tabletestkit.internal.planner.standin.TableColumns;
import dev.tabletestkit.internal.runtime.guard.ResultGuards;
import dev.tabletestkit.internal.runtime.plan.JobIoContextHandle;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.scenario.JobSpec;
import dev.tabletestkit.internal.runtime.scenario.OutputSpec;
import dev.tabletestkit.internal.runtime.scenario.PlanningTarget;
import dev.tabletestkit.internal.runtime.scenario.Scenario;
import dev.tabletestkit.internal.session.job.LiveJobs;
import dev.tabletestkit.internal.verification.QuerySubject;
import dev.tabletestkit.internal.verification.Replayable;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.operations.ExternalModifyOperation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** A kit's table or stream as an assertion subject. Each check uses a separate run. */
public final class KitQuerySubject implements QuerySubject {
    private final PlanningService planning;
    private final LiveJobs jobs;
    private final PlanningTarget target;
    private final QueryOperation query;

    public KitQuerySubject(
            PlanningService planning, LiveJobs jobs, PlanningTarget target, QueryOperation query) {
        this.planning = planning;
        this.jobs = jobs;
        this.target = target;
        this.query = query;
    }

    public static RecordedChangelog collectChangelog(
            DataStream<Row> stream,
            PlanningService planning,
            LiveJobs jobs,
            PlanningTarget target) {
        List<String> key =
                planning.findConversion(stream)
                        .map(conversion -> findUpsertKey(conversion, planning))
                        .orElse(List.of());
        Transformation<?> sink = RowStreams.createSink(stream, key, new JobIoContextHandle());
        var graph = stream.getExecutionEnvironment().generateStreamGraph(List.of(sink));
        JobSpec job = jobs.createJobSpec(planning.createPlan(graph, target), null);
        Scenario scenario =
                jobs.createScenario(OutputSpec.ofQuery(job, RowStreams.getSchema(stream)));
        return ResultGuards.runToCompletion(
                jobs.substituteRecordedJobs(scenario).withEndOfInput(Event.END));
    }

    /** Returns the upsert key of a stream that has +U but no -U; otherwise an empty list. */
    private static List<String> findUpsertKey(
            ExternalModifyOperation conversion, PlanningService planning) {
        var mode = conversion.getChangelogMode().filter(it -> it.contains(RowKind.UPDATE_AFTER));
        if (mode.isEmpty() || mode.get().contains(RowKind.UPDATE_BEFORE)) {
            return List.of();
        }
        var schema = conversion.getContextResolvedTable().getResolvedSchema();
        List<String> declared = TableColumns.getPrimaryKey(schema);
        if (!declared.isEmpty()) {
            return declared;
        }
        var derived = planning.createQueryRequest(conversion.getChild(), List.of()).getUpsertKeys();
        return derived.isEmpty() ? List.of() : derived.getFirst();
    }

    @Override
    public boolean isUpdating() {
        Plan plan = createRequest(List.of()).planFor(target.withAutoEngine());
        return plan.getPorts().sinks().getFirst().isUpdating();
    }

    @Override
    public List<List<String>> getUpsertKeys() {
        return createRequest(List.of()).getUpsertKeys();
    }

    @Override
    public Set<String> getTimeAttributes() {
        return createRequest(List.of()).optimize().timeAttributes();
    }

    @Override
    public List<String> findNonDeterministicUpdates() {
        return createRequest(List.of()).findNonDeterministicUpdates();
    }

    @Override
    public RecordedChangelog collectUpsertChangelog(List<String> key) {
        Scenario scenario =
                callLocked(() -> jobs.substituteRecordedJobs(createScenario(key, target)));
        return ResultGuards.runToCompletion(scenario.withEndOfInput(Event.END));
    }

    @Override
    public Replayable prepareReplay() {
        return callLocked(() ->
                new ScenarioReplayer(createScenario(List.of(), target.withAutoEngine()), target));
    }

    private Scenario createScenario(List<String> key, PlanningTarget planningTarget) {
        JobRequest request = createRequest(key);
        return jobs.createScenario(
                OutputSpec.ofQuery(
                        jobs.createJobSpec(request.planFor(planningTarget), request),
                        ResultTable.getResultSchema(query)));
    }

    private JobRequest createRequest(List<String> key) {
        return callLocked(() -> planning.createQueryRequest(query, key));
    }

    private <T> T callLocked(Supplier<T> action) {
        return planning.getOwner().callLocked(action);
    }
}

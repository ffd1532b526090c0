package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.scenario.JobDefinition;
import dev.tabletestkit.internal.runtime.scenario.PlanningTarget;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.core.execution.JobStatusHook;
import org.apache.flink.table.operations.ModifyOperation;

/** A job as the test issued it, with an environment snapshot. It can be planned repeatedly. */
public final class JobRequest implements JobDefinition {
    final Supplier<List<ModifyOperation>> operations;
    final Map<String, String> settings;
    final String name;
    final List<JobStatusHook> hooks;
    private final PlanningService planning;
    private final EnvironmentSnapshot state;
    private final List<Object> identity;

    /**
     * Creates a request.
     *
     * @param identity distinguishes it from other requests with the same snapshot
     * @param settings options that apply only to this job
     */
    JobRequest(
            PlanningService planning,
            List<Object> identity,
            Supplier<List<ModifyOperation>> operations,
            Map<String, String> settings,
            String name,
            List<JobStatusHook> hooks) {
        this.planning = planning;
        this.state = planning.getPlanners().takeSnapshot();
        this.identity = identity;
        this.operations = operations;
        this.settings = settings;
        this.name = name;
        this.hooks = hooks;
    }

    boolean isQuery() {
        return settings.equals(ResultTable.SETTINGS);
    }

    public EnvironmentSnapshot getState() {
        return state;
    }

    public List<Object> getIdentity() {
        return List.of(identity, hooks);
    }

    @Override
    public Plan planFor(PlanningTarget target) {
        return planning.createPlan(this, target);
    }

    @Override
    public List<List<String>> getUpsertKeys() {
        return optimize().upsertKeys();
    }

    @Override
    public List<String> findNonDeterministicUpdates() {
        if (findCompiledPlan().isPresent()) {
            throw Failure.of(
                            FailureKind.UNSUPPORTED,
                            "The analysis of non-deterministic updates requires SQL; Flink does not support it for a compiled plan. Check the INSERT from which the plan was compiled.")
                    .toError();
        }
        return planning.getPlanWarnings(this);
    }

    /** Returns the JSON of the compiled plan, if the job runs one instead of operations. */
    Optional<String> findCompiledPlan() {
        return identity.getFirst() instanceof String plan ? Optional.of(plan) : Optional.empty();
    }

    /** Optimizes the query and returns the properties of its result. */
    public OptimizedQuery optimize() {
        return planning.optimize(this);
    }
}

package dev.tabletestkit.internal.planner;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.ExplainFormat;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.delegation.InternalPlan;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.operations.CollectModifyOperation;
import org.apache.flink.table.operations.ExternalModifyOperation;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.SinkModifyOperation;

/** The planner of a kit's environment. Defers calls to Flink's planner where possible. */
final class DeferringPlanner implements Planner {

    final PlanningService planning;
    private final PlannerProvider planners;
    private final Parser parser;
    private final IdentityHashMap<Transformation<?>, ExternalModifyOperation> conversions =
            new IdentityHashMap<>();

    DeferringPlanner(PlanningService planning, PlannerProvider planners, PlanCache cache) {
        this.planning = planning;
        this.planners = planners;
        parser = new DeferringParser(planning, planners, cache);
    }

    @Override
    public Parser getParser() {
        return parser;
    }

    @Override
    public List<Transformation<?>> translate(List<ModifyOperation> operations) {
        if (!operations.isEmpty()
                && operations.stream().allMatch(SinkModifyOperation.class::isInstance)) {
            List<ModifyOperation> inserts = List.copyOf(operations);
            return new PendingInserts(
                    inserts, inserts, inserts.size(), () -> translateNow(inserts));
        }
        ModifyOperation single = operations.size() == 1 ? operations.getFirst() : null;
        if (single instanceof CollectModifyOperation collect) {
            planners.derivingJobName = true;
            return new PendingCollect(collect, planners);
        }
        planning.getOwner().beforePlanning();
        List<Transformation<?>> transformations = translateNow(operations);
        if (single instanceof ExternalModifyOperation conversion) {
            conversions.put(transformations.getFirst(), conversion);
        }
        return transformations;
    }

    List<Transformation<?>> translateNow(List<ModifyOperation> operations) {
        return planners.withPlanner(planner -> {
            List<ModifyOperation> resolved = DeferredStatement.resolve(operations);
            TableConfig config = planners.getComponents().getConfig();
            Supplier<List<Transformation<?>>> translate = () -> planner.translate(resolved);
            return resolved.size() < 2
                    ? translate.get()
                    : MemoizingOptimizeProgram.runMemoized(planner, config, translate);
        });
    }

    Optional<ExternalModifyOperation> findConversion(Transformation<?> stream) {
        return Optional.ofNullable(conversions.get(stream));
    }

    @Override
    public String explain(
            List<Operation> operations, ExplainFormat format, ExplainDetail... details) {
        return planners.withPlanner(
                planner -> planner.explain(DeferredStatement.resolve(operations), format, details));
    }

    @Override
    public InternalPlan loadPlan(PlanReference reference) {
        return planning.getCompiledPlans().load(reference);
    }

    @Override
    public InternalPlan compilePlan(List<ModifyOperation> operations) {
        planning.getOwner().beforePlanning();
        return planning.getCompiledPlans().compile(operations);
    }

    @Override
    public List<Transformation<?>> translatePlan(InternalPlan plan) {
        CompiledPlanManager plans = planning.getCompiledPlans();
        String json = plans.getPlanJson(plan);
        plans.registerPlanTables(json);
        int sinkCount = plan.getSinkIdentifiers().size();
        return new PendingInserts(List.of(), json, sinkCount, () -> plans.translate(json));
    }

    @Override
    public String explainPlan(InternalPlan plan, ExplainDetail... details) {
        return planning.getCompiledPlans()
                .runForCompiledPlan(planner -> planner.explainPlan(plan, details));
    }
}

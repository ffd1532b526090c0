package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.scenario.PlanningTarget;
import java.util.Optional;
import java.util.function.Supplier;

/** A cache of parsed statements and plans. The default methods cache nothing. */
public interface PlanCache {
    PlanCache NONE = new PlanCache() {};

    default Optional<StatementSignature> getOrParse(
            DeferredStatement statement, Supplier<Optional<StatementSignature>> parse) {
        return parse.get();
    }

    default Plan getOrPlan(JobRequest request, PlanningTarget target, Supplier<Plan> plan) {
        return plan.get();
    }
}

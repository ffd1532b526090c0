package dev.tabletestkit.internal.planner.standin;

import dev.tabletestkit.internal.runtime.scenario.PushDowns;

/**
 * Controls how stand-ins behave while one job is planned.
 *
 * @param internalQuery whether the job is the kit's query for a result, not a production job
 * @param allBounded whether all tables are bounded, so that batch mode can replay a streaming job's
 *     input
 */
public record PlanningOptions(boolean internalQuery, boolean allBounded, PushDowns pushDowns) {
    public static final PlanningOptions NONE =
            new PlanningOptions(false, false, PushDowns.AS_PROFILED);
}

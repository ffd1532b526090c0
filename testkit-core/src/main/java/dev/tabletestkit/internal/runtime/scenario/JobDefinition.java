package dev.tabletestkit.internal.runtime.scenario;

import dev.tabletestkit.internal.runtime.plan.Plan;
import java.util.List;

/** A job as the test defined it, which can be planned repeatedly. */
public interface JobDefinition {
    Plan planFor(PlanningTarget target);

    /** Returns the upsert keys of a query's result, as column names. */
    List<List<String>> getUpsertKeys();

    /** Returns the warnings of Flink's analysis of non-deterministic updates. */
    List<String> findNonDeterministicUpdates();
}

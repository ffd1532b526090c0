package dev.tabletestkit.internal.runtime.scenario;

import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A planned job of a test.
 *
 * @param number the ID by which events refer to the job
 * @param definition null for a job submitted as a stream graph
 * @param predecessor the number of the old version whose savepoint the job restores
 */
public record JobSpec(
        int number, Plan plan, @Nullable JobDefinition definition, OptionalInt predecessor) {
    public JobSpec(int number, Plan plan, @Nullable JobDefinition definition) {
        this(number, plan, definition, OptionalInt.empty());
    }

    public JobPorts getPorts() {
        return plan.getPorts();
    }

    public JobSpec withPlan(Plan newPlan) {
        return new JobSpec(number, newPlan, definition, predecessor);
    }

    public JobSpec withPredecessor(JobSpec oldJob) {
        return new JobSpec(number, plan, definition, OptionalInt.of(oldJob.number()));
    }

    /** Returns whether one of {@code jobs} restores this job's savepoint. */
    public boolean isPredecessorOfAny(List<JobSpec> jobs) {
        return jobs.stream().anyMatch(job -> job.predecessor.equals(OptionalInt.of(number)));
    }

    /** Returns the tables that the job writes; none for a query. */
    public Set<TableId> getSinkTables() {
        return getPorts().sinks().stream()
                .map(SinkPort::table)
                .filter(table -> !table.equals(TableId.QUERY_RESULT))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}

package dev.tabletestkit.internal.session.spi;

import dev.tabletestkit.internal.connector.storage.TableReadSpec;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.data.state.OperatorStateSummary;
import dev.tabletestkit.internal.planner.standin.StandInRegistry;
import dev.tabletestkit.internal.planner.standin.TableValidation;
import dev.tabletestkit.internal.runtime.job.Job;
import dev.tabletestkit.internal.runtime.job.Run;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.LookupPort;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import dev.tabletestkit.internal.runtime.scenario.JobSpec;
import dev.tabletestkit.internal.session.job.LiveJobs;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.types.RowKind;

/**
 * The tables and the state of a started job.
 *
 * @param state empty for a job on the MiniCluster, whose state the kit cannot inspect
 */
public record JobOverview(
        List<TableUsage> sources,
        List<TableUsage> lookups,
        List<TableUsage> sinks,
        Optional<List<OperatorStateSummary>> state) {
    /** A source, lookup or sink table of a job, with the row kinds read or written. */
    public record TableUsage(
            String table, TableValidation validation, Set<RowKind> kinds, List<String> key) {}

    /** Returns the jobs that write tables, in start order. */
    static List<JobOverview> listAll(LiveJobs jobs, StandInRegistry standIns) {
        return jobs.getStartedJobs().stream()
                .filter(job -> !job.getSinkTables().isEmpty())
                .map(job -> of(job, jobs.getRun(), standIns))
                .toList();
    }

    private static JobOverview of(JobSpec job, Run run, StandInRegistry standIns) {
        JobPorts ports = job.getPorts();
        Function<TableReadSpec, TableUsage> toSource =
                spec -> createUsage(standIns, spec.table(), spec.kinds(), spec.primaryKey());
        Function<SinkPort, TableUsage> toSink =
                sink ->
                        createUsage(
                                standIns,
                                sink.table(),
                                sink.kinds(),
                                sink.writeSpec().primaryKey());
        List<Job> running = List.of(run.getJob(job.number()));
        return new JobOverview(
                ports.scans().stream().map(SourcePort::readSpec).map(toSource).distinct().toList(),
                ports.lookups().stream()
                        .map(LookupPort::readSpec)
                        .map(toSource)
                        .distinct()
                        .toList(),
                ports.sinks().stream().map(toSink).distinct().toList(),
                job.plan().isIncremental()
                        ? Optional.of(run.collectState(running, _ -> job.getSinkTables()))
                        : Optional.empty());
    }

    private static TableUsage createUsage(
            StandInRegistry standIns, TableId table, Set<RowKind> kinds, List<String> key) {
        return new TableUsage(
                table.label(), standIns.getOrCreate(table).getValidation(), kinds, key);
    }
}

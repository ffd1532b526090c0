package dev.tabletestkit.internal.runtime.guard;

import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.job.Job;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import java.util.List;

/** Detects a job that ended before some input rows, unless another job wrote them to its sinks. */
final class MissedRowsGuard {
    private MissedRowsGuard() {}

    static void requireNone(List<Job> involved) {
        for (Job job : involved) {
            for (SourcePort scan : job.getPorts().scans()) {
                if (job.hasMissedChanges(scan.table())
                        && !isCoveredByOtherJob(job, scan.table(), involved)) {
                    throw Failure.of(
                                    FailureKind.MISSED_INPUT,
                                    "{job} ended before rows were added to `{table}`, so its output excludes them. await() and execute() end a job's input, as does submission to the MiniCluster. Add the rows first.",
                                    job.getPorts().describeJob(),
                                    scan.table())
                            .toError();
                }
            }
        }
    }

    private static boolean isCoveredByOtherJob(Job endedJob, TableId source, List<Job> involved) {
        return involved.stream()
                .filter(job -> job.getPorts().scansTable(source) && !job.hasMissedChanges(source))
                .anyMatch(job ->
                        endedJob.getPorts().sinks().stream()
                                .allMatch(sink -> job.getPorts().writesTable(sink.table())));
    }
}

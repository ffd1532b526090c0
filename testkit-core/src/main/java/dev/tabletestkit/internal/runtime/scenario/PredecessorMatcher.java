package dev.tabletestkit.internal.runtime.scenario;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Matches each job of a new version to the old job that wrote the same sinks. */
public final class PredecessorMatcher {
    private final List<JobSpec> unmatched;
    private boolean hasMatch;

    public PredecessorMatcher(List<JobSpec> old) {
        unmatched = new ArrayList<>(old);
    }

    public boolean hasMatch() {
        return hasMatch;
    }

    /**
     * Returns {@code job} with its predecessor, if any. An old job that is split is the predecessor
     * of each part.
     */
    public JobSpec assignPredecessor(JobSpec job) {
        Set<TableId> sinks = job.getSinkTables();
        var inputs = job.getPorts().getInputTables();
        List<JobSpec> overlapping =
                unmatched.stream()
                        .filter(old -> !Collections.disjoint(old.getSinkTables(), sinks))
                        .toList();
        Optional<JobSpec> exactMatch =
                overlapping.stream()
                        .filter(old -> old.getSinkTables().equals(sinks))
                        .min(
                                Comparator.comparing(
                                        old -> !old.getPorts().getInputTables().equals(inputs)));
        if (exactMatch.isEmpty() && overlapping.size() > 1) {
            String summary =
                    "{job} cannot restore: {jobCount} jobs of the old version wrote its sinks, but a job restores only one savepoint.";
            String jobName = job.getPorts().describeJob();
            throw Failure.of(FailureKind.RESTORE_REJECTED, summary, jobName, overlapping.size())
                    .advice("Keep the jobs separate, or start the new version without a savepoint.")
                    .toException(message -> new JobFailedException(message, null));
        }
        exactMatch.ifPresent(unmatched::remove);
        hasMatch |= !overlapping.isEmpty();
        return exactMatch
                .or(() -> overlapping.stream().findFirst())
                .map(job::withPredecessor)
                .orElse(job);
    }
}

package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.cluster.ClusterPlan;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.LookupPort;
import java.util.Set;
import java.util.stream.Collectors;

/** Rejects a timeline with an event that a MiniCluster job does not support. */
final class ClusterTimelineValidator {

    private ClusterTimelineValidator() {}

    static void validate(ClusterPlan plan, RunLog log) {
        JobPorts ports = plan.getPorts();
        Set<TableId> lookupTables =
                ports.lookups().stream().map(LookupPort::table).collect(Collectors.toSet());
        boolean[] hasScannedRow = {false};
        log.forEach((event, position) -> {
            switch (event) {
                case Event.Restart _ when !ports.scans().isEmpty() ->
                        throw createRejection(plan, "restart()");
                case Event.Crash _ when hasScannedRow[0] -> throw createRejection(plan, "crash()");
                case Event.ClockAdvance _ when hasScannedRow[0] && plan.dependsOnClock() ->
                        throw createRejection(plan, ApiName.ADVANCE_CLOCK);
                case Event.Change change -> {
                    if (hasScannedRow[0]
                            && lookupTables.contains(change.table())
                            && !log.isInSetUpPhase(position)) {
                        String step =
                                "a change to the lookup table `%s` after the first job started"
                                        .formatted(change.table());
                        throw createRejection(plan, step);
                    }
                    hasScannedRow[0] |= ports.scansTable(change.table());
                }
                case Event.TableEvent _, Event.Recovery _, Event.JobEvent _, Event.SetupEnd _ -> {}
                case Event.ClockAdvance _, Event.EventTimeAdvance _, Event.EndOfInput _ -> {}
            }
        });
    }

    private static IllegalStateException createRejection(ClusterPlan plan, Object step) {
        return Failure.of(
                        FailureKind.UNSUPPORTED,
                        "{job} runs on the MiniCluster, because {reason}. The timeline contains {step}, which is not supported on the MiniCluster; it requires Engine.DIRECT.",
                        plan.getPorts().describeJob(),
                        plan.getClusterReason(),
                        step)
                .toException(IllegalStateException::new);
    }
}

package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;

/** Thrown when the direct engine is selected for a job that needs the MiniCluster. */
public final class ClusterRequiredException extends IllegalStateException {

    private static final long serialVersionUID = 1L;

    private final String reason;

    private ClusterRequiredException(String message, String reason) {
        super(message);
        this.reason = reason;
    }

    static ClusterRequiredException of(String reason) {
        return Failure.of(
                        FailureKind.UNSUPPORTED,
                        "Engine.DIRECT cannot run this job: it requires the MiniCluster, because {reason}. Use Engine.AUTO, which selects the MiniCluster for such jobs.",
                        reason)
                .toException(message -> new ClusterRequiredException(message, reason));
    }

    public String getReason() {
        return reason;
    }
}

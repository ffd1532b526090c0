package dev.tabletestkit.internal.session.subject;

import dev.tabletestkit.Engine;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.planner.ClusterRequiredException;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.report.model.FailureRenderer;
import dev.tabletestkit.internal.runtime.guard.ResultGuards;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.scenario.JobDefinition;
import dev.tabletestkit.internal.runtime.scenario.JobSpec;
import dev.tabletestkit.internal.runtime.scenario.PlanningTarget;
import dev.tabletestkit.internal.runtime.scenario.RunOutcome;
import dev.tabletestkit.internal.runtime.scenario.Scenario;
import dev.tabletestkit.internal.util.KitBugs;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/** Replans a scenario's jobs for another target, or reports why it cannot run them. */
record ScenarioReplanner(PlanningTarget target, String modeName) {
    static ScenarioReplanner forDirectEngine(PlanningTarget target) {
        String modeName = "The direct engine, which this check requires,";
        return new ScenarioReplanner(target.withStreamingMode(Engine.DIRECT), modeName);
    }

    Scenario replanScenario(Scenario scenario) {
        boolean reusesPlans = target.equals(target.withStreamingMode(target.engine()));
        return scenario.withPlans(
                job -> reusesPlans && job.plan().isIncremental() ? job.plan() : replan(job));
    }

    Plan replan(JobSpec job) {
        JobDefinition definition = job.definition();
        if (definition == null) {
            throw createError(
                    "it was submitted as a StreamGraph, which cannot be replanned.", null);
        }
        Plan plan = requireSupported(RunOutcome.of(() -> planJob(definition)));
        if (plan.hasExternalSinks()) {
            throw createError("a replay would write to its real connector again.", null);
        }
        return plan;
    }

    /** Converts a rejection by Flink's planner to a failure, unless it wraps a bug of the kit. */
    private Plan planJob(JobDefinition definition) {
        try {
            return definition.planFor(target);
        } catch (RuntimeException e) {
            Throwable root = ExceptionUtils.getRootCause(e);
            boolean isKitBug =
                    !isRejection(root)
                            && Failure.find(root).isEmpty()
                            && KitBugs.isThrownByKit(root);
            if (isKitBug
                    || ExceptionUtils.getThrowableList(e).stream()
                            .noneMatch(ScenarioReplanner::isRejection)) {
                throw e;
            }
            throw Failure.of(
                            FailureKind.UNSUPPORTED,
                            "Flink's planner rejected it: {error}",
                            String.valueOf(root.getMessage()))
                    .cause(e)
                    .toError();
        }
    }

    private static boolean isRejection(Throwable thrown) {
        return thrown instanceof ValidationException || thrown instanceof TableException;
    }

    /** Runs non-incremental jobs one after another. */
    RecordedChangelog runSequentially(Scenario planned) {
        List<JobSpec> jobs = planned.jobs();
        if (jobs.stream().anyMatch(job -> job.predecessor().isPresent())) {
            throw createError(
                    "the timeline contains an upgrade, which requires Engine.DIRECT.", null);
        }
        for (int i = 0; i < jobs.size(); i++) {
            for (JobSpec writer : jobs.subList(i, jobs.size())) {
                if (writer.getPorts().isUpstreamOf(jobs.get(i).getPorts())) {
                    throw createError(
                            "it reads a table that it also writes, which requires Engine.DIRECT.",
                            null);
                }
            }
        }
        Scenario sequential = planned.withSequentialJobs();
        return requireSupported(RunOutcome.of(() -> ResultGuards.runToCompletion(sequential)));
    }

    private <T> T requireSupported(RunOutcome<T> outcome) {
        if (outcome instanceof RunOutcome.Unsupported<T>(Failure failure)) {
            String reason =
                    failure.cause() instanceof ClusterRequiredException required
                            ? required.getReason() + "."
                            : FailureRenderer.JAVA.render(failure);
            throw createError(reason, failure.cause());
        }
        return outcome.getOrThrow();
    }

    private AssertionError createError(String reason, @Nullable Throwable cause) {
        String summary = "{mode} cannot run this job: {reason}";
        return Failure.of(FailureKind.UNSUPPORTED, summary, modeName, reason)
                .cause(cause)
                .toError();
    }
}

package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.report.model.Fact;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.direct.state.RestoreRejectedException;
import dev.tabletestkit.internal.runtime.plan.UserExceptionExtractor;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import dev.tabletestkit.internal.util.KitBugs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of one job, tracks each step's causing event, and records an exception as the
 * job's failure. A bug of the kit propagates instead.
 */
final class JobStepRunner {
    private final Job job;
    private final RunContext context;
    private final ChannelScheduler scheduler;

    /** Written with lazySet to avoid a fence per row; the caller reads it only after a stall. */
    private final AtomicReference<@Nullable Event> cause = new AtomicReference<>();

    JobStepRunner(Job job, RunContext context) {
        this.job = job;
        this.context = context;
        scheduler = context.channelScheduler();
    }

    /** Runs {@code action} for {@code event}, unless the job has ended. */
    void runStep(@Nullable Event event, RunnableWithException action) {
        if (!job.hasEnded()) {
            runCatching(event, action);
        }
    }

    /** Runs a step with the same causing event as the previous step. */
    void runWithLastCause(RunnableWithException action) {
        runStep(cause.get(), action);
    }

    void runCatching(@Nullable Event event, RunnableWithException action) {
        context.thread().setCurrentJob(job);
        setCause(event);
        try {
            action.run();
        } catch (Throwable thrown) {
            context.thread().checkNotAbandoned();
            Throwable userError =
                    thrown instanceof RestoreRejectedException
                            ? thrown
                            : UserExceptionExtractor.extract(thrown);
            if (KitBugs.isKitBug(userError)) {
                job.markCancelled();
                job.abort(userError);
                ExceptionUtils.rethrow(userError);
            }
            job.fail(createFailure(userError).cause(userError));
            job.abort(userError);
        }
    }

    private Failure.Builder createFailure(Throwable error) {
        String name = job.getPorts().describeJob();
        if (error instanceof RestoreRejectedException) {
            String reason = String.valueOf(error.getMessage());
            return Failure.of(FailureKind.RESTORE_REJECTED, "{job} {reason}", name, reason);
        }
        // Embedding the template of the kit's own error preserves its ApiName values.
        Fact detail =
                Failure.find(error)
                        .filter(failure -> failure.facts().isEmpty() && failure.advice().isEmpty())
                        .map(failure ->
                                new Fact(
                                        error.getClass().getName()
                                                + ": "
                                                + failure.summary().template(),
                                        failure.summary().values()))
                        .orElseGet(() -> new Fact("{error}", Map.of("error", error.toString())));
        List<Object> values =
                new ArrayList<>(
                        List.of(name, EventFormatter.formatEvent(getCause(), context.getZone())));
        values.addAll(detail.values().values());
        return Failure.of(
                FailureKind.JOB_FAILED,
                "{failedJob} failed at {failedEvent}\n" + detail.template(),
                values.toArray());
    }

    /** Returns the event that caused the current element, which may have been queued. */
    @Nullable Event getCause() {
        return scheduler.isImmediate() ? cause.get() : scheduler.getCause();
    }

    void setCause(@Nullable Event event) {
        cause.lazySet(event);
        scheduler.setCause(event);
    }

    String describePosition() {
        return " It was processing " + EventFormatter.formatEvent(cause.get(), context.getZone());
    }
}

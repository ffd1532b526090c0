package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.cluster.ClusterJob;
import dev.tabletestkit.internal.runtime.cluster.ClusterPlan;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import dev.tabletestkit.internal.runtime.plan.Timeout;
import dev.tabletestkit.internal.runtime.plan.UserExceptionExtractor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A job on the MiniCluster. Its input is the log as of its submission. */
final class MiniClusterJob extends NonIncrementalJob {
    private final ClusterPlan plan;
    private final Map<Long, List<Event.TableEvent>> eventsByScan = new HashMap<>();
    private volatile @Nullable ClusterJob clusterJob;
    private volatile boolean completed;

    MiniClusterJob(RunContext context, ClusterPlan plan) {
        super(context, plan.getPorts(), plan.getOpenWindows());
        this.plan = plan;
    }

    @Override
    void checkCanStart() {
        ClusterTimelineValidator.validate(plan, context.log());
    }

    @Override
    public void checkSupportsEvent(String call, Event event) {
        if (!hasResultConsumer()
                && (!(event instanceof Event.TableEvent ofTable)
                        || getPorts()
                                .getReadSpecs()
                                .anyMatch(readSpec -> readSpec.matchesEvent(ofTable)))) {
            throw Failure.of(
                            FailureKind.UNSUPPORTED,
                            "{job} runs on the MiniCluster, because {reason}. A MiniCluster job reads only the events before its submission, so {call} is not supported. Call it before the job starts.",
                            getPorts().describeJob(),
                            plan.getClusterReason(),
                            EventFormatter.getCallName(call, List.of(event)))
                    .toException(IllegalStateException::new);
        }
    }

    /** A bounded job has ended when this returns. */
    @Override
    void start(Runnable dispatchWrites) {
        input.markEnded();
        try {
            Thread.currentThread().setContextClassLoader(plan.getClassLoader());
            getPorts().scans().forEach(scan -> eventsByScan.put(scan.id(), new ArrayList<>()));
            input.start();
            context.log().forEach((event, _) -> bufferInput(event));
            Timeout timeout = context.settings().timeout();
            clusterJob =
                    context.thread()
                            .awaitWithoutTimeout(
                                    this, () -> ClusterJob.submit(plan, this, timeout));
        } catch (Exception e) {
            context.thread().checkNotAbandoned();
            completed = true;
            fail("could not be submitted to the MiniCluster: " + e, e);
        }
        if (plan.isBounded()) {
            endInput(Event.END);
        }
    }

    private void bufferInput(Event event) {
        context.thread().reportProgress();
        input.dispatchToLookups(event);
        if (event instanceof Event.TableEvent ofTable) {
            input.dispatchToScans(ofTable, (scan, decoded) -> getEvents(scan).add(decoded));
        }
    }

    @Override
    void endInput(Event.EndOfInput end) {
        if (!hasResultConsumer()) {
            awaitWrites();
        }
    }

    /** Such a job ends only once its rows are consumed, and its consumer gets its failure. */
    private boolean hasResultConsumer() {
        return plan.isCollected() || output.hasRowQueue();
    }

    @Override
    int getQueueCapacity() {
        return 10_000;
    }

    @Override
    void awaitWrites() {
        if (completed) {
            return;
        }
        try {
            JobExecutionResult _ =
                    context.thread()
                            .awaitWithoutTimeout(this, () -> getClusterJob().getResult().get());
            publishWrites();
        } catch (Exception e) {
            context.thread().checkNotAbandoned();
            Throwable failure = ExceptionUtils.stripExecutionException(e);
            if (ClusterJob.isCancellation(failure)) {
                markCancelled();
            } else {
                Throwable cause = UserExceptionExtractor.extract(failure);
                if (ClusterJob.isTimeout(failure)) {
                    fail(createTimeoutFailure(getPorts().describeJob()).cause(cause));
                } else {
                    fail("failed on the MiniCluster\n" + cause, cause);
                }
            }
        } finally {
            completed = true;
        }
    }

    private Failure.Builder createTimeoutFailure(String subject) {
        return Failure.of(
                FailureKind.TIMEOUT,
                "{job} {timeout} It ran on the MiniCluster, because {reason}. Check for an unbounded source or a function that does not return. {advice}",
                subject,
                context.settings().timeout().formatMessage(),
                plan.getClusterReason(),
                Timeout.ADVICE);
    }

    @Override
    void cancel() {
        if (isRunning()) {
            abort(new CancellationException());
            markCancelled();
        } else {
            endInput(Event.END);
        }
    }

    @Override
    void abort(Throwable cause) {
        completed = true;
        if (clusterJob != null) {
            getClusterJob().cancel();
        }
    }

    @Override
    boolean isActive() {
        return !completed && !hasFailed();
    }

    @Override
    public boolean isRunning() {
        return clusterJob != null && !getClusterJob().getResult().isDone();
    }

    private ClusterJob getClusterJob() {
        return Objects.requireNonNull(clusterJob);
    }

    @Override
    public JobClient getClient(JobClient defaultClient) {
        if (!hasResultConsumer() || clusterJob == null) {
            return defaultClient;
        }
        ClusterJob job = getClusterJob();
        return job.createClient(() -> job.getResult().exceptionally(this::throwClientFailure));
    }

    private JobExecutionResult throwClientFailure(Throwable failure) {
        throw ClusterJob.isTimeout(failure)
                ? createException(createTimeoutFailure("The query").build())
                : new CompletionException(ExceptionUtils.stripCompletionException(failure));
    }

    @Override
    public List<Event.TableEvent> getEvents(SourcePort scan) {
        return Objects.requireNonNull(eventsByScan.get(scan.id()));
    }

    @Override
    public JobExecutionResult getExecutionResult(JobID id) {
        return getClusterJob().getResult().join();
    }
}

package dev.tabletestkit.internal.runtime.cluster;

import dev.tabletestkit.internal.runtime.plan.CollectClients;
import dev.tabletestkit.internal.runtime.plan.JobIoContext;
import dev.tabletestkit.internal.runtime.plan.JobIoContextHandle;
import dev.tabletestkit.internal.runtime.plan.Timeout;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A job on the MiniCluster. It is cancelled when it exceeds the timeout. */
public final class ClusterJob {

    private final JobClient client;
    private final CompletableFuture<JobExecutionResult> result;

    /** Tracks a submitted job, and runs {@code cleanup} when it terminates. */
    public ClusterJob(JobClient client, Timeout timeout, Runnable cleanup) {
        this.client = client;

        CompletableFuture<JobExecutionResult> jobResult = client.getJobExecutionResult().copy();
        if (timeout.isEnforced()) {
            jobResult = jobResult.orTimeout(timeout.limit().toMillis(), TimeUnit.MILLISECONDS);
        }
        result = jobResult.whenComplete((_, failure) -> onTerminated(cleanup, failure));
    }

    public static ClusterJob submit(ClusterPlan plan, JobIoContext ioContext, Timeout timeout)
            throws Exception {
        MiniCluster cluster = SharedCluster.getOrStart();
        JobGraph graph = plan.newJobGraph();
        Runnable releaseSlots = SharedCluster.reserveSlots(graph.getMaximumParallelism());
        Runnable unregister = JobIoContextHandle.register(graph.getJobID(), ioContext);
        Runnable cleanup =
                () -> {
                    unregister.run();
                    releaseSlots.run();
                };
        try {
            cluster.submitJob(graph).get();
            var finalization = MiniClusterJobClient.JobFinalizationBehavior.NOTHING;
            JobClient client =
                    new MiniClusterJobClient(
                            graph.getJobID(), cluster, plan.getClassLoader(), finalization);
            return new ClusterJob(client, timeout, cleanup);
        } catch (Exception e) {
            cleanup.run();
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A blocked job never acknowledges.
    private void onTerminated(Runnable cleanup, @Nullable Throwable failure) {
        cleanup.run();
        if (failure instanceof TimeoutException) {
            client.cancel();
        }
    }

    /** Completes with the job, or with a {@link TimeoutException}. */
    public CompletableFuture<JobExecutionResult> getResult() {
        return result;
    }

    /** Cancels the job, unless it has ended. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void cancel() {
        if (!result.isDone()) {
            client.cancel();
        }
    }

    /** Returns Flink's job client with its execution result replaced. */
    public JobClient createClient(Supplier<CompletableFuture<JobExecutionResult>> jobResult) {
        // A blocked function prevents the terminal status that the client polls for.
        Supplier<Object> status =
                () ->
                        hasTimedOut()
                                ? CompletableFuture.completedFuture(JobStatus.FAILED)
                                : client.getJobStatus();
        return CollectClients.withGateway(
                client, Map.of("getJobExecutionResult", jobResult::get, "getJobStatus", status));
    }

    private boolean hasTimedOut() {
        return result.handle((_, failure) -> isTimeout(failure)).getNow(false);
    }

    /** Returns whether a failure of {@link #getResult()} is the kit's timeout. */
    public static boolean isTimeout(@Nullable Throwable failure) {
        return failure != null
                && ExceptionUtils.stripCompletionException(failure) instanceof TimeoutException;
    }

    public static boolean isCancellation(Throwable failure) {
        return ExceptionUtils.findThrowable(failure, JobCancellationException.class).isPresent();
    }
}

package dev.tabletestkit.internal.session;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.internal.planner.QueryResultFetcher;
import dev.tabletestkit.internal.planner.launch.LaunchedMain;
import dev.tabletestkit.internal.runtime.job.CollectRowQueue;
import dev.tabletestkit.internal.runtime.job.Job;
import dev.tabletestkit.internal.session.job.JobSubmitter;
import dev.tabletestkit.internal.session.job.LiveJobs;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.types.Row;
import org.apache.flink.util.concurrent.FutureUtils;
import org.jspecify.annotations.Nullable;

/**
 * The client of a job that a kit runs. Requesting the result ends the job's input, except in a
 * launched main method, which waits until the test ends it.
 */
final class KitJobClient implements JobClient {
    private final KitLock lock;
    private final LiveJobs jobs;
    private final JobSubmitter submitter;
    private final JobSubmitter.PendingJob pendingJob;
    private final JobID id = new JobID();

    KitJobClient(
            KitLock lock,
            LiveJobs jobs,
            JobSubmitter submitter,
            JobSubmitter.PendingJob pendingJob) {
        this.lock = lock;
        this.jobs = jobs;
        this.submitter = submitter;
        this.pendingJob = pendingJob;
    }

    @Override
    public JobID getJobID() {
        return id;
    }

    private Optional<Job> findJob() {
        return pendingJob.findStartedJob().map(job -> jobs.getRun().getJob(job.number()));
    }

    private Job requireStartedJob() {
        if (pendingJob.findStartedJob().isEmpty()) {
            submitter.startHeldJobs();
        }
        return findJob().orElseThrow(() -> new IllegalStateException("This job never started."));
    }

    private Job stopJob(boolean cancel) {
        Job job = requireStartedJob();
        jobs.stop(pendingJob.findStartedJob().orElseThrow(), cancel);
        return job;
    }

    @Override
    public CompletableFuture<JobStatus> getJobStatus() {
        return callLocked(() -> findJob().map(Job::getStatus).orElse(JobStatus.CREATED));
    }

    @Override
    public CompletableFuture<@Nullable Void> cancel() {
        return callLocked(() -> {
            stopJob(true);
            return null;
        });
    }

    @Override
    public CompletableFuture<JobExecutionResult> getJobExecutionResult() {
        Optional<LaunchedMain> launch = LaunchedMain.findCurrent();
        // A job that scans no table gets no more input, and ends by itself in production.
        CompletableFuture<Boolean> awaitsInput =
                callLocked(() ->
                        launch.isPresent()
                                && !requireStartedJob().hasEnded()
                                && !requireStartedJob().getPorts().scans().isEmpty());
        if (awaitsInput.isCompletedExceptionally() || !awaitsInput.join()) {
            return awaitsInput.thenCompose(_ -> callLocked(() -> getResult(stopJob(false))));
        }
        CompletableFuture<JobExecutionResult> result = new CompletableFuture<>();
        launch.orElseThrow().registerAwait(result, () -> completeIfEnded(result));
        return result;
    }

    private boolean completeIfEnded(CompletableFuture<JobExecutionResult> result) {
        boolean ended = lock.callAllowingClosed(() -> requireStartedJob().hasEnded());
        if (ended) {
            FutureUtils.forward(callLocked(() -> getResult(requireStartedJob())), result);
        }
        return ended;
    }

    private JobExecutionResult getResult(Job job) {
        job.throwIfFailed();
        if (job.isCancelled()) {
            throw new CancellationException("The job was cancelled.");
        }
        return job.getExecutionResult(id);
    }

    /** Returns the client that Flink's API exposes to the caller. */
    JobClient getPublicClient() {
        return findJob().map(job -> job.getClient(this)).orElse(this);
    }

    QueryResultFetcher createFetch(CollectRowQueue rows) {
        Job job = requireStartedJob();
        JobClient client = getPublicClient();
        return new QueryResultFetcher() {
            @Override
            public JobClient getJobClient() {
                return client;
            }

            @Override
            public @Nullable Row fetchNext() {
                try {
                    Row row = rows.takeNext(job::isRunning);
                    if (row == null) {
                        lock.runAllowingClosed(() -> {
                            jobs.getRun().awaitWrites(List.of(job));
                            job.throwIfFailed();
                        });
                    }
                    return row;
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new JobFailedException("The query was interrupted.", e);
                }
            }

            @Override
            public void cancel() {
                if (job.isRunning()) {
                    KitJobClient.this.cancel().join();
                }
            }
        };
    }

    @Override
    public CompletableFuture<Map<String, Object>> getAccumulators() {
        return callLocked(() ->
                findJob()
                        .filter(job -> job.getStatus() == JobStatus.FINISHED)
                        .map(job -> job.getExecutionResult(id).getAllAccumulatorResults())
                        .orElse(Map.of()));
    }

    @Override
    public CompletableFuture<String> stopWithSavepoint(
            boolean drain, @Nullable String directory, SavepointFormatType format) {
        return triggerSavepoint(directory, format);
    }

    @Override
    public CompletableFuture<String> triggerSavepoint(
            @Nullable String directory, SavepointFormatType format) {
        return CompletableFuture.failedFuture(
                new UnsupportedOperationException(
                        "Savepoint files are not supported in a test. Use TableKit.upgrade(...) or restart()."));
    }

    /** Takes the lock, since TableResult.await() calls from its own thread. */
    private <T extends @Nullable Object> CompletableFuture<T> callLocked(Supplier<T> action) {
        try {
            return CompletableFuture.completedFuture(lock.callAllowingClosed(action));
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}

package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.runtime.plan.Timeout;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The thread that runs one run's operators. The caller blocks, and abandons it on timeout. */
final class EngineThread {

    private static final int CHECKS_PER_TIMEOUT = 20;

    private final Timeout timeout;
    private final AtomicLong progress = new AtomicLong();
    private @Nullable EngineWorker worker;
    private volatile @Nullable Job currentJob;
    private volatile boolean abandoned;
    private volatile boolean timeoutSuspended;
    private volatile boolean usedByUserCode;

    EngineThread(Timeout timeout) {
        this.timeout = timeout;
    }

    /** Records progress, which resets the timeout. */
    void reportProgress() {
        progress.lazySet(progress.getPlain() + 1);
    }

    /** Aborts a task that resumes after its caller has timed out. */
    void checkNotAbandoned() {
        if (abandoned) {
            throw new CancellationException("The run has timed out.");
        }
    }

    /** Records which job is executing. */
    @SuppressWarnings("ReferenceEquality")
    void setCurrentJob(Job job) {
        checkNotAbandoned();
        if (currentJob != job) {
            currentJob = job;
        }
    }

    @Nullable Job getCurrentJob() {
        return currentJob;
    }

    /** Suspends the timeout during a call that has its own. The caller can still interrupt it. */
    <T> T awaitWithoutTimeout(Job job, Callable<T> blockingCall) throws Exception {
        setCurrentJob(job);
        timeoutSuspended = true;
        try {
            return blockingCall.call();
        } finally {
            reportProgress();
            timeoutSuspended = false;
        }
    }

    /** Prevents reuse of the thread, since user code may leave values in a ThreadLocal. */
    void markUsedByUserCode() {
        usedByUserCode = true;
    }

    boolean isAbandoned() {
        return abandoned;
    }

    /** Returns the thread's stack trace, for the timeout message. */
    StackTraceElement[] getStackTrace() {
        return Objects.requireNonNull(worker).getThread().getStackTrace();
    }

    /** Runs {@code task}, and returns false if it made no progress within the timeout. */
    boolean run(Runnable task) throws InterruptedException {

        if (worker == null) {
            worker = EngineWorker.acquire();
        }
        worker.submit(task);
        long lastProgress = -1;
        int stalledChecks = 0;
        while (!worker.awaitDone(timeout.limit().toNanos() / CHECKS_PER_TIMEOUT)) {
            stalledChecks =
                    !timeoutSuspended && progress.get() == lastProgress ? stalledChecks + 1 : 0;
            lastProgress = progress.get();
            if (stalledChecks >= CHECKS_PER_TIMEOUT && timeout.isEnforced()) {
                return false;
            }
        }
        return true;
    }

    /** Interrupts the task. The thread runs {@code cleanUp} if the task ever returns. */
    void abandon(Runnable cleanUp) {
        abandoned = true;
        if (worker != null) {
            worker.getThread().interrupt();
            worker.terminateAfter(cleanUp);
            worker = null;
        }
    }

    void release() {
        if (worker != null) {
            if (usedByUserCode) {
                worker.terminateAfter(() -> {});
            } else {
                worker.release();
            }
            worker = null;
        }
    }
}

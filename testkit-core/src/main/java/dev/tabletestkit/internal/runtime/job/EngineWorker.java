package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.runtime.plan.ManagedBlocking;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A pooled thread that runs one task at a time for a blocked caller.
 *
 * <p>Adding rows one by one costs two thread switches per row, and an executor's queue and locks
 * take several times as long as processing the row. Spinning before parking gains 24% on a live job
 * fed row by row. Reusing idle workers gains 13% on a repeated 20-row query.
 */
final class EngineWorker {
    private static final int MAX_IDLE_WORKERS = 8;
    private static final long IDLE_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** Spin duration before {@code LockSupport.park}. Avoids wake-up latency for short tasks. */
    private static final long SPIN_NANOS =
            Runtime.getRuntime().availableProcessors() > 1 ? 30_000 : 0;

    private static final BlockingDeque<EngineWorker> IDLE_WORKERS =
            new LinkedBlockingDeque<>(MAX_IDLE_WORKERS);

    // The thread is shared by many tests, so it inherits no thread-local values.
    private final Thread thread = new Thread(null, this::runLoop, "table-testkit-engine", 0, false);

    /** The current task; null once it has completed. */
    private volatile @Nullable Runnable task;

    private volatile @Nullable Runnable finalTask;
    private volatile @Nullable Thread parkedCaller;
    private volatile boolean parked;
    private @Nullable Throwable thrown;

    private EngineWorker() {}

    static EngineWorker acquire() {
        EngineWorker worker = IDLE_WORKERS.pollFirst();
        if (worker == null) {
            worker = new EngineWorker();
            worker.thread.setDaemon(true);
            worker.thread.setContextClassLoader(EngineWorker.class.getClassLoader());
            worker.thread.start();
        }
        return worker;
    }

    void release() {
        if (task != null || !IDLE_WORKERS.offerFirst(this)) {
            terminateAfter(() -> {});
        }
    }

    /** Makes the thread run {@code cleanUp} and exit, once its current task returns. */
    void terminateAfter(Runnable cleanUp) {
        finalTask = cleanUp;
        LockSupport.unpark(thread);
    }

    Thread getThread() {
        return thread;
    }

    void submit(Runnable nextTask) {
        task = nextTask;
        if (parked) {
            LockSupport.unpark(thread);
        }
    }

    /** Returns false on timeout. Rethrows the task's exception. */
    boolean awaitDone(long timeoutNanos) throws InterruptedException {
        long start = System.nanoTime();
        spinUntilState(false);
        while (task != null) {
            long remainingNanos = timeoutNanos - (System.nanoTime() - start);
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            if (remainingNanos <= 0) {
                return false;
            }
            parkedCaller = Thread.currentThread();
            if (task != null) {
                ManagedBlocking.runManaged(() -> LockSupport.parkNanos(remainingNanos));
            }
            parkedCaller = null;
        }
        Throwable failure = thrown;
        if (failure != null) {
            thrown = null;
            ExceptionUtils.rethrow(failure);
        }
        return true;
    }

    private void spinUntilState(boolean busy) {
        long start = System.nanoTime();
        while ((task != null) != busy && System.nanoTime() - start < SPIN_NANOS) {
            Thread.onSpinWait();
        }
    }

    private void runLoop() {
        while (true) {
            spinUntilState(true);
            Runnable cleanUp = finalTask;
            // Clear a stale interrupt, which would affect the next task and every park.
            Thread.interrupted();
            Runnable nextTask = task;
            if (nextTask != null) {
                runTask(nextTask);
            } else if (cleanUp != null) {
                cleanUp.run();
                return;
            } else if (parkUntilIdleTimeout() && IDLE_WORKERS.remove(this)) {
                return;
            }
        }
    }

    private void runTask(Runnable nextTask) {
        try {
            nextTask.run();
        } catch (Throwable failure) {
            thrown = failure;
        }

        task = null;
        LockSupport.unpark(parkedCaller);
    }

    private boolean parkUntilIdleTimeout() {
        long start = System.nanoTime();
        parked = true;
        if (task == null) {

            LockSupport.parkNanos(IDLE_TIMEOUT_NANOS);
        }
        parked = false;
        return System.nanoTime() - start >= IDLE_TIMEOUT_NANOS;
    }
}

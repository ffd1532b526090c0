package dev.tabletestkit.internal.session;

import dev.tabletestkit.internal.runtime.plan.ManagedBlocking;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.flink.util.Preconditions;
import org.jspecify.annotations.Nullable;

/**
 * The only lock of a session, which also guards its table environments. Every method acquires it
 * through {@link #callAllowingClosed}; {@link #call} also rejects a closed kit and applies the
 * pending fixtures. Test code never runs under the lock, since it may wait for another thread.
 */
final class KitLock {
    private final ReentrantLock lock = new ReentrantLock();
    private final Runnable applyPendingFixtures;
    private final AtomicLong activityCount = new AtomicLong();
    private boolean closed;

    KitLock(Runnable applyPendingFixtures) {
        this.applyPendingFixtures = applyPendingFixtures;
    }

    void run(Runnable action) {
        boolean _ = call(toSupplier(action));
    }

    <T> T call(Supplier<T> action) {
        return callWithoutFixtures(() -> {
            applyPendingFixtures.run();
            return action.get();
        });
    }

    void runWithoutFixtures(Runnable action) {
        boolean _ = callWithoutFixtures(toSupplier(action));
    }

    /** Leaves fixtures pending, for clean-up and for calls that precede or interrupt planning. */
    <T> T callWithoutFixtures(Supplier<T> action) {
        return callAllowingClosed(() -> {
            Preconditions.checkState(!closed, "This TableKit is closed.");
            return action.get();
        });
    }

    void runAllowingClosed(Runnable action) {
        boolean _ = callAllowingClosed(toSupplier(action));
    }

    /** Returns a number that changes with each call, and is negative while one runs or waits. */
    long getActivityCount() {
        // A queued thread has the state WAITING, like a main method that awaits a job.
        return lock.hasQueuedThreads() || lock.isLocked() ? -1 : activityCount.get();
    }

    /** Only takes the lock, so that results can be read after the kit has closed. */
    <T extends @Nullable Object> T callAllowingClosed(Supplier<T> action) {
        if (!lock.tryLock()) {
            // The holder may be waiting for the MiniCluster, which needs the common ForkJoinPool.
            ManagedBlocking.runManaged(lock::lock);
        }
        try {
            return action.get();
        } finally {
            activityCount.incrementAndGet();
            lock.unlock();
        }
    }

    /** Runs {@code cleanUp} and closes the kit even if it throws. Later calls do nothing. */
    void close(Runnable cleanUp) {
        runAllowingClosed(() -> {
            try {
                if (!closed) {
                    cleanUp.run();
                }
            } finally {
                closed = true;
            }
        });
    }

    private static Supplier<Boolean> toSupplier(Runnable action) {
        return () -> {
            action.run();
            return true;
        };
    }
}

package dev.tabletestkit.internal.runtime.plan;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RejectedExecutionException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.util.function.SupplierWithException;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * Blocks a caller's thread without starving the common ForkJoinPool, which the MiniCluster needs
 * and which has one thread on two cores. Other pools get no spare thread: JUnit's would run more
 * tests concurrently than configured.
 */
public final class ManagedBlocking {
    private ManagedBlocking() {}

    public static <E extends Exception> void runManaged(ThrowingRunnable<E> wait) throws E {
        boolean _ =
                callManaged(() -> {
                    wait.run();
                    return true;
                });
    }

    @SuppressWarnings("NullAway") // The result is null only if T is nullable.
    public static <T extends @Nullable Object, E extends Exception> T callManaged(
            SupplierWithException<T, E> wait) throws E {
        if (!ForkJoinPool.commonPool().equals(ForkJoinTask.getPool())) {
            return wait.get();
        }
        var blocker =
                new ForkJoinPool.ManagedBlocker() {
                    boolean started;
                    @Nullable T result;

                    @Override
                    public boolean block() {
                        started = true;
                        try {
                            result = wait.get();
                        } catch (Exception e) {
                            throw ExceptionUtils.<RuntimeException>rethrow(e);
                        }
                        return true;
                    }

                    @Override
                    public boolean isReleasable() {
                        return started;
                    }
                };
        try {
            ForkJoinPool.managedBlock(blocker);
        } catch (InterruptedException | RejectedExecutionException e) {
            if (blocker.started) {
                throw ExceptionUtils.<RuntimeException>rethrow(e);
            }
            // The pool has reached its maximum number of spare threads.
            return wait.get();
        }
        return blocker.result;
    }
}

package dev.tabletestkit.internal.planner.launch;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.internal.flink.access.PlannerAccess;
import dev.tabletestkit.internal.planner.environment.KitExecutionEnvironment;
import dev.tabletestkit.internal.planner.environment.SandboxContext;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.plan.ManagedBlocking;
import dev.tabletestkit.internal.runtime.plan.Timeout;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.delegation.PlannerFactory;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/**
 * One invocation of a job's main method. It runs on its own thread, so that the test can continue
 * while main awaits a job.
 *
 * <p>The thread's context class loader and execution environment factory route each environment
 * that main creates to the {@link LaunchHost}. The test thread calls {@link #resumeUntilBlocked} to
 * wait until main returns or blocks again.
 */
public final class LaunchedMain {
    /** Callbacks from a launched job to its kit. */
    public interface LaunchHost {
        KitExecutionEnvironment newExecutionEnvironment(Configuration requested);

        /** Takes over an environment that Flink is constructing, and returns its planner. */
        Planner adoptEnvironment(PlannerFactory.Context context, ClassLoader catalogFactories);

        /**
         * Returns a counter that changes with each call to the kit, and is negative while a call
         * holds or waits for its lock.
         */
        long getActivityCounter();
    }

    private static final InheritableThreadLocal<LaunchedMain> CURRENT =
            new InheritableThreadLocal<>();

    private static final Pattern NO_CATALOG_FACTORY =
            Pattern.compile(
                    "factory for identifier '(.*?)' that implements '[\\w.]*CatalogFactory'");
    private static final long POLL_NANOS = 20_000_000;

    final LaunchHost host;
    final ClassLoader catalogFactories;
    private final Thread thread;
    private final Set<Thread> awaitingThreads = ConcurrentHashMap.newKeySet();

    @SuppressWarnings("UndefinedEquals") // Futures are compared by identity.
    private final Map<CompletableFuture<?>, BooleanSupplier> awaitedResults =
            new ConcurrentHashMap<>();

    private volatile @Nullable Thread testThread;
    private volatile @Nullable Throwable mainFailure;
    private volatile boolean returned;

    public LaunchedMain(RunnableWithException main, LaunchHost host, SandboxContext sandbox) {
        ClassLoader loader = sandbox.loader();
        this.host = host;
        catalogFactories =
                ServiceOverrideClassLoader.withCatalogTypes(loader, sandbox.realConnectors());
        thread = new Thread(() -> runMain(main), "table-testkit-main");
        thread.setDaemon(true);
        thread.setContextClassLoader(ServiceOverrideClassLoader.withKitFactories(loader));
    }

    /** Returns the launch whose main method runs on this thread or started this thread. */
    public static Optional<LaunchedMain> findCurrent() {
        return Optional.ofNullable(CURRENT.get());
    }

    private void runMain(RunnableWithException main) {
        CURRENT.set(this);
        // Flink's setter also sets a JVM-wide factory, which parallel tests would share.
        PlannerAccess.CONTEXT_FACTORY.get(this).set(host::newExecutionEnvironment);
        try {
            main.run();
        } catch (Throwable e) {
            mainFailure = explainFailure(e);
        } finally {
            returned = true;
            LockSupport.unpark(testThread);
        }
    }

    private static Throwable explainFailure(Throwable failure) {
        for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
            Matcher matcher = NO_CATALOG_FACTORY.matcher(String.valueOf(cause.getMessage()));
            if (matcher.find()) {
                return new ValidationException(
                        "The job creates a catalog of type '%s', which may access an external system. Create it with CREATE CATALOG, which creates a stand-in, or list the type in realConnectors and add its jar."
                                .formatted(matcher.group(1)),
                        failure);
            }
        }
        return failure;
    }

    public void start() {
        thread.start();
    }

    /**
     * Records that main has requested the result of a running job.
     *
     * @param tryComplete completes the result if the job has ended, and returns whether it has
     */
    public void registerAwait(CompletableFuture<?> result, BooleanSupplier tryComplete) {
        awaitingThreads.add(Thread.currentThread());
        awaitedResults.put(result, tryComplete);
        LockSupport.unpark(testThread);
    }

    /** Completes the results of ended jobs, then waits until main returns or awaits another. */
    public void resumeUntilBlocked(Timeout timeout) {
        testThread = Thread.currentThread();
        awaitedResults.values().removeIf(BooleanSupplier::getAsBoolean);
        long lastActivity = host.getActivityCounter();
        long lastActiveNanos = System.nanoTime();
        while (!returned && !isWaiting()) {
            // Poll faster once main has requested a result, because it is about to block.
            ManagedBlocking.runManaged(
                    () -> LockSupport.parkNanos(awaitedResults.isEmpty() ? POLL_NANOS : 50_000));
            if (Thread.currentThread().isInterrupted()) {
                throw abortMain(FailureKind.JOB_FAILED, "was interrupted.");
            }
            long activity = host.getActivityCounter();
            if (activity < 0 || activity != lastActivity) {
                lastActivity = activity;
                lastActiveNanos = System.nanoTime();
            } else if (System.nanoTime() - lastActiveNanos > timeout.limit().toNanos()
                    && timeout.isEnforced()) {
                throw abortMain(
                        FailureKind.TIMEOUT,
                        timeout.formatMessage() + " It neither returned nor waited for a job.");
            }
        }
        Throwable failure = mainFailure;
        mainFailure = null;
        if (failure != null) {
            throw ExceptionUtils.<RuntimeException>rethrow(failure);
        }
    }

    private boolean isWaiting() {
        long activityBefore = host.getActivityCounter();
        Thread.State state = thread.getState();
        return !awaitedResults.isEmpty()
                && (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING)
                && activityBefore >= 0
                && activityBefore == host.getActivityCounter();
    }

    private JobFailedException abortMain(FailureKind kind, String reason) {
        TimeoutException stackTrace =
                new TimeoutException("Stack trace of the thread that runs the main method.");
        stackTrace.setStackTrace(thread.getStackTrace());
        thread.interrupt();
        // Later exceptions from main are caused by the interrupt, so they are ignored.
        returned = true;
        Failure.Builder failure = Failure.of(kind, "The launched main method {reason}", reason);
        if (kind == FailureKind.TIMEOUT) {
            failure.advice("{timeoutAdvice}", Timeout.ADVICE);
        }
        return failure.toException(message -> new JobFailedException(message, stackTrace));
    }

    /** Stops main and cancels the results that it awaits. Its exceptions are then ignored. */
    public void stop(Timeout timeout) {
        for (CompletableFuture<?> result : awaitedResults.keySet()) {
            result.completeExceptionally(
                    new CancellationException("The test has stopped the job."));
        }
        awaitedResults.clear();
        thread.interrupt();
        awaitingThreads.removeIf(waiter -> !waiter.getName().equals("TableResult-await-thread"));
        try {
            long timeoutMillis = returned && thread.isAlive() ? 1_000 : timeout.limit().toMillis();
            ManagedBlocking.runManaged(() -> thread.join(Math.max(1, timeoutMillis)));
            for (Thread waiter : awaitingThreads) {
                ManagedBlocking.runManaged(() -> waiter.join(Math.max(1, timeoutMillis)));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

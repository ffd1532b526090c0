package dev.tabletestkit.internal.runtime.cluster;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.ThreadUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.NettyShuffleEnvironmentOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.jspecify.annotations.Nullable;

/** The JVM-wide MiniCluster, started lazily. It binds to the loopback interface only. */
final class SharedCluster {

    /** Also the maximum supported parallelism. */
    private static final int SLOT_COUNT = 32;

    private static final int MANAGED_MEBIBYTES_PER_SLOT = 64;
    private static final List<String> SLOT_DELAY_OPTIONS =
            List.of(
                    "slot.request.max-interval",
                    "slotmanager.requirement-check.delay",
                    "slotmanager.declare-needed-resource.delay");

    private static final Semaphore FREE_SLOTS = new Semaphore(SLOT_COUNT, true);

    private static @Nullable MiniCluster cluster;

    private SharedCluster() {}

    static synchronized MiniCluster getOrStart() throws Exception {
        if (cluster == null) {
            // Cluster threads must not inherit a test's thread group or class loader.
            FutureTask<MiniCluster> startTask = new FutureTask<>(SharedCluster::startCluster);
            Thread supervisor =
                    Thread.ofPlatform()
                            .group(new ThreadGroup("table-testkit-cluster"))
                            .name("table-testkit-cluster")
                            .inheritInheritableThreadLocals(false)
                            .daemon()
                            .unstarted(() -> superviseCluster(startTask));
            supervisor.setContextClassLoader(SharedCluster.class.getClassLoader());
            supervisor.start();
            cluster = startTask.get();
        }
        return cluster;
    }

    /**
     * Blocks until all of a job's slots are free, and returns an action that releases them. Flink
     * allocates slots one at a time, so two jobs could otherwise deadlock.
     */
    static Runnable reserveSlots(int parallelism) throws InterruptedException {
        if (parallelism > SLOT_COUNT) {
            throw new IllegalArgumentException(
                    "Parallelism %d exceeds the MiniCluster's limit of %d."
                            .formatted(parallelism, SLOT_COUNT));
        }
        int slots = Math.max(1, parallelism);
        FREE_SLOTS.acquire(slots);
        return () -> FREE_SLOTS.release(slots);
    }

    private static MiniCluster startCluster() throws Exception {
        Configuration config = new Configuration();
        config.set(RestOptions.BIND_PORT, "0");
        config.set(RestOptions.BIND_ADDRESS, "127.0.0.1");
        config.set(JobManagerOptions.BIND_HOST, "127.0.0.1");
        config.set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
        config.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        // Managed memory is allocated page by page, so this is only an upper limit.
        config.set(
                TaskManagerOptions.MANAGED_MEMORY_SIZE,
                MemorySize.ofMebiBytes((long) SLOT_COUNT * MANAGED_MEBIBYTES_PER_SLOT));
        config.set(TaskManagerOptions.NETWORK_MEMORY_MIN, MemorySize.ofMebiBytes(128));
        config.set(TaskManagerOptions.NETWORK_MEMORY_MAX, MemorySize.ofMebiBytes(128));
        config.set(NettyShuffleEnvironmentOptions.NETWORK_SORT_SHUFFLE_MIN_BUFFERS, 32);
        // These delays batch slot requests on large clusters, and stall each job stage.
        SLOT_DELAY_OPTIONS.forEach(key -> config.setString(key, "0 ms"));
        // During the start-up period, a job waits for slots that the previous job is releasing.
        config.setString("resourcemanager.standalone.start-up-time", "0 ms");
        // Flink kills the process when a cancelled function does not return.
        config.setString("task.cancellation.timeout", "0");
        // Generated classes are cached beyond the job whose class loader compiled them.
        config.set(CoreOptions.CHECK_LEAKED_CLASSLOADER, false);
        MiniCluster miniCluster =
                new MiniCluster(
                        new MiniClusterConfiguration.Builder()
                                .setConfiguration(config)
                                .setNumTaskManagers(1)
                                .setNumSlotsPerTaskManager(SLOT_COUNT)
                                .build());
        miniCluster.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stopCluster(miniCluster)));
        return miniCluster;
    }

    /** Starts the cluster, and stops it once only its own threads keep the JVM alive. */
    private static void superviseCluster(FutureTask<MiniCluster> startTask) {
        startTask.run();
        ThreadGroup ownGroup = Thread.currentThread().getThreadGroup();
        try {
            MiniCluster miniCluster = startTask.get();
            Thread other;
            while ((other = findUserThread(ownGroup)) != null) {
                other.join();
            }
            stopCluster(miniCluster);
        } catch (InterruptedException | ExecutionException e) {
            // The caller of get receives the failure; the shutdown hook stops the cluster.
        }
    }

    private static @Nullable Thread findUserThread(ThreadGroup clusterGroup) {
        return ThreadUtils.getAllThreads().stream()
                .filter(thread ->
                        !thread.isDaemon()
                                && !thread.getName().equals("DestroyJavaVM")
                                && !clusterGroup.parentOf(thread.getThreadGroup()))
                .findFirst()
                .orElse(null);
    }

    private static void stopCluster(MiniCluster miniCluster) {
        miniCluster.closeAsync().completeOnTimeout(null, 5, TimeUnit.SECONDS).join();
    }
}

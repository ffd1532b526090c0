package dev.tabletestkit.proofs;

import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.MiniClusterResource;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** A MiniCluster from Flink's test utilities, with environments independent of the kit. */
public final class RealCluster {
    private static MiniCluster cluster;

    private RealCluster() {}

    public static synchronized MiniCluster getCluster() throws Exception {
        if (cluster == null) {
            Configuration settings =
                    Configuration.fromMap(
                            Map.of(
                                    "rest.bind-address",
                                    "127.0.0.1",
                                    "taskmanager.memory.managed.size",
                                    "1g",
                                    "classloader.check-leaked-classloader",
                                    "false"));
            MiniClusterResource resource =
                    new MiniClusterResource(
                            new MiniClusterResourceConfiguration.Builder()
                                    .setConfiguration(settings)
                                    .setNumberSlotsPerTaskManager(8)
                                    .build());
            resource.before();
            cluster = resource.getMiniCluster();
        }
        return cluster;
    }

    public static StreamTableEnvironment createEnvironment(Map<String, String> settings)
            throws Exception {
        Configuration configuration = Configuration.fromMap(settings);
        int parallelism = configuration.get(CoreOptions.DEFAULT_PARALLELISM);
        return StreamTableEnvironment.create(
                new TestStreamEnvironment(
                        getCluster(), configuration, parallelism, List.of(), List.of()),
                EnvironmentSettings.newInstance().withConfiguration(configuration).build());
    }
}

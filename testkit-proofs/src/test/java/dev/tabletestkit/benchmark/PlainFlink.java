package dev.tabletestkit.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;

/**
 * The baseline: a fresh environment for each test, and {@code collect()} on one shared MiniCluster.
 */
final class PlainFlink {

    private static MiniCluster cluster;

    private PlainFlink() {}

    private static MiniCluster getCluster() throws Exception {
        if (cluster == null) {
            Configuration config = new Configuration();
            config.set(RestOptions.BIND_PORT, "0");
            cluster =
                    new MiniCluster(
                            new MiniClusterConfiguration.Builder()
                                    .setConfiguration(config)
                                    .setNumSlotsPerTaskManager(4)
                                    .build());
            cluster.start();
        }
        return cluster;
    }

    static StreamTableEnvironment createEnvironment(
            Workload workload, RuntimeExecutionMode mode, int parallelism) throws Exception {
        return createTables(
                new TestStreamEnvironment(getCluster(), parallelism).setRuntimeMode(mode),
                workload,
                mode);
    }

    private static StreamTableEnvironment createTables(
            StreamExecutionEnvironment execution, Workload workload, RuntimeExecutionMode mode) {
        StreamTableEnvironment env =
                StreamTableEnvironment.create(
                        execution,
                        mode == RuntimeExecutionMode.BATCH
                                ? EnvironmentSettings.inBatchMode()
                                : EnvironmentSettings.inStreamingMode());
        TypeInformation<Row> orders =
                Types.ROW_NAMED(
                        new String[] {"id", "customer", "product", "quantity", "price", "ts"},
                        Types.LONG,
                        Types.STRING,
                        Types.STRING,
                        Types.INT,
                        Types.INT,
                        Types.LOCAL_DATE_TIME);
        env.createTemporaryView(
                "orders",
                execution.fromData(workload.orders(), orders),
                Schema.newBuilder()
                        .column("id", DataTypes.BIGINT())
                        .column("customer", DataTypes.STRING())
                        .column("product", DataTypes.STRING())
                        .column("quantity", DataTypes.INT())
                        .column("price", DataTypes.INT())
                        .column("ts", DataTypes.TIMESTAMP(3))
                        .watermark("ts", "ts - INTERVAL '1' SECOND")
                        .build());
        if (workload.shape() == Workload.Shape.JOIN) {
            env.createTemporaryView(
                    "products",
                    execution.fromData(
                            Workload.createProducts(),
                            Types.ROW_NAMED(
                                    new String[] {"product", "category"},
                                    Types.STRING,
                                    Types.STRING)));
        }
        return env;
    }

    /** Returns the final rows of each query. */
    static List<List<Row>> runQueries(Workload workload, RuntimeExecutionMode mode, int parallelism)
            throws Exception {
        StreamTableEnvironment env = createEnvironment(workload, mode, parallelism);
        List<List<Row>> results = new ArrayList<>();
        for (String query : workload.queries()) {
            results.add(collectFinalRows(env.sqlQuery(query)));
        }
        return results;
    }

    static List<List<Row>> runQueries(Workload workload) throws Exception {
        return runQueries(workload, RuntimeExecutionMode.STREAMING, 1);
    }

    /** The lower bound: creates the same environment and plans, but runs nothing. */
    static void planOnly(Workload workload) {
        StreamTableEnvironment env =
                createTables(
                        StreamExecutionEnvironment.createLocalEnvironment(1),
                        workload,
                        RuntimeExecutionMode.STREAMING);
        workload.queries().forEach(query -> env.toChangelogStream(env.sqlQuery(query)));
    }

    static List<Row> collectFinalRows(Table table) throws Exception {
        Map<Row, Integer> counts = new HashMap<>();
        try (CloseableIterator<Row> changes = table.execute().collect()) {
            while (changes.hasNext()) {
                Row row = changes.next();
                int delta =
                        row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER
                                ? 1
                                : -1;
                row.setKind(RowKind.INSERT);
                counts.merge(row, delta, (a, b) -> a + b == 0 ? null : a + b);
            }
        }
        List<Row> rows = new ArrayList<>();
        counts.forEach((row, count) ->
                rows.addAll(
                        Collections.nCopies(
                                count,
                                Row.of(
                                        IntStream.range(0, row.getArity())
                                                .mapToObj(row::getField)
                                                .toArray()))));
        return rows;
    }
}

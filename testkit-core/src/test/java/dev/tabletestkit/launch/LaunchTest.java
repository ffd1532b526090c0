package dev.tabletestkit.launch;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.engine.PlannerSpy;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LaunchTest {
    private static final String DDL =
            "CREATE TABLE orders (k STRING, v INT) WITH ('connector' = 'kafka', 'topic' = 'orders', 'format' = 'json')";
    private static final String SINK =
            "CREATE TABLE totals (k STRING, total INT) WITH ('connector' = 'print')";
    private static final String INSERT =
            "INSERT INTO totals SELECT k, SUM(v) FROM orders GROUP BY k";

    private final TableKit kit = TableKit.create();

    @AfterEach
    void closeKit() {
        kit.close();
    }

    static TableEnvironment createStreamingEnv() {
        return TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    }

    private static TableResult submitTotalsJob(TableEnvironment env) {
        env.executeSql(DDL);
        env.executeSql(SINK);
        return env.executeSql(INSERT);
    }

    static Stream<Named<Supplier<TableEnvironment>>> environments() {
        Configuration cluster =
                Configuration.fromMap(
                        Map.of(
                                "execution.target",
                                "remote",
                                "parallelism.default",
                                "8",
                                "execution.checkpointing.interval",
                                "1 s",
                                "state.backend.type",
                                "rocksdb",
                                "table.dml-sync",
                                "true"));
        return Stream.of(
                Named.of("plain", LaunchTest::createStreamingEnv),
                Named.of("configured", () -> TableEnvironment.create(cluster)),
                Named.of(
                        "named",
                        () ->
                                TableEnvironment.create(
                                        EnvironmentSettings.newInstance()
                                                .withBuiltInCatalogName("shop")
                                                .withBuiltInDatabaseName("live")
                                                .build())),
                Named.of(
                        "with a loader",
                        () ->
                                TableEnvironment.create(
                                        EnvironmentSettings.newInstance()
                                                .withClassLoader(
                                                        new URLClassLoader(
                                                                new URL[0],
                                                                Thread.currentThread()
                                                                        .getContextClassLoader()))
                                                .build())),
                Named.of(
                        "stream",
                        () ->
                                StreamTableEnvironment.create(
                                        StreamExecutionEnvironment.getExecutionEnvironment(cluster)
                                                .enableCheckpointing(10)
                                                .setParallelism(4))));
    }

    @ParameterizedTest
    @MethodSource("environments")
    void awaitedJobRunsUntilInputEnds(Supplier<TableEnvironment> environment) {
        AtomicBoolean returned = new AtomicBoolean();
        kit.given("orders").add(insert("ann", 1));

        kit.launch(() -> {
            submitTotalsJob(environment.get()).await();
            returned.set(true);
        });

        assertThat(kit.output("totals").drain()).containsExactly(insert("ann", 1));
        kit.table("orders").add(insert("ann", 2));
        assertThat(kit.output("totals").drain())
                .containsExactly(updateBefore("ann", 1), updateAfter("ann", 3));
        assertThat(kit.output("totals")).survivesRestart().matchesClusterResult(2);
        assertThat(kit.env().sqlQuery("SELECT COUNT(*) FROM orders"))
                .rows()
                .containsExactlyInAnyOrder(rowOf(2));
        assertThat(returned).isFalse();
        kit.endInput();
        assertThat(returned).isTrue();
    }

    @Test
    void batchJobFinishesWithoutEndInput() {
        List<Row> collected = new ArrayList<>();
        kit.given("orders").add(insert("ann", 1), insert("ann", 2));

        kit.launch(() -> {
            TableEnvironment env = TableEnvironment.create(EnvironmentSettings.inBatchMode());
            env.executeSql("CREATE TABLE orders (k STRING, v INT) WITH ('connector' = 'jdbc')");
            env.executeSql(SINK);
            env.executeSql(INSERT).await();
            env.executeSql("SELECT COUNT(*) FROM orders")
                    .collect()
                    .forEachRemaining(collected::add);
        });

        assertThat(kit.output("totals")).containsExactly(insert("ann", 3));
        assertThat(collected).containsExactly(Row.of(2L));
    }

    @Test
    void awaitedJobWithoutScanDoesNotBlockMain() {
        kit.launch(() -> {
            TableEnvironment env = createStreamingEnv();
            env.executeSql("CREATE TABLE seeds (v INT) WITH ('connector' = 'print')");
            env.executeSql("INSERT INTO seeds VALUES (1)").await();
            submitTotalsJob(env)
                    .getJobClient()
                    .orElseThrow()
                    .getJobExecutionResult()
                    .thenApply(Object::toString)
                    .join();
        });

        kit.table("orders").add(insert("ann", 1));
        assertThat(kit.output("totals")).hasSize(1);
    }

    @Test
    void launchedJobUsesKitClockSettingsAndTables() {
        try (TableKit localKit =
                TableKit.builder().config("table.local-time-zone", "Asia/Tokyo").build()) {
            localKit.createTable("t", "v INT").add(insert(1));
            localKit.launch(() -> {
                TableEnvironment env =
                        TableEnvironment.create(
                                EnvironmentSettings.newInstance()
                                        .withBuiltInCatalogName("shop")
                                        .build());
                env.getConfig().set("table.local-time-zone", "America/Lima");
                env.executeSql(
                        "CREATE TABLE seen WITH ('connector' = 'print') AS SELECT CAST(NOW() AS STRING) AS at_ FROM t");
            });

            assertThat(localKit.output("seen")).containsExactly(insert("2000-01-01 09:00:00.000"));
        }
    }

    @Test
    void exceptionFromMainPropagatesToTest() {
        IOException early = new IOException("early");
        IllegalStateException late = new IllegalStateException("late");

        assertThatThrownBy(() ->
                        kit.launch(() -> {
                            throw early;
                        }))
                .isSameAs(early);
        kit.launch(() -> {
            submitTotalsJob(createStreamingEnv()).await();
            throw late;
        });
        assertThatThrownBy(kit::endInput).isSameAs(late);
    }

    @Test
    void blockedMainTimesOut() {
        try (TableKit shortTimeoutKit = TableKit.builder().timeout(Duration.ofMillis(50)).build()) {
            assertFailure(
                            FailureKind.TIMEOUT,
                            () -> shortTimeoutKit.launch(() -> new CountDownLatch(1).await()))
                    .isInstanceOf(JobFailedException.class)
                    .hasMessageContainingAll("main method timed out", "increase the timeout");
        }
    }

    @Test
    void closeStopsMainThread() {
        AtomicReference<Thread> main = new AtomicReference<>();
        kit.launch(() -> {
            main.set(Thread.currentThread());
            submitTotalsJob(createStreamingEnv()).await();
        });

        kit.close();

        assertThat(main.get().isAlive()).isFalse();
    }

    @Test
    void concurrentLaunchesHaveSeparateEnvironments() {
        CyclicBarrier barrier = new CyclicBarrier(3);
        List<CompletableFuture<Void>> tests =
                IntStream.range(0, 3)
                        .mapToObj(n ->
                                CompletableFuture.runAsync(
                                        () -> {
                                            try (TableKit localKit = TableKit.create()) {
                                                localKit.given("orders").add(insert("ann", n));
                                                localKit.launch(() -> {
                                                    barrier.await();
                                                    submitTotalsJob(
                                                                    StreamTableEnvironment.create(
                                                                            StreamExecutionEnvironment
                                                                                    .getExecutionEnvironment()))
                                                            .await();
                                                });
                                                assertThat(localKit.output("totals"))
                                                        .containsExactly(insert("ann", n));
                                            }
                                        },
                                        task -> new Thread(task).start()))
                        .toList();

        assertThat(tests).allSatisfy(CompletableFuture::join);
    }

    @Test
    void environmentOutsideLaunchIsNotIntercepted() {
        kit.launch(() -> submitTotalsJob(createStreamingEnv()).await());

        assertThatThrownBy(() -> submitTotalsJob(createStreamingEnv()))
                .hasStackTraceContaining("Could not find any factory for identifier 'kafka'");
    }

    @Test
    void twoJobsCanDeclareSameIntermediateTable() {
        String intermediateDdl =
                "CREATE TABLE mid (v INT) WITH ('connector' = 'kafka', 'format' = 'json')";
        kit.launch(() -> {
            TableEnvironment env = createStreamingEnv();
            env.executeSql(intermediateDdl);
            env.executeSql(
                            "CREATE TABLE doubled WITH ('connector' = 'print') AS SELECT v * 2 AS v FROM mid")
                    .await();
        });
        kit.launch(() -> {
            TableEnvironment env = createStreamingEnv();
            env.executeSql(DDL);
            env.executeSql(intermediateDdl);
            env.executeSql("INSERT INTO mid SELECT v FROM orders").await();
        });

        kit.table("orders").add(insert("ann", 4));

        assertThat(kit.output("doubled")).containsExactly(insert(8));
    }

    @Test
    void secondLaunchReusesPlan() {
        for (int kitIndex = 0; kitIndex < 2; kitIndex++) {
            try (TableKit localKit = TableKit.builder().reuse(true).build()) {
                PlannerSpy.PLANNER_CALLS.set(0);
                localKit.launch(() -> {
                    TableEnvironment env = createStreamingEnv();
                    env.createTemporarySystemFunction("spy", PlannerSpy.class);
                    env.executeSql(DDL);
                    env.executeSql(SINK);
                    env.executeSql("INSERT INTO totals SELECT k, spy(v) FROM orders");
                });

                assertThat(PlannerSpy.PLANNER_CALLS.get() > 0).isEqualTo(kitIndex == 0);
            }
        }
    }
}

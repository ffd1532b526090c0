package dev.tabletestkit.launch;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.engine.PlannerSpy;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.CatalogDescriptor;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A launched job cannot access external systems through any API. */
class LaunchSandboxTest {
    private static final AtomicInteger OPEN_COUNT = new AtomicInteger();

    @TempDir Path directory;

    public static class Metastore extends GenericInMemoryCatalog {
        Metastore() {
            super("hive");
        }

        @Override
        public void open() {
            OPEN_COUNT.incrementAndGet();
        }
    }

    /** A separate class, like a real job's main class. */
    static class MetastoreJob implements TableKit.Main {
        @Override
        public void run() {
            LaunchTest.createStreamingEnv().registerCatalog("hive", new Metastore());
        }
    }

    private static void launch(TableKit.Main main, String... realConnectors) {
        try (TableKit kit = TableKit.builder().realConnectors(realConnectors).build()) {
            kit.launch(main);
        }
    }

    private TableKit.Main createFileCopyJob(boolean reads, boolean writes) {
        return () -> {
            StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
            org.apache.flink.core.fs.Path path =
                    new org.apache.flink.core.fs.Path(directory.toUri());
            DataStream<String> lines =
                    reads
                            ? env.fromSource(
                                    FileSource.forRecordStreamFormat(
                                                    new TextLineInputFormat(), path)
                                            .build(),
                                    WatermarkStrategy.noWatermarks(),
                                    "lines")
                            : env.fromData("a");
            if (writes) {
                lines.sinkTo(FileSink.forRowFormat(path, new SimpleStringEncoder<String>()).build())
                        .name("archive");
            } else {
                lines.sinkTo(
                        new org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink<>());
            }
            env.execute();
        };
    }

    @Test
    void externalDataStreamConnectorIsRejectedByName() {
        assertThatThrownBy(() -> launch(createFileCopyJob(true, false)))
                .hasMessageContainingAll("\"lines\"", "FileSource", "realConnectors");
        assertThatThrownBy(() -> launch(createFileCopyJob(false, true)))
                .hasMessageContainingAll("\"archive\"", "FileSink");
        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"filesystem", "FileSink", "archive"})
    void sinkListedInRealConnectorsRuns(String name) {
        launch(createFileCopyJob(false, true), name);

        assertThat(directory).isNotEmptyDirectory();
    }

    @Test
    void realTableNeedsOnlyItsConnectorListed() {
        launch(
                () ->
                        LaunchTest.createStreamingEnv()
                                .executeSql(
                                        "CREATE TABLE f WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '"
                                                + directory
                                                + "') AS SELECT 1 AS v")
                                .await(),
                "filesystem");

        assertThat(directory).isNotEmptyDirectory();
    }

    @Test
    void registeredCatalogIsRejectedBeforeOpening() {
        OPEN_COUNT.set(0);

        assertThatThrownBy(() -> launch(new MetastoreJob()))
                .hasMessageContainingAll("`hive`", "Metastore", "realConnectors");
        assertThat(OPEN_COUNT).hasValue(0);
        launch(new MetastoreJob(), "hive");
        assertThat(OPEN_COUNT).hasValue(1);
    }

    @Test
    void inMemoryCatalogIsAllowedButExternalIsRejected() {
        launch(() ->
                LaunchTest.createStreamingEnv()
                        .registerCatalog("memory", new GenericInMemoryCatalog("memory")));

        assertThatThrownBy(() ->
                        launch(() ->
                                LaunchTest.createStreamingEnv()
                                        .registerCatalog("hive", new Metastore())))
                .hasMessageContaining("Metastore");
    }

    @Test
    void createdCatalogIsRejectedByType() {
        Function<String, TableKit.Main> jobForType =
                type ->
                        () ->
                                LaunchTest.createStreamingEnv()
                                        .createCatalog(
                                                "lake",
                                                CatalogDescriptor.of(
                                                        "lake",
                                                        Configuration.fromMap(
                                                                Map.of("type", type))));

        launch(jobForType.apply("generic_in_memory"));
        assertThatThrownBy(() -> launch(jobForType.apply("paimon")))
                .hasMessageContainingAll("type 'paimon'", "realConnectors");
    }

    @Test
    void jarAndModuleStatementsCannotBypassSandbox() {
        launch(() -> {
            TableEnvironment env = LaunchTest.createStreamingEnv();
            env.executeSql("ADD JAR '" + directory.resolve("missing.jar") + "'");
            env.executeSql(
                    "CREATE FUNCTION spy AS '"
                            + PlannerSpy.class.getName()
                            + "' USING JAR '"
                            + directory.resolve("missing.jar")
                            + "'");
            env.executeSql("USE MODULES core");
            env.executeSql(
                            "CREATE TABLE f WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '"
                                    + directory
                                    + "') AS SELECT spy(1) AS v")
                    .await();
        });

        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void uninterceptableEnvironmentIsRejected() {
        assertThatThrownBy(() ->
                        launch(() ->
                                TableEnvironment.create(
                                        EnvironmentSettings.newInstance()
                                                .withClassLoader(getClass().getClassLoader())
                                                .build())))
                .hasStackTraceContaining("context class loader");
        assertThatThrownBy(() ->
                        launch(() -> {
                            FutureTask<JobExecutionResult> task =
                                    new FutureTask<>(() -> {
                                        StreamExecutionEnvironment local =
                                                StreamExecutionEnvironment
                                                        .getExecutionEnvironment();
                                        local.fromData(1).print();
                                        return local.execute();
                                    });
                            new Thread(task).start();
                            task.get();
                        }))
                .hasStackTraceContaining("environment that the kit did not create");
    }
}

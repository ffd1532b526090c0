package dev.tabletestkit.production;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tabletestkit.Engine;
import dev.tabletestkit.TableKit;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every address in these scripts is the test's listener, and every path its temp directory. */
class SafetyTest {
    private static final String INSERT_SCRIPT =
            """
            CREATE TABLE sink (n INT) WITH ('connector' = 'print');
            INSERT INTO sink VALUES (1);
            """;

    @TempDir Path directory;
    private ServerSocketChannel listener;

    @BeforeEach
    void startListener() throws IOException {
        listener =
                ServerSocketChannel.open()
                        .bind(
                                new InetSocketAddress(
                                        InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
        listener.configureBlocking(false);
    }

    // The OS queues a connection until it is accepted, so this single check detects any.
    @AfterEach
    void assertNoExternalAccess() throws IOException {
        try (ServerSocketChannel channel = listener) {
            assertThat(channel.accept()).as("a connection to the listener").isNull();
        }
        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @EnumSource(names = {"DIRECT", "MINI_CLUSTER"})
    void standInsAccessNoBrokerDatabaseOrPath(Engine engine) {
        try (TableKit kit = createBuilder().engine(engine).build()) {
            kit.executeScript(
                    """
                    CREATE TABLE src (n INT, seen AS PROCTIME())
                    WITH ('connector' = 'kafka', 'properties.bootstrap.servers' = '${address}', 'format' = 'json');
                    CREATE TABLE known (n INT) WITH ('connector' = 'jdbc', 'url' = 'jdbc:postgresql://${address}/db');
                    CREATE TEMPORARY TABLE files (n INT) WITH ('connector' = 'filesystem', 'path' = '${directory}/out', 'format' = 'csv');
                    """);
            kit.table("known").add(insert(1));
            kit.table("src").add(insert(1), insert(2));

            kit.executeScript(
                    "INSERT INTO files SELECT src.n FROM src JOIN known FOR SYSTEM_TIME AS OF seen ON src.n = known.n");
            kit.endInput();

            assertThat(kit.output("files")).containsExactly(insert(1));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"DIRECT", "MINI_CLUSTER"})
    void clusterSettingsHaveNoEffect(Engine engine) {
        try (TableKit kit = createBuilder().engine(engine).build()) {
            kit.createTable("src", "n INT").add(insert(1));

            kit.executeScript(
                    """
                    SET 'execution.target' = 'remote';
                    SET 'rest.address' = '127.0.0.1';
                    SET 'rest.port' = '${port}';
                    SET 'execution.checkpointing.interval' = '10 ms';
                    SET 'execution.checkpointing.storage' = 'filesystem';
                    SET 'execution.checkpointing.dir' = '${directory}/checkpoints';
                    SET 'state.checkpoints.dir' = '${directory}/old-checkpoints';
                    SET 'state.savepoints.dir' = '${directory}/savepoints';
                    SET 'execution.savepoint.path' = '${directory}/savepoint-1';
                    SET 'execution.state-recovery.path' = '${directory}/savepoint-2';
                    SET 'state.backend' = 'rocksdb';
                    SET 'state.backend.type' = 'rocksdb';
                    SET 'high-availability.type' = 'zookeeper';
                    SET 'high-availability.zookeeper.quorum' = '${address}';
                    SET 'high-availability.storageDir' = '${directory}/ha';
                    SET 'metrics.reporter.stats.factory.class' = 'org.apache.flink.metrics.statsd.StatsDReporterFactory';
                    SET 'metrics.reporter.stats.host' = '127.0.0.1';
                    SET 'metrics.reporter.stats.port' = '${port}';
                    SET 'pipeline.jars' = 'http://${address}/job.jar';
                    SET 'pipeline.classpaths' = 'http://${address}/lib.jar';
                    SET 'table.resources.download-dir' = '${directory}/downloads';
                    CREATE TABLE sink (n BIGINT) WITH ('connector' = 'print');
                    INSERT INTO sink SELECT COUNT(*) FROM src GROUP BY n;
                    """);
            kit.endInput();

            assertThat(kit.output("sink")).containsExactly(insert(1));
        }
    }

    @Test
    void dmlSyncDoesNotEndTheJob() {
        try (TableKit kit = createBuilder().build()) {
            kit.createTable("src", "n INT");
            kit.executeScript(
                    """
                    SET 'table.dml-sync' = 'true';
                    CREATE TABLE sink (n INT) WITH ('connector' = 'print');
                    INSERT INTO sink SELECT n FROM src;
                    """);

            kit.table("src").add(insert(1));

            assertThat(kit.output("sink")).containsExactly(insert(1));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE CATALOG lake WITH ('type' = 'hive', 'hive-conf-dir' = '${directory}', 'uri' = 'thrift://${address}'); USE CATALOG lake;",
                "CREATE CATALOG db WITH ('type' = 'jdbc', 'base-url' = 'jdbc:mysql://${address}', 'default-database' = 'shop', 'password' = '${unset}'); USE db.shop;",
                "ADD JAR 'http://${address}/functions.jar';",
                "ADD JAR '${directory}/functions.jar';"
            })
    void catalogsAndJarsFetchNothing(String statement) {
        try (TableKit kit = createBuilder().build()) {
            kit.executeScript(statement + INSERT_SCRIPT);

            assertThat(kit.output("sink")).containsExactly(insert(1));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"FUNCTION", "TEMPORARY FUNCTION", "TEMPORARY SYSTEM FUNCTION"})
    void functionClassIsLoadedFromTestClasspath(String kind) {
        try (TableKit kit = createBuilder().build()) {
            kit.executeScript(
                    "CREATE %s shout AS '%s' USING JAR 'http://${address}/functions.jar'"
                            .formatted(kind, ScriptsTest.Shout.class.getName()));

            assertThat(kit.env().sqlQuery("SELECT shout('hi')"))
                    .rows()
                    .containsExactly(rowOf("hi!"));
        }
    }

    @Test
    void javaApiIsSandboxedLikeScripts() {
        try (TableKit kit = createBuilder().build()) {
            TableEnvironment env = kit.env();
            env.getConfig().set("execution.checkpointing.interval", "10 ms");
            env.getConfig().set("execution.checkpointing.dir", directory.toUri().toString());
            env.executeSql("ADD JAR 'http://%s/functions.jar'".formatted(getListenerAddress()));
            env.executeSql(
                    "CREATE CATALOG lake WITH ('type' = 'paimon', 'warehouse' = '%s')"
                            .formatted(directory.toUri()));
            env.useCatalog("lake");
            env.executeSql("CREATE TABLE sink (n INT)");

            env.executeSql("INSERT INTO sink VALUES (1)");

            assertThat(kit.output("sink")).containsExactly(insert(1));
        }
    }

    @Test
    void optionsHintCannotEnableRealConnector() {
        try (TableKit kit = createBuilder().build()) {
            kit.executeScript(
                    """
                    CREATE TABLE sink (n INT) WITH ('connector' = 'print');
                    INSERT INTO sink /*+ OPTIONS('connector' = 'filesystem', 'path' = '${directory}', 'format' = 'csv') */
                    VALUES (1);
                    """);

            assertThat(kit.output("sink")).containsExactly(insert(1));
        }
    }

    @Test
    void modelProviderIsNotCalled() {
        assumeTrue(
                Arrays.stream(TableEnvironment.class.getMethods())
                        .anyMatch(method -> method.getName().equals("createModel")),
                "Flink has models from 2.1 on");
        try (TableKit kit = createBuilder().build()) {
            kit.createTable("reviews", "review STRING").add(insert("fine"));
            kit.executeScript(
                    """
                    CREATE MODEL mood INPUT (review STRING) OUTPUT (label STRING)
                    WITH ('provider' = 'openai', 'endpoint' = 'http://${address}/v1', 'api-key' = '${key}')
                    """);

            String query =
                    "SELECT * FROM ML_PREDICT(TABLE reviews, MODEL mood, DESCRIPTOR(review))";
            assertThatThrownBy(() -> kit.observe(query)).hasStackTraceContaining("realConnectors");
            assertThatThrownBy(() ->
                            kit.executeScript(
                                    "ALTER MODEL mood SET ('provider' = 'openai'); CREATE TABLE moods AS "
                                            + query))
                    .hasMessageContainingAll("'openai'", "realConnectors");
        }
    }

    @Test
    void compilePlanWritesNoFile() {
        try (TableKit kit = createBuilder().build()) {
            kit.executeScript(INSERT_SCRIPT);

            kit.executeScript(
                    "COMPILE PLAN '${directory}/plan.json' FOR INSERT INTO sink VALUES (2); EXECUTE PLAN '${directory}/plan.json'");

            assertThat(kit.output("sink").changelog().materialize())
                    .containsExactly(insert(1), insert(2));
            assertThat(directory).isEmptyDirectory();
        }
    }

    @Test
    void realConnectorsAllowsExternalAccess(@TempDir Path outputDirectory) throws Exception {
        try (TableKit kit = createBuilder().realConnectors("filesystem").build()) {
            kit.executeScript(
                    "CREATE TABLE files (n INT) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'csv')"
                            .formatted(outputDirectory.toUri()));

            kit.env().executeSql("INSERT INTO files VALUES (1)").await();

            assertThat(outputDirectory)
                    .isDirectoryContaining(
                            file -> file.getFileName().toString().startsWith("part-"));
        }
    }

    @Test
    void errorMessagesOmitOptionValues() {
        try (TableKit kit = createBuilder().variable("pw", "hunter2").build()) {
            String options =
                    """
                    'password' = '${pw}', 'properties.sasl.jaas.config' = 'login password="${pw}";', 'url' = 'db://me:${pw}@${address}'\
                    """;
            kit.executeScript(
                    """
                    CREATE TABLE keyless (n INT) WITH ('connector' = 'upsert-kafka', 'value.format' = 'json', %1$s);
                    CREATE TABLE src (n INT) WITH ('connector' = 'kafka', 'format' = 'avro', %1$s);
                    CREATE TABLE sink (n INT) WITH ('connector' = 'jdbc', %1$s);
                    """
                            .formatted(options));

            assertThat(
                            List.of(
                                    catchThrowable(() ->
                                            kit.executeScript(
                                                    "INSERT INTO sink SELECT n FROM keyless")),
                                    catchThrowable(() ->
                                            kit.executeScript("INSERT INTO keyless VALUES (1)")),
                                    catchThrowable(() ->
                                            kit.executeScript(
                                                    "CREATE TABLE t (n INT) WITH ('password' : '${pw}')")),
                                    catchThrowable(() -> kit.observe("SELECT n FROM keyless")),
                                    catchThrowable(() -> kit.table("src").addEncoded("x")),
                                    catchThrowable(() -> kit.table("src").add(insert("x"))),
                                    catchThrowable(() -> assertThat(kit.output("sink")).isEmpty())))
                    .allSatisfy(error -> assertThat(error).hasMessageNotContaining("hunter2"));
        }
    }

    private TableKit.Builder createBuilder() {
        return TableKit.builder()
                .variable("address", getListenerAddress())
                .variable("port", String.valueOf(listener.socket().getLocalPort()))
                .variable("directory", directory.toUri().toString());
    }

    private String getListenerAddress() {
        return "127.0.0.1:" + listener.socket().getLocalPort();
    }
}

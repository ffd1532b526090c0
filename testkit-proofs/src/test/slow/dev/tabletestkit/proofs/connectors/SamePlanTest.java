package dev.tabletestkit.proofs.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.internal.connector.profile.Connectors;
import dev.tabletestkit.internal.connector.profile.ProfileConditions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.FlinkVersion;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * For each connector and use case, the kit accepts the same jobs as plain Flink with the real jar,
 * and plans the same graph.
 */
class SamePlanTest {
    private static final String HELPER_TABLES =
            """
            CREATE TABLE src (id STRING NOT NULL, n BIGINT, at_time TIMESTAMP(3), seen AS PROCTIME(), WATERMARK FOR at_time AS at_time) WITH ('connector' = 'kafka', 'topic' = 's', 'properties.bootstrap.servers' = 'broker.invalid:9092', 'scan.startup.mode' = 'earliest-offset', 'format' = 'json');
            CREATE TABLE gen (id STRING NOT NULL, n BIGINT, at_time TIMESTAMP(3)) WITH ('connector' = 'datagen', 'number-of-rows' = '9');
            CREATE TABLE ups (id STRING PRIMARY KEY NOT ENFORCED, n BIGINT, at_time TIMESTAMP(3)) WITH ('connector' = 'upsert-kafka', 'topic' = 'u', 'properties.bootstrap.servers' = 'broker.invalid:9092', 'key.format' = 'json', 'value.format' = 'json');
            CREATE TABLE cdc (id STRING PRIMARY KEY NOT ENFORCED, n BIGINT, at_time TIMESTAMP(3)) WITH ('connector' = 'postgres-cdc', 'hostname' = 'db.invalid', 'username' = 'u', 'password' = 'p', 'database-name' = 'd', 'schema-name' = 's', 'table-name' = 't', 'slot.name' = 's', 'changelog-mode' = 'upsert');
            CREATE TABLE narrow (n BIGINT) WITH ('connector' = 'print');
            CREATE TABLE wide (id STRING, n BIGINT, at_time TIMESTAMP(3)) WITH ('connector' = 'blackhole');
            """;

    @TempDir static Path tempDirectory;

    private static Map<String, PlanComparisonJob> createUseCases(
            RealConnector connector, boolean keyed) {
        String baseDdl = HELPER_TABLES + connector.createTableSql(keyed, "", "", "");
        String watermarkDdl =
                HELPER_TABLES
                        + connector.createTableSql(
                                keyed,
                                "WATERMARK FOR at_time AS at_time - INTERVAL '1' SECOND",
                                "",
                                "");
        String append = connector.createInsertSql("id", "n", "at_time", "gen");
        String update =
                connector.createInsertSql(
                        "id",
                        "c",
                        "m",
                        "(SELECT id, COUNT(*) AS c, MAX(at_time) AS m FROM gen GROUP BY id)");
        Map<String, PlanComparisonJob> useCases = new LinkedHashMap<>();
        useCases.put(
                "read",
                new PlanComparisonJob(baseDdl, "INSERT INTO wide SELECT `_id`, n, at_time FROM t"));
        useCases.put(
                "read one column",
                new PlanComparisonJob(baseDdl, "INSERT INTO narrow SELECT n FROM t"));
        useCases.put(
                "read with a comparison",
                new PlanComparisonJob(
                        baseDdl,
                        "INSERT INTO wide SELECT `_id`, n, at_time FROM t WHERE `_id` > 'a'"));
        useCases.put(
                "read with a function",
                new PlanComparisonJob(
                        baseDdl,
                        "INSERT INTO narrow SELECT n FROM t WHERE CHAR_LENGTH(`_id`) > 1"));
        useCases.put(
                "aggregate",
                new PlanComparisonJob(
                        baseDdl, "INSERT INTO narrow SELECT SUM(n) FROM t GROUP BY at_time"));
        useCases.put(
                "read twice",
                new PlanComparisonJob(
                        baseDdl,
                        "INSERT INTO narrow SELECT n FROM t",
                        "INSERT INTO wide SELECT `_id`, n, at_time FROM t WHERE n > 1"));
        useCases.put(
                "window",
                new PlanComparisonJob(
                        watermarkDdl,
                        "INSERT INTO narrow SELECT COUNT(*) FROM t GROUP BY TUMBLE(at_time, INTERVAL '1' MINUTE)"));
        useCases.put(
                "look up",
                new PlanComparisonJob(
                        baseDdl,
                        "INSERT INTO narrow SELECT t.n FROM src JOIN t FOR SYSTEM_TIME AS OF src.seen ON t.`_id` = src.id"));
        useCases.put(
                "read in batch mode",
                new PlanComparisonJob(baseDdl, "INSERT INTO narrow SELECT n FROM t")
                        .withSetting("execution.runtime-mode", "batch"));
        useCases.put(
                "read in parallel",
                new PlanComparisonJob(
                        HELPER_TABLES
                                + connector.createTableSql(
                                        keyed, "", "", "'scan.parallelism' = '3'"),
                        "INSERT INTO narrow SELECT n + 1 FROM t"));
        if (!connector.metadata().isEmpty()) {
            useCases.put(
                    "read metadata",
                    new PlanComparisonJob(
                            HELPER_TABLES
                                    + connector.createTableSql(keyed, connector.metadata(), "", ""),
                            "INSERT INTO narrow SELECT COUNT(*) FROM t GROUP BY m"));
            useCases.put(
                    "leave metadata",
                    new PlanComparisonJob(
                            HELPER_TABLES
                                    + connector.createTableSql(keyed, connector.metadata(), "", ""),
                            "INSERT INTO wide SELECT `_id`, n, at_time FROM t"));
        }
        useCases.put(
                "read unknown metadata",
                new PlanComparisonJob(
                        HELPER_TABLES
                                + connector.createTableSql(
                                        keyed, "m INT METADATA FROM 'nothing' VIRTUAL", "", ""),
                        "INSERT INTO narrow SELECT m FROM t"));
        useCases.put("append", new PlanComparisonJob(baseDdl, append));
        useCases.put(
                "append with a rowtime",
                new PlanComparisonJob(
                        baseDdl, connector.createInsertSql("id", "n", "at_time", "src")));
        useCases.put("update", new PlanComparisonJob(baseDdl, update));
        useCases.put(
                "copy upserts",
                new PlanComparisonJob(
                        baseDdl, connector.createInsertSql("id", "n", "at_time", "ups")));
        useCases.put(
                "copy deletes by key",
                new PlanComparisonJob(
                        baseDdl, connector.createInsertSql("id", "n", "at_time", "cdc")));
        // Paimon 1 plans this job and fails only at startup, which SameRowsTest covers.
        if (!connector.name().equals("paimon")
                || !FlinkVersion.current().toString().startsWith("1.")) {
            useCases.put(
                    "update under another key",
                    new PlanComparisonJob(
                            baseDdl,
                            connector.createInsertSql("CAST(n AS STRING)", "n", "at_time", "ups")));
        }
        useCases.put(
                "append in parallel",
                new PlanComparisonJob(
                        HELPER_TABLES
                                + connector.createTableSql(
                                        keyed, "", "", "'sink.parallelism' = '3'"),
                        append));
        useCases.put(
                "update in parallel",
                new PlanComparisonJob(
                        HELPER_TABLES
                                + connector.createTableSql(
                                        keyed, "", "", "'sink.parallelism' = '3'"),
                        update));
        useCases.put(
                "append to partitions",
                new PlanComparisonJob(
                        HELPER_TABLES
                                + connector.createTableSql(false, "", "PARTITIONED BY (`_id`)", ""),
                        append));
        useCases.put(
                "append to buckets",
                new PlanComparisonJob(
                        HELPER_TABLES
                                + connector.createTableSql(
                                        keyed, "", "DISTRIBUTED BY (`_id`) INTO 2 BUCKETS", ""),
                        append));
        useCases.put(
                "overwrite", new PlanComparisonJob(baseDdl, append.replace("INTO", "OVERWRITE")));
        return useCases;
    }

    static Stream<RealConnector> connectors() {
        return RealConnector.listAvailable();
    }

    @ParameterizedTest
    @MethodSource("connectors")
    void kitPlanMatchesPlainFlinkPlan(RealConnector connector) throws IOException {
        List<String> differences = new ArrayList<>();
        int acceptedCount = 0;
        int scriptCount = 0;
        for (boolean keyed : new boolean[] {false, true}) {
            for (Map.Entry<String, PlanComparisonJob> useCase :
                    createUseCases(connector, keyed).entrySet()) {
                for (String parallelism : List.of("1", "4")) {
                    PlanComparisonJob job =
                            useCase.getValue().withSetting("parallelism.default", parallelism);
                    job =
                            new PlanComparisonJob(
                                    job.tables()
                                            .replace(
                                                    "<directory>",
                                                    Files.createDirectories(
                                                                    tempDirectory.resolve(
                                                                            connector.name()
                                                                                    + keyed
                                                                                    + useCase.getKey()
                                                                                            .contains(
                                                                                                    "partitions")))
                                                            .toString()),
                                    job.inserts(),
                                    job.settings());
                    PlanComparisonJob.Outcome expected = job.planWithFlink();
                    PlanComparisonJob.Outcome actual = job.planWithKit();
                    boolean comparesGraphs =
                            !job.settings().containsKey("execution.runtime-mode")
                                    && hasVerifiedTopology(connector);
                    scriptCount++;
                    acceptedCount += expected.isAccepted() ? 1 : 0;
                    if (expected.isAccepted() != actual.isAccepted()
                            || (comparesGraphs
                                    && !expected.operators().equals(actual.operators()))) {
                        differences.add(
                                "%s%s at %s:\n  Flink: %s\n  kit:   %s"
                                        .formatted(
                                                useCase.getKey(),
                                                keyed ? ", keyed" : "",
                                                parallelism,
                                                expected,
                                                actual));
                        break;
                    }
                }
            }
        }
        System.out.printf(
                "%s: %d scripts, of which plain Flink accepts %d%n",
                connector, scriptCount, acceptedCount);
        assertThat(differences).isEmpty();
        assertThat(acceptedCount).isStrictlyBetween(0, scriptCount);
    }

    private static boolean hasVerifiedTopology(RealConnector connector) {
        return Connectors.resolveProfile(
                        new ProfileConditions(
                                Map.of("connector", connector.name()),
                                List.of(),
                                List.of(),
                                false,
                                false,
                                true))
                .hasVerifiedTopology();
    }
}

package dev.tabletestkit.proofs.connectors;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * For tables that the real factory rejects without a server, the kit reports the same reason and
 * the script location.
 */
class SameRejectionsTest {
    private static final String KAFKA =
            "'connector' = 'kafka', 'topic' = 't', 'properties.bootstrap.servers' = 'broker.invalid:9092', 'properties.group.id' = 'g'";
    private static final String JSON = KAFKA + ", 'format' = 'json'";
    private static final String UPSERT =
            "'connector' = 'upsert-kafka', 'topic' = 't', 'properties.bootstrap.servers' = 'broker.invalid:9092'";
    private static final String JDBC =
            "'connector' = 'jdbc', 'url' = 'jdbc:postgresql://db.invalid/d', 'table-name' = 't'";
    private static final String READ = "INSERT INTO sink SELECT id FROM t";
    private static final String WRITE = "INSERT INTO t (id) VALUES (1)";
    private static final String KEYED = "id INT PRIMARY KEY NOT ENFORCED";

    private static PlanComparisonJob createJob(String columns, String options, String insert) {
        return new PlanComparisonJob(
                "CREATE TABLE sink (id INT) WITH ('connector' = 'blackhole');\nCREATE TABLE t (%s) WITH (%s);"
                        .formatted(columns, options),
                insert);
    }

    static Stream<Arguments> broken() {
        return Stream.of(
                Arguments.of(
                        "scan.starup.mode",
                        createJob(
                                "id INT", JSON + ", 'scan.starup.mode' = 'earliest-offset'", READ)),
                Arguments.of(
                        "json.ignore-parse-error",
                        createJob("id INT", JSON + ", 'json.ignore-parse-error' = 'true'", READ)),
                Arguments.of(
                        "timestmap",
                        createJob("id INT, ts TIMESTAMP(3) METADATA FROM 'timestmap'", JSON, READ)),
                Arguments.of(
                        "'offset'", createJob("id INT, `offset` BIGINT METADATA", JSON, WRITE)),
                Arguments.of(
                        "sink.transactional-id-prefix",
                        createJob(
                                "id INT",
                                JSON + ", 'sink.delivery-guarantee' = 'exactly-once'",
                                WRITE)),
                Arguments.of(
                        "precision",
                        createJob("id INT, ts TIMESTAMP(6)", KAFKA + ", 'format' = 'avro'", READ)),
                Arguments.of(
                        "precision",
                        createJob("id INT, ts TIMESTAMP(6)", KAFKA + ", 'format' = 'avro'", WRITE)),
                Arguments.of(
                        "upsert_kafka",
                        createJob(
                                KEYED,
                                UPSERT.replace("upsert-", "upsert_")
                                        + ", 'key.format' = 'json', 'value.format' = 'json'",
                                READ)),
                Arguments.of("'jsn'", createJob("id INT", KAFKA + ", 'format' = 'jsn'", READ)),
                Arguments.of(
                        "scan.startup.mode",
                        createJob("id INT", JSON + ", 'scan.startup.mode' = 'earliest'", READ)),
                Arguments.of(
                        "scan.startup.timestamp-millis",
                        createJob("id INT", JSON + ", 'scan.startup.mode' = 'timestamp'", READ)),
                Arguments.of(
                        "group.id",
                        createJob(
                                "id INT", JSON.replace(", 'properties.group.id' = 'g'", ""), READ)),
                Arguments.of(
                        "properties.bootstrap.servers",
                        createJob(
                                "id INT",
                                "'connector' = 'kafka', 'topic' = 't', 'format' = 'json'",
                                READ)),
                Arguments.of(
                        "key.fields", createJob("id INT", JSON + ", 'key.format' = 'json'", WRITE)),
                Arguments.of(
                        "nme",
                        createJob(
                                "id INT",
                                JSON + ", 'key.format' = 'json', 'key.fields' = 'nme'",
                                WRITE)),
                Arguments.of(
                        "metadata",
                        createJob("id INT, ts BOOLEAN METADATA FROM 'timestamp'", JSON, READ)),
                Arguments.of(
                        "single physical column",
                        createJob("id INT, n INT", KAFKA + ", 'format' = 'raw'", READ)),
                Arguments.of(
                        "csv.field-delimiter",
                        createJob(
                                "id INT",
                                KAFKA + ", 'format' = 'csv', 'csv.field-delimiter' = ';;'",
                                READ)),
                Arguments.of(
                        "non-string as key", createJob("id INT, m MAP<INT, INT>", JSON, WRITE)),
                Arguments.of(
                        "key.format",
                        createJob(KEYED, UPSERT + ", 'value.format' = 'json'", WRITE)),
                Arguments.of(
                        "scan.startup.mode",
                        createJob(
                                KEYED,
                                UPSERT
                                        + ", 'key.format' = 'json', 'value.format' = 'json', 'scan.startup.mode' = 'earliest-offset'",
                                READ)),
                Arguments.of("password", createJob("id INT", JDBC + ", 'username' = 'u'", READ)),
                Arguments.of(
                        "doesn't support type",
                        createJob("id INT, m MAP<STRING, INT>", JDBC, WRITE)),
                Arguments.of(
                        "slot.name",
                        createJob(
                                KEYED,
                                "'connector' = 'postgres-cdc', 'hostname' = 'db.invalid', 'username' = 'u', 'password' = 'p', 'database-name' = 'd', 'schema-name' = 's', 'table-name' = 't'",
                                READ)),
                Arguments.of(
                        "server-id",
                        createJob(
                                KEYED,
                                "'connector' = 'mysql-cdc', 'hostname' = 'db.invalid', 'username' = 'u', 'password' = 'p', 'database-name' = 'd', 'table-name' = 't', 'server-id' = 'x'",
                                READ)),
                Arguments.of(
                        "path",
                        createJob("id INT", "'connector' = 'filesystem', 'format' = 'csv'", READ)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("broken")
    void flinkAndKitRejectWithSameReason(String reason, PlanComparisonJob job) {
        assertThat(job.planWithFlink().rejection()).contains(reason);
        assertThat(job.planWithKit().rejection()).contains(reason, "script:3:1: ");
    }

    @Test
    void rejectionNamesDeclarationAndRedactsSecrets() {
        PlanComparisonJob job =
                createJob(
                        "id INT",
                        JSON
                                + ", 'properties.sasl.jaas.config' = 'module required pw=hunter2;', 'scan.starup.mode' = 'x'",
                        READ);

        assertThat(job.planWithKit().rejection())
                .contains("Did you mean 'scan.startup.mode'?", "declared at script:2:1")
                .doesNotContain("hunter2");
    }

    @Test
    void onlyOptionsWithUnresolvedVariablesSkipValidation() {
        String unresolved =
                JSON
                        + ", 'scan.startup.mode' = '${mode}', 'sink.parallelism' = '${n}', 'json.ignore-parse-errors' = '${lenient}'";

        assertThat(createJob("id INT", unresolved, READ).planWithKit().rejection()).isEmpty();
        assertThat(createJob("id INT", unresolved, WRITE).planWithKit().rejection()).isEmpty();
        assertThat(
                        createJob(
                                        "id INT",
                                        "'connector' = 'jdbc', 'url' = '${url}', 'table-name' = 't'",
                                        READ)
                                .planWithKit()
                                .rejection())
                .isEmpty();
        assertThat(
                        createJob("id INT", unresolved + ", 'topci' = '${topic}'", READ)
                                .planWithKit()
                                .rejection())
                .contains("topci");
        assertThat(
                        createJob("id INT", unresolved + ", 'scan.bounded.mode' = 'nearly'", READ)
                                .planWithKit()
                                .rejection())
                .contains("scan.bounded.mode");
    }

    @Test
    void otherOptionsAreValidatedWhenFormatJarIsMissing() {
        String registry =
                KAFKA
                        + ", 'format' = 'avro-confluent', 'avro-confluent.url' = 'http://registry.invalid'";

        assertThat(createJob("id INT", registry, READ).planWithKit().rejection()).isEmpty();
        assertThat(
                        createJob("id INT", registry + ", 'topci' = 't'", READ)
                                .planWithKit()
                                .rejection())
                .contains("topci");
    }
}

package dev.tabletestkit.proofs.upgrade;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.proofs.EmbeddedKafkaBroker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The kit and Flink agree on whether an upgrade restores, for many more changes than the manual
 * lists.
 */
@org.junit.jupiter.api.Timeout(120)
class SavepointsTest {
    private static final String SUM = CommonChangesTest.SUM;
    private static final String IGNORE_UNCLAIMED =
            "SET 'execution.state-recovery.ignore-unclaimed-state' = 'true'; ";
    private static final String TTL = "SET 'table.exec.state.ttl' = '1 h'; ";
    private static final String FIRST =
            "INSERT INTO first_sink SELECT k, COUNT(*) FROM a GROUP BY k";
    private static final String SECOND =
            "INSERT INTO second_sink SELECT k, MAX(big) FROM b GROUP BY k";
    private static final List<Boolean> RESTORE_RESULTS = new ArrayList<>();

    @TempDir Path directory;

    private static String toStatementSet(String... inserts) {
        return "EXECUTE STATEMENT SET BEGIN " + String.join(";\n", inserts) + ";\nEND";
    }

    private static String toCompiledPlan(String file, String insert) {
        return "COMPILE AND EXECUTE PLAN '<plans>/" + file + "' FOR " + insert;
    }

    static Stream<JobUpgradeCase> changes() {
        String global = "SELECT COUNT(*) AS n FROM a";
        return Stream.concat(
                Stream.of(
                        JobUpgradeCase.of("a TTL comes", SUM, TTL + SUM),
                        JobUpgradeCase.of("a TTL goes", TTL + SUM, SUM),
                        JobUpgradeCase.of(
                                "a TTL changes", TTL + SUM, TTL.replace("1 h", "2 h") + SUM),
                        JobUpgradeCase.of(
                                "mini-batch, with unclaimed state ignored",
                                SUM,
                                IGNORE_UNCLAIMED + CommonChangesTest.MINI_BATCH + SUM),
                        JobUpgradeCase.of(
                                "mini-batch goes", CommonChangesTest.MINI_BATCH + SUM, SUM),
                        JobUpgradeCase.of(
                                "chaining is turned off",
                                SUM,
                                "SET 'pipeline.operator-chaining.enabled' = 'false'; " + SUM),
                        JobUpgradeCase.of(
                                "a global aggregate goes parallel",
                                global,
                                "SET 'parallelism.default' = '2'; " + global),
                        JobUpgradeCase.of(
                                "a global aggregate gets a key",
                                "SELECT COUNT(x) AS n FROM a",
                                "SET 'parallelism.default' = '2'; SELECT COUNT(x) AS n FROM a GROUP BY k"),
                        JobUpgradeCase.of(
                                "the default maximum parallelism is spelled out",
                                SUM,
                                "SET 'pipeline.max-parallelism' = '128'; " + SUM),
                        JobUpgradeCase.of(
                                "the maximum parallelism is left out",
                                "SET 'pipeline.max-parallelism' = '2'; " + SUM,
                                "SET 'parallelism.default' = '3'; " + SUM),
                        JobUpgradeCase.of(
                                "a stateless job gets an aggregate",
                                "SELECT k, x AS n FROM a",
                                SUM),
                        JobUpgradeCase.of("an aggregate goes", SUM, "SELECT k, x AS n FROM a"),
                        JobUpgradeCase.of(
                                "a stateless job changes",
                                "SELECT * FROM a",
                                "SELECT k FROM a WHERE x > 1"),
                        JobUpgradeCase.of(
                                "the sides of a join swap",
                                "SELECT a.x, b.s FROM a JOIN b ON a.k = b.k",
                                "SELECT a.x, b.s FROM b JOIN a ON a.k = b.k"),
                        JobUpgradeCase.of(
                                "a set stays",
                                toStatementSet(FIRST, SECOND),
                                toStatementSet(FIRST, SECOND)),
                        JobUpgradeCase.of(
                                "a set's inserts swap",
                                toStatementSet(FIRST, SECOND),
                                toStatementSet(SECOND, FIRST)),
                        JobUpgradeCase.of(
                                "a set gains an insert", FIRST, toStatementSet(FIRST, SECOND)),
                        JobUpgradeCase.of(
                                "a set loses an insert", toStatementSet(FIRST, SECOND), FIRST),
                        JobUpgradeCase.of(
                                "a set gains a branch",
                                FIRST,
                                toStatementSet(FIRST, SECOND.replace("FROM b", "FROM a"))),
                        JobUpgradeCase.of(
                                "a plan stays though its SQL changes",
                                toCompiledPlan("job.json", FIRST),
                                toCompiledPlan(
                                        "job.json",
                                        FIRST.replace("COUNT(*)", "COUNT(*) + MAX(x)"))),
                        JobUpgradeCase.of(
                                "a plan is compiled anew",
                                toCompiledPlan("1.json", FIRST),
                                toCompiledPlan("2.json", FIRST)),
                        JobUpgradeCase.of(
                                "a plan with chaining turned off",
                                toCompiledPlan("1.json", FIRST),
                                "SET 'pipeline.operator-chaining.enabled' = 'false'; EXECUTE PLAN '<plans>/1.json'"),
                        JobUpgradeCase.of(
                                "a plan gains a Calc at its end",
                                toCompiledPlan("1.json", FIRST),
                                toCompiledPlan(
                                        "2.json", FIRST.replace("COUNT(*)", "COUNT(*) + 1"))),
                        JobUpgradeCase.of(
                                "a plan gains an aggregate function",
                                toCompiledPlan("1.json", FIRST),
                                toCompiledPlan(
                                        "2.json", FIRST.replace("COUNT(*)", "COUNT(*) + MAX(x)"))),
                        JobUpgradeCase.of(
                                "SQL becomes a plan", FIRST, toCompiledPlan("1.json", FIRST)),
                        JobUpgradeCase.of(
                                "a plan becomes SQL", toCompiledPlan("1.json", FIRST), FIRST)),
                IntStream.range(0, 56).mapToObj(UpgradeCaseGenerator::generate));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void restoreMatchesFlinkWithBuiltInConnectors(JobUpgradeCase change) throws Exception {
        RESTORE_RESULTS.add(
                change.assertSameRestoreResult(
                        JobUpgradeCase.ConnectorOptions.BUILT_IN, directory));
    }

    static Stream<JobUpgradeCase> onKafka() {
        return Stream.concat(
                changes()
                        .filter(change ->
                                change.name().matches(".*(stateless|set |plan gains|chaining).*")),
                CommonChangesTest.changes().stream().skip(3));
    }

    @ParameterizedTest
    @MethodSource("onKafka")
    void restoreMatchesFlinkWithKafka(JobUpgradeCase change) throws Exception {
        String prefix = directory.getFileName() + "-";
        EmbeddedKafkaBroker.createTopics(
                Stream.of("a", "b", "result", "first_sink", "second_sink")
                        .map(prefix::concat)
                        .toList());
        String options =
                "'connector' = 'kafka', 'topic' = '"
                        + prefix
                        + "%s', 'properties.bootstrap.servers' = '"
                        + EmbeddedKafkaBroker.getBootstrapServers()
                        + "', ";

        RESTORE_RESULTS.add(
                change.assertSameRestoreResult(
                        new JobUpgradeCase.ConnectorOptions(
                                (options
                                                + "'scan.startup.mode' = 'earliest-offset', 'format' = 'json'")
                                        ::formatted,
                                (options + "'format' = 'debezium-json'")::formatted),
                        directory));
    }

    @AfterAll
    static void assertBothOutcomesOccurred() {
        System.out.printf(
                "%d pairs, of which %d restore%n",
                RESTORE_RESULTS.size(), Collections.frequency(RESTORE_RESULTS, true));
        assertThat(RESTORE_RESULTS).contains(true, false);
    }
}

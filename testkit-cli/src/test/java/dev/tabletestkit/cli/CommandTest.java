package dev.tabletestkit.cli;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandTest {
    private static final String JOB =
            """
            CREATE TABLE orders (customer STRING, amount INT, ts TIMESTAMP(3), seen AS PROCTIME(), WATERMARK FOR ts AS ts)
            WITH ('connector' = 'kafka', 'topic' = 'orders', 'format' = 'json');
            CREATE TABLE totals (customer STRING, total BIGINT, PRIMARY KEY (customer) NOT ENFORCED) WITH ('connector' = 'print');
            INSERT INTO totals %s;
            """;
    private static final String SUM = "SELECT customer, SUM(amount) FROM orders GROUP BY customer";
    static final String TESTS =
            """
            tables: {t: v INT}
            queries: {q: SELECT v + 1 AS w FROM t}
            given: {t: [{v: 1}]}
            tests:
              - {name: right, expect: {q: [{w: 2}]}}
              - {name: 'wrong @|red 100%s|@', expect: {q: [{w: 3}]}}
            """;

    @TempDir Path directory;
    private final StringWriter output = new StringWriter();

    @Test
    void testPrintsResultsFailuresAndSummary() throws IOException {
        assertThat(
                        runCommand(
                                "test",
                                writeFile("a.test.yaml", TESTS),
                                directory,
                                "--junit-xml",
                                directory.resolve("out/report.xml")))
                .isEqualTo(1);

        assertThat(output.toString())
                .containsSubsequence(
                        "PASS",
                        "right",
                        "FAIL",
                        "wrong @|red 100%s|@",
                        "a.test.yaml:6: ",
                        "expected 3, was 2",
                        "1 passed, 1 failed")
                .doesNotContain("\u001b");
        assertThat(directory.resolve("out/report.xml"))
                .content()
                .contains("tests=\"2\"", "failures=\"1\"", "name=\"right\"", "expected 3, was 2");
    }

    @Test
    void filterSelectsTestsAndRejectsNoMatch() throws IOException {
        writeFile("a.test.yaml", TESTS);

        assertThat(runCommand("test", directory, "--filter", "RIGHT")).isZero();
        assertThat(runCommand("test", directory, "--filter", "left")).isEqualTo(2);
    }

    @Test
    void invalidInputExitsWithCode2() throws IOException {
        assertThat(
                        List.of(
                                runCommand(),
                                runCommand("test", "--colour"),
                                runCommand("test", directory),
                                runCommand("test", directory.resolve("absent")),
                                runCommand("check", directory.resolve("absent.sql"))))
                .containsOnly(2);
        writeFile("a.test.yaml", TESTS);
        assertThat(runCommand("test", directory, "--classpath", directory.resolve("absent.jar")))
                .isEqualTo(2);
        assertThat(runCommand("test", directory, "--classpath", writeFile("broken.jar", "text")))
                .isEqualTo(2);
        writeFile("b.test.yaml", "test: []");

        assertThat(runCommand("test", directory, "--filter", "right")).isEqualTo(2);
        assertThat(output.toString())
                .contains(
                        "b.test.yaml:1: unknown key 'test'. Did you mean 'tests'?",
                        "1 passed, 0 failed, 1 bad file");
    }

    @Test
    void updateWritesAnExpectationFileUnlessOnCi() throws IOException {
        writeFile("a.test.yaml", TESTS.replace("[{w: 3}]", "w.txt"));
        assertThat(runCommand("test", directory)).isEqualTo(1);

        int exitCode = runCommand("test", directory, "--update");

        boolean rejected = output.toString().contains("CI is set: an update would accept");
        assertThat(List.of(exitCode, runCommand("test", directory))).containsOnly(rejected ? 1 : 0);
        assertThat(rejected && System.getenv("CI") == null).isFalse();
    }

    @Test
    void checkListsTablesAndNonExpiringState() throws IOException {
        assertThat(runCommand("check", writeFile("job.sql", JOB.formatted(SUM)))).isZero();

        assertThat(output.toString().replaceAll(" +", " "))
                .contains(
                        "| source | orders | kafka | append (+I) | not validated |",
                        "| sink | totals | print | retract (+I -U +U) by customer | valid |",
                        "State that never expires:",
                        "GroupAggregate(groupBy=[customer])");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            textBlock =
                    """
                    none # SELECT customer, amount FROM orders
                    none # SELECT /*+ STATE_TTL('orders' = '1d') */ customer, SUM(amount) FROM orders GROUP BY customer
                    none # SELECT customer, COUNT(*) FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY customer, window_start, window_end
                    none # SELECT a.customer, b.amount FROM orders a, orders b WHERE a.customer = b.customer AND a.ts BETWEEN b.ts AND b.ts + INTERVAL '1' HOUR
                    Join # SELECT a.customer, b.amount FROM orders a, orders b WHERE a.customer = b.customer
                    none # SELECT customer, SUM(amount) OVER (PARTITION BY customer ORDER BY ts RANGE INTERVAL '1' HOUR PRECEDING) FROM orders
                    OverAggregate # SELECT customer, SUM(amount) OVER (PARTITION BY customer ORDER BY ts ROWS 2 PRECEDING) FROM orders
                    none # SELECT * FROM orders MATCH_RECOGNIZE (PARTITION BY customer ORDER BY ts MEASURES b.amount AS n PATTERN (a b) WITHIN INTERVAL '1' HOUR DEFINE b AS amount > 1)
                    Match # SELECT * FROM orders MATCH_RECOGNIZE (PARTITION BY customer ORDER BY ts MEASURES b.amount AS n PATTERN (a b) DEFINE b AS amount > 1)
                    """)
    void checkDetectsNonExpiringState(String expectedOperator, String query) throws IOException {
        assertThat(
                        runCommand(
                                "check",
                                writeFile(
                                        "job.sql",
                                        JOB.replace(", PRIMARY KEY (customer) NOT ENFORCED", "")
                                                .formatted(query))))
                .as("%s", output)
                .isZero();

        assertThat(output.toString()).containsPattern("never expires:\\s+" + expectedOperator);
    }

    @Test
    void checkFailsOnInvalidConnectorOption() throws IOException {
        assertThat(
                        runCommand(
                                "check",
                                writeFile(
                                        "job.sql",
                                        JOB.formatted(SUM)
                                                .replace("'print'", "'print', 'colour' = 'red'"))))
                .isEqualTo(1);

        assertThat(output.toString()).contains("job.sql:3", "colour");
    }

    @Test
    void checkReportsWhetherUpgradeRestores() throws IOException {
        Path old = writeFile("old.sql", JOB.formatted(SUM));

        assertThat(
                        runCommand(
                                "check",
                                writeFile("same.sql", JOB.formatted(SUM)),
                                "--upgrade-from",
                                old))
                .isZero();
        assertThat(output.toString()).contains("the savepoint restores");
        assertThat(
                        runCommand(
                                "check",
                                writeFile(
                                        "new.sql",
                                        JOB.formatted(SUM.replace("SUM(amount)", "COUNT(*)"))),
                                "--upgrade-from",
                                old))
                .isEqualTo(1);
        assertThat(output.toString()).contains("old.sql: fails", "GroupAggregate");
    }

    @Test
    void initWritesFailingTemplateAndNeverOverwrites() throws IOException {
        Path script =
                writeFile(
                        "my job.sql",
                        JOB.formatted(SUM).replace("SUM(amount)", "SUM(amount * ${rate})"));
        Path test = directory.resolve("my job.test.yaml");

        assertThat(runCommand("init", script, "--var", "rate=2")).isZero();
        assertThat(runCommand("test", test)).isEqualTo(1);

        String filled =
                Files.readString(test)
                        .replace("| ts |\n", "| ts |\n        | ann | 5 | 2026-03-01 10:00:00 |\n")
                        .replaceFirst("TODO", "ann")
                        .replaceFirst("TODO", "10");
        Files.writeString(test, filled);
        assertThat(runCommand("test", test)).as("%s", output).isZero();
        assertThat(runCommand("init", script, "--var", "rate=2")).isEqualTo(2);
        assertThat(test).hasContent(filled);
    }

    @Test
    void initUsesViewsOfScriptWithoutJob() throws IOException {
        assertThat(
                        runCommand(
                                "init",
                                writeFile(
                                        "v.sql",
                                        "CREATE TABLE `a: b` (`x|y` STRING); CREATE VIEW v AS SELECT * FROM `a: b`")))
                .isZero();

        assertThat(runCommand("test", directory)).isEqualTo(1);
        assertThat(output.toString()).contains("missing", "TODO");
    }

    private Path writeFile(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private int runCommand(Object... arguments) {
        PrintWriter out = new PrintWriter(output, true);
        return Main.createCommandLine()
                .setOut(out)
                .setErr(out)
                .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    }
}

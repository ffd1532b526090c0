package dev.tabletestkit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.TableKit;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ReportTest extends CommandFixture {
    private static final String PASSING_TEST =
            "  - {name: passes, queries: {q: SELECT 1 AS v}, expect: {q: [{v: 1}]}}\n";

    public static final class ExhaustHeap implements Consumer<TableKit> {
        @Override
        public void accept(TableKit kit) {
            throw new OutOfMemoryError("Java heap space");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sql: \"CREATE TABLE t (v INT) WITH ('connector' = 'datagen', 'password' = 'hunter2', 'url' = 'jdbc:x:hunter2x')\"",
                "sql: \"CREATE TABLE t (v INT) WITH ('connector' = 'datagen', 'url' = 'jdbc:x:hunter2')\", real-connectors: datagen",
                "sql: \"CREATE TABLE t (v INT) WITH ('password' = 'hunter2' 'x' 'y')\"",
                "sql: \"CREATE TABLE t (v INT) WITH ('password' 'hunter2')\"",
                "sql: \"CREATE TABLE t (v INT) WITH ('password' = 'hunter2)\"",
                "sql: \"SET 'db.password' = 'hunter2' x\"",
                "sql: \"CREATE CATALOG c WITH ('type' = 'absent', 'password' = '${p}')\", variables: {p: hunter2}",
                "sql: \"CREATE TABLE t (secret INT) WITH ('connector' = 'datagen', 'fields.secret.min' = 'hunter2')\"",
                "config: {db.password: hunter2, parallelism.default: hunter2}",
                "config: {db.password: [hunter2]}",
                "config: {db.password: hunter2: ]}"
            })
    void reportsShowNoSecretAndNoSystemProperty(String settings) throws Exception {
        writeFile(
                "a.test.yaml",
                "tests:\n  - {name: \"<a & \\x01>\", " + settings + ", expect: {t: [{v: 1}]}}");
        Path report = directory.resolve("report.xml");

        assertThat(runCommand("test", directory, "--junit-xml", report)).isNotZero();

        assertThat(output + Files.readString(report)).doesNotContain("hunter2", "java.home");
        assertThat(
                        DocumentBuilderFactory.newInstance()
                                .newDocumentBuilder()
                                .parse(report.toFile())
                                .getElementsByTagName("testcase")
                                .getLength())
                .isEqualTo(1);
        assertThat(directory.toFile().list()).containsOnly("a.test.yaml", "report.xml");
    }

    @Test
    void checkShowsNoSecret() throws IOException {
        Path script =
                writeFile(
                        "job.sql",
                        """
                        CREATE TABLE t (secret INT) WITH ('connector' = 'datagen', 'fields.secret.min' = '${p}');
                        CREATE TABLE s (v INT) WITH ('connector' = 'blackhole');
                        INSERT INTO s SELECT * FROM t;
                        """);

        assertThat(runCommand("check", script, "--var", "p=hunter2")).isEqualTo(1);
        assertThat(output).contains("fields.secret.min").doesNotContain("hunter2");
    }

    @Test
    void everyPathMustHoldATest() throws IOException {
        Path tests = writeFile("a.test.yaml", "tests:\n" + PASSING_TEST);
        Path empty = Files.createDirectory(directory.resolve("empty"));

        assertThat(runCommand("test", tests, empty)).isEqualTo(2);
        assertThat(output).contains("No test found", empty.toString());
    }

    @Test
    void anOutOfMemoryErrorFailsOnlyItsTest() throws IOException {
        writeFile(
                "a.test.yaml",
                "tests:\n  - {name: fails, setup: "
                        + ExhaustHeap.class.getName()
                        + ", expect: {q: []}}\n"
                        + PASSING_TEST);

        assertThat(runCommand("test", directory)).isEqualTo(1);
        assertThat(output).contains("-Xmx", "1 passed, 1 failed");
    }

    @Test
    void watchReportsTheWholeSuiteAndRerunsOnAChangedResource() throws IOException {
        writeFile("a.test.yaml", "tests:\n" + PASSING_TEST.replace("v: 1", "v: 2"));
        writeFile("b.test.yaml", "tests:\n" + PASSING_TEST);
        Path resources = writeFile("resources/rates.properties", "rate=1").getParent();
        Path report = resources.resolve("report.xml");
        StringWriter printed = new StringWriter();
        try (TestWatcher watch =
                new TestWatcher(
                        new TestSelection(List.of(directory), ""),
                        CommandLine.populateCommand(
                                new ClasspathOption(), "-cp", resources.toString()),
                        new CliTestRunner(
                                new PrintWriter(printed, true),
                                CommandLine.Help.Ansi.OFF,
                                report))) {
            watch.runChangedTests();
            printed.getBuffer().setLength(0);

            writeFile("b.test.yaml", "tests:\n\n" + PASSING_TEST);
            watch.runChangedTests();
            assertThat(printed.toString()).contains("1 passed, 1 failed").doesNotContain("FAIL");
            assertThat(report).content().contains("tests=\"2\"", "failures=\"1\"");

            writeFile("resources/rates.properties", "rate=10");
            watch.runChangedTests();
            assertThat(printed.toString()).containsOnlyOnce("FAIL");
        }
    }
}

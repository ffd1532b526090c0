package dev.tabletestkit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Help.Ansi;

@DisabledIfEnvironmentVariable(named = "CI", matches = ".+")
class UpdateTest extends CommandFixture {
    private static final String HEADER =
            "tables: {t: v INT}\nqueries: {q: SELECT v + 1 AS v FROM t}\ntests:\n";

    private static String formatTest(String name, String given, String expected) {
        return "  - {name: %s, given: {t: %s}, expect: {q: %s}}\n".formatted(name, given, expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            textBlock =
                    """
                    job.sql # SELECT a~|| b FROM t
                    notes.txt # Remember the release notes.
                    notes.txt # Use a | b here.
                    notes.md # Notes~Read this first.~| key | meaning |~| a | b |
                    notes.md # Notes~| key | meaning |~| a | b |~Read this last.
                    """)
    void rejectsAFileThatIsNoExpectation(String name, String lines) throws IOException {
        Path file = writeFile(name, lines.replace('~', '\n'));
        writeFile("a.test.yaml", HEADER + formatTest("a", "[{v: 1}]", name));

        assertThat(runCommand("test", directory)).isEqualTo(1);
        assertThat(output).contains("is not an expectation file").doesNotContain("run with");
        assertThat(runCommand("test", directory, "--update")).isEqualTo(1);
        assertThat(file).hasContent(lines.replace('~', '\n'));
    }

    @Test
    void rejectsTheInputOfALaterTestThatTheFilterExcludes() throws IOException {
        Path rows = writeFile("rows.txt", "| v |\n| 1 |");
        writeFile("a.test.yaml", HEADER + formatTest("selected", "[{v: 1}]", "rows.txt"));
        writeFile("z.test.yaml", HEADER + formatTest("other", "rows.txt", "[{v: 2}]"));

        assertThat(runCommand("test", directory, "--filter", "selected", "--update")).isEqualTo(1);
        assertThat(output).contains("as input, so it cannot be updated");
        assertThat(rows).hasContent("| v |\n| 1 |");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "| old |\n| 1 |",
                "old | x\n1 | 2",
                "| v |\n| text |",
                "Empty set",
                "Title\nSubtitle\n| v |\n| 7 |"
            })
    void rewritesAndNamesAStaleExpectation(String text) throws IOException {
        Path file = writeFile("q.txt", text);
        writeFile("a.test.yaml", HEADER + formatTest("a", "[{v: 1}]", "q.txt"));

        assertThat(runCommand("test", directory, "--update")).as(output).isZero();
        assertThat(output).contains("Updated " + file);
        assertThat(file).content().isEqualToIgnoringWhitespace("| v | | 2 |");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "| v |\n| 2 |"})
    void differentResultsForOneFileConflict(String text) throws IOException {
        Path file = writeFile("q.txt", text);
        writeFile(
                "a.test.yaml",
                HEADER
                        + formatTest("a", "[{v: 1}]", "q.txt")
                        + formatTest("same", "[{v: 1}]", "q.txt")
                        + formatTest("different", "[{v: 5}]", "q.txt"));

        assertThat(runCommand("test", directory, "--update")).isEqualTo(1);
        assertThat(output).contains("Conflict", "2 passed, 1 failed");
        assertThat(file).content().isEqualToIgnoringWhitespace("| v | | 2 |");
    }

    @Test
    void aRerunUnderWatchIsNoConflict() throws IOException {
        StringWriter printed = new StringWriter();
        System.setProperty("tabletestkit.update", "true");
        try (TestWatcher watch =
                new TestWatcher(
                        new TestSelection(List.of(directory), ""),
                        new ClasspathOption(),
                        new CliTestRunner(new PrintWriter(printed, true), Ansi.OFF, null))) {
            for (String rows : List.of("[{v: 1}]", "[{v: 10}]")) {
                writeFile("a.test.yaml", HEADER + formatTest("a", rows, "q.txt"));
                watch.runChangedTests();
            }
        } finally {
            System.clearProperty("tabletestkit.update");
        }

        assertThat(printed.toString()).doesNotContain("FAIL");
        assertThat(directory.resolve("q.txt"))
                .content()
                .isEqualToIgnoringWhitespace("| v | | 11 |");
    }
}

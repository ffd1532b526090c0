package dev.tabletestkit.cli;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class TestWatcherTest {
    private static final String TESTS =
            """
            tables: {t: v INT}
            given: {t: [{v: 1}]}
            tests:
              - {name: first, scripts: a.sql, expect: {q: [{w: 2}]}}
              - {name: second, scripts: b.sql, expect: {q: [{w: 2}]}}
            """;

    @TempDir Path directory;
    @TempDir Path buildDirectory;
    private final StringWriter output = new StringWriter();

    @BeforeEach
    void writeFiles() throws IOException {
        saveFile("a.test.yaml", TESTS);
        saveFile("a.sql", createViewSql("v + 1"));
        saveFile("b.sql", createViewSql("v * 2"));
    }

    @Test
    void runsOnlyTheTestsWhoseFilesChanged() throws IOException {
        try (TestWatcher watcher = createWatcher()) {
            assertThat(pollOnce(watcher)).contains("2 passed, 0 failed");
            assertThat(pollOnce(watcher)).isEmpty();

            saveFile("b.sql", createViewSql("v * 3"));
            assertThat(pollOnce(watcher))
                    .contains("second", "1 passed, 1 failed")
                    .doesNotContain("first");

            saveFile("new.test.yaml", TESTS);
            assertThat(pollOnce(watcher))
                    .contains("new.test.yaml", "2 passed, 2 failed")
                    .containsOnlyOnce("a.test.yaml: second")
                    .doesNotContainPattern("(PASS|FAIL) .*a\\.test\\.yaml");
        }
    }

    @Test
    void continuesAfterInvalidOrMissingFile() throws IOException {
        try (TestWatcher watcher = createWatcher()) {
            saveFile("a.test.yaml", "tests: [");
            assertThat(pollOnce(watcher)).contains("not valid YAML");
            saveFile("a.test.yaml", TESTS);
            assertThat(pollOnce(watcher)).contains("2 passed");

            Files.delete(directory.resolve("b.sql"));
            assertThat(pollOnce(watcher)).contains("there is no file");
            assertThat(pollOnce(watcher)).isEmpty();
            saveFile("b.sql", createViewSql("v * 2"));
            assertThat(pollOnce(watcher)).contains("2 passed");
        }
    }

    @Test
    void changedJarReloadsClassesOnBothEngines() throws IOException {
        String script = "CREATE TEMPORARY FUNCTION f AS 'Plus';" + createViewSql("f(v)");
        saveFile("a.sql", script);
        saveFile("b.sql", script);
        saveFile(
                "a.test.yaml",
                TESTS.replace("name: second,", "name: second, engine: mini-cluster,"));
        Path jar = buildFunctionJar(1);
        try (TestWatcher watcher = createWatcher("--classpath", jar.toString())) {
            assertThat(pollOnce(watcher)).contains("2 passed");

            Files.writeString(jar, "half written");
            assertThat(pollOnce(watcher)).contains("Cannot read").doesNotContain("PASS");

            buildFunctionJar(5);
            assertThat(pollOnce(watcher)).contains("expected 2, was 6", "0 passed, 2 failed");
        }
    }

    private Path buildFunctionJar(int amount) throws IOException {
        Path source =
                Files.writeString(
                        buildDirectory.resolve("Plus.java"),
                        "public class Plus extends org.apache.flink.table.functions.ScalarFunction { public Integer eval(Integer v) { return v + %d; } }"
                                .formatted(amount));
        Path jar = buildDirectory.resolve("functions.jar");
        assertThat(
                        runTool(
                                "javac",
                                "-proc:none",
                                "--release=17",
                                "-cp",
                                System.getProperty("java.class.path"),
                                source.toString()))
                .isZero();
        assertThat(
                        runTool(
                                "jar",
                                "cf",
                                jar.toString(),
                                "-C",
                                buildDirectory.toString(),
                                "Plus.class"))
                .isZero();
        return jar;
    }

    private static int runTool(String name, String... arguments) {
        return ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments);
    }

    private static String createViewSql(String expression) {
        return "CREATE TEMPORARY VIEW q AS SELECT " + expression + " AS w FROM t";
    }

    /** Saves by rename, as many editors do, with a fixed mtime, so only the file key changes. */
    private void saveFile(String name, String text) throws IOException {
        Path tempFile = Files.writeString(directory.resolve(name + "~"), text);
        Files.setLastModifiedTime(tempFile, FileTime.fromMillis(0));
        Files.move(tempFile, directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    private TestWatcher createWatcher(String... options) {
        return new TestWatcher(
                new TestSelection(List.of(directory), ""),
                CommandLine.populateCommand(new ClasspathOption(), options),
                new CliTestRunner(new PrintWriter(output, true), CommandLine.Help.Ansi.OFF, null));
    }

    private String pollOnce(TestWatcher watcher) {
        output.getBuffer().setLength(0);
        watcher.runChangedTests();
        return output.toString();
    }
}

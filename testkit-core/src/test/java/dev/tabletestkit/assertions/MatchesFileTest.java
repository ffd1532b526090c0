package dev.tabletestkit.assertions;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.assertions.TestChangelogs.assertFails;
import static dev.tabletestkit.assertions.TestChangelogs.changelog;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opentest4j.AssertionFailedError;

class MatchesFileTest {

    @TempDir Path directory;

    private final RecordedChangelog counts =
            changelog("name STRING, n INT", insert("李雷", 1), insert("bob", 2));

    private void updateFile(Path file) {
        assertThat(counts).createRowChecks().checkMatchesFile(ExpectedFile.of(file, true, null));
    }

    @Test
    void changesMatchInOrderAndRowsInAnyOrder() throws IOException {
        Path file =
                Files.writeString(
                        directory.resolve("counts.txt"),
                        "\uFEFF| name | n |\r\n| bob | 2 |\r\n| 李雷 | 1 |\r\n");

        assertFails(() -> assertThat(counts).matchesFile(file))
                .isInstanceOf(AssertionFailedError.class)
                .hasMessageContainingAll(
                        "wrong order", file.toString(), "-Dtabletestkit.update=true");
        assertFails(() -> assertThat(changelog("name STRING, n INT")).rows().matchesFile(file))
                .hasMessageContaining("2 missing rows");
        assertThat(counts).rows().matchesFile(file).matchesFile(file.toString());
    }

    @Test
    void missingFileFailsAndIsNotWritten() {
        assertFails(() -> assertThat(counts).matchesFile(directory.resolve("counts.txt")))
                .hasMessageContainingAll("There is no file", "-Dtabletestkit.update=true");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void emptyOrMalformedFileIsNamedInFailure() throws IOException {
        Path empty = Files.writeString(directory.resolve("empty.txt"), "");
        Path latin =
                Files.write(directory.resolve("latin.txt"), new byte[] {'|', (byte) 0xE9, '|'});

        assertFails(() -> assertThat(changelog("n INT")).matchesFile(empty))
                .hasMessageContaining("empty.txt");
        assertFails(() -> assertThat(counts).matchesFile(latin))
                .hasMessageContaining("latin.txt is not UTF-8");
    }

    @Test
    void updateCreatesAndOverwritesFile() throws IOException {
        Path file = directory.resolve("expected/counts.txt");

        updateFile(file);
        assertThat(counts).matchesFile(file);
        Files.writeString(file, "| name |\n| old |");
        updateFile(file);

        assertThat(counts).matchesFile(file);
        assertThat(file.getParent().toFile().list()).containsExactly("counts.txt");
    }

    @Test
    void updateLeavesMatchingFileUnchanged() throws IOException {
        String text = "Two users\n|name|n|\n|李雷|1|\n|bob|2|";
        Path file = Files.writeString(directory.resolve("counts.txt"), text);

        updateFile(file);

        assertThat(Files.readString(file)).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource({"pom.xml, target, test-classes", "build.gradle.kts, build, resources/test"})
    void updateWritesToSourceTree(String buildFile, String output, String resourceDir)
            throws IOException {
        Files.createFile(directory.resolve(buildFile));

        updateFile(directory.resolve(output).resolve(resourceDir).resolve("expected/counts.txt"));

        assertThat(counts).matchesFile(directory.resolve("src/test/resources/expected/counts.txt"));
        assertFails(() -> updateFile(directory.resolve(output).resolve("counts.txt")))
                .hasMessageContainingAll("Cannot update", "which the next clean build deletes");
        assertThat(directory.resolve(output)).doesNotExist();
    }

    @Test
    @DisabledIfEnvironmentVariable(named = "CI", matches = ".+")
    void systemPropertyEnablesUpdate() {
        Path file = directory.resolve("counts.txt");
        System.setProperty(ExpectedFile.UPDATE_PROPERTY, "true");
        try {
            assertThat(counts).rows().matchesFile(file);
        } finally {
            System.clearProperty(ExpectedFile.UPDATE_PROPERTY);
        }

        assertThat(counts).rows().matchesFile(file);
    }

    @ParameterizedTest
    @CsvSource({"out/test/resources", "bin/test"})
    void updateOfIdeOutputWritesToSourceTree(String resourceDir) throws IOException {
        Files.createFile(directory.resolve("build.gradle"));

        updateFile(directory.resolve(resourceDir).resolve("counts.txt"));

        assertThat(counts).matchesFile(directory.resolve("src/test/resources/counts.txt"));
    }

    @Test
    void buildCopyWithUnknownSourceIsNotUpdated() throws IOException {
        Files.createFile(directory.resolve("pom.xml"));
        Path copy =
                Files.writeString(
                        Files.createDirectories(directory.resolve("target/test-classes"))
                                .resolve("counts.txt"),
                        "| name |");
        assertFails(() -> updateFile(copy))
                .hasMessageContainingAll("Cannot update", "which the next clean build deletes");

        Path output = Files.createDirectory(directory.resolve("classes"));
        ClassLoader original = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {output.toUri().toURL()}, original)) {
            Thread.currentThread().setContextClassLoader(loader);
            assertFails(() -> updateFile(output.resolve("counts.txt")))
                    .hasMessageContainingAll("Cannot update", "which the next clean build deletes");
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            textBlock =
                    """
                    counts.csv # name,n~李雷,1~bob,2
                    counts.txt # name\tn~李雷\t1~bob\t2
                    counts.jsonl # {"name": "李雷", "n": 1}~{"name": "bob", "n": 2}
                    """)
    void dataFileMatchesButIsNeverUpdated(String name, String lines) throws IOException {
        Path file = Files.writeString(directory.resolve(name), lines.replace('~', '\n'));
        assertThat(counts).matchesFile(file);

        String mismatching = lines.replace('~', '\n').replace('2', '3');
        Files.writeString(file, mismatching);

        assertFails(() -> updateFile(file))
                .hasMessageContainingAll("expected 3, was 2", "was not modified");
        assertThat(Files.readString(file)).isEqualTo(mismatching);
    }

    /** Release 0.1.0 generated these expectation files from these fixtures. */
    @ParameterizedTest
    @CsvSource({"t", "counts", "nothing"})
    void firstReleaseFilesStillMatch(String name) {
        Path releaseDir = Path.of("src/test/resources/release-0.1.0");
        try (TableKit kit = TableKit.create()) {
            kit.executeScript(releaseDir.resolve("job.sql"));
            Stream.of("rows.json", "rows.csv", "rows.txt")
                    .map(releaseDir::resolve)
                    .forEach(kit.table("t")::load);

            assertThat(kit.from(name))
                    .changelog()
                    .matchesFile(releaseDir.resolve(name + ".changes.txt"));
            assertThat(kit.from(name)).rows().matchesFile(releaseDir.resolve(name + ".rows.csv"));
        }
    }

    @ParameterizedTest
    @CsvSource({"false", "0", "''"})
    void falseCiVariableAllowsUpdate(String value) {
        assertThat(ExpectedFile.of(directory.resolve("counts.txt"), true, value).update()).isTrue();
    }

    @Test
    void updateIsRejectedInCi() {
        Path file = directory.resolve("counts.txt");

        assertFailure(FailureKind.UPDATE_REJECTED, () -> ExpectedFile.of(file, true, "true"))
                .isInstanceOf(AssertionError.class);
    }

    @Test
    void mismatchInCiAdvisesLocalUpdate() {
        ExpectedFile file = ExpectedFile.of(directory.resolve("counts.txt"), false, "true");

        assertFailure(
                        FailureKind.MISSING_EXPECTATION_FILE,
                        () -> assertThat(counts).createRowChecks().checkMatchesFile(file))
                .hasMessageContaining("locally");
    }
}

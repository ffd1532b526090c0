package dev.tabletestkit.assertions;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.assertions.TestChangelogs.assertFails;
import static dev.tabletestkit.assertions.TestChangelogs.changelog;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.internal.data.file.Utf8Files;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpdateSafetyTest {
    private static final String FIXTURE = "| n |\n| 7 |";

    @TempDir Path directory;

    private static void updateFile(Path file, int value) {
        assertThat(changelog("n INT", insert(value)))
                .createRowChecks()
                .checkMatchesFile(ExpectedFile.of(file, true, null));
    }

    private Path writeFixture(String name) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        return Files.writeString(directory.resolve(name), FIXTURE);
    }

    @Test
    void rejectsTheSourceOfAResourceThatATestHasRead() throws IOException {
        Files.createFile(directory.resolve("pom.xml"));
        Path source = writeFixture("src/test/resources/a + b.txt");
        URL classes = writeFixture("target/test-classes/a + b.txt").getParent().toUri().toURL();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes})) {
            assertThat(Utf8Files.readResource("a + b.txt", loader)).isEqualTo(FIXTURE);
        }

        assertFails(() -> updateFile(source, 1)).hasMessageContaining("as input");
        assertThat(source).hasContent(FIXTURE);
    }

    @Test
    void revertsAnUpdateOfAFileThatALaterTestReads() throws IOException {
        Path file = writeFixture("rows.txt");
        updateFile(file, 1);

        assertFails(() -> Utf8Files.read(file)).hasMessageContaining("was reverted");
        assertThat(file).hasContent(FIXTURE);
    }

    @Test
    void differentResultsForOneFileConflict() {
        Path file = directory.resolve("rows.txt");
        updateFile(file, 1);

        assertFails(() -> updateFile(file, 2)).hasMessageContaining("Conflict");
        assertThat(changelog("n INT", insert(1))).matchesFile(file);
    }
}

package dev.tabletestkit.internal.data.file;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Utf8FilesTest {

    @TempDir Path directory;

    @ParameterizedTest
    @CsvSource({"ISO-8859-1, é, 2", "UTF-16, é, 1", "UTF-16LE, e, 1"})
    void rejectsOtherEncodings(Charset charset, String letter, int line) throws IOException {
        Path file = Files.writeString(directory.resolve("a.csv"), "name\n" + letter, charset);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Utf8Files.read(file))
                .withMessageStartingWith(file + " is not UTF-8 text: line " + line);
    }

    @Test
    void rejectsOversizedFile() throws IOException {
        Path file = directory.resolve("huge.csv");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(Utf8Files.MAX_BYTES + 1L);
        }

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Utf8Files.read(file))
                .withMessageContaining("larger than the limit of 64 MiB");
    }

    @Test
    void missingFileErrorShowsAbsolutePath() {
        Path missing = Path.of("missing.csv");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Utf8Files.read(missing))
                .withMessage("There is no file " + missing.toAbsolutePath());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Utf8Files.read(directory))
                .withMessageContaining("that is a directory");
    }
}

package dev.tabletestkit.junit5;

import dev.tabletestkit.junit5.internal.Failures;
import dev.tabletestkit.junit5.internal.testfile.YamlTestFile;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;

/**
 * Runs tests that are written as {@code *.test.yaml} files.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicTest> sqlTests() {
 *     return TestFiles.in("src/test/sql");
 * }
 * }</pre>
 */
public final class TestFiles {
    private TestFiles() {}

    /** Like {@link #in(Path)}. */
    public static Stream<DynamicTest> in(String path) {
        return in(Path.of(path));
    }

    /**
     * Returns the tests in a file, or in the test files under a directory. Each runs in its own
     * kit. An invalid file gives one failing test.
     *
     * @throws IllegalArgumentException if there is no test file
     */
    public static Stream<DynamicTest> in(Path path) {
        List<Path> files = YamlTestFile.findTestFiles(path);
        if (files.isEmpty()) {
            throw new IllegalArgumentException(
                    "There is no file named *.test.yaml in "
                            + path.toAbsolutePath()
                            + ", so no test would run.");
        }
        // Every file declares its inputs before the first test can update an expectation.
        return files.stream().map(YamlTestFile::read).toList().stream()
                .flatMap(TestFiles::createDynamicTests);
    }

    private static Stream<DynamicTest> createDynamicTests(YamlTestFile file) {
        String name = String.valueOf(file.path().getFileName());
        URI uri = file.path().toUri();
        if (file.error().isPresent()) {
            Executable throwError =
                    () -> {
                        throw file.error().get();
                    };
            return Stream.of(DynamicTest.dynamicTest(name, uri, throwError));
        }
        return file.tests().stream()
                .map(test ->
                        DynamicTest.dynamicTest(
                                name + ": " + test.getName(),
                                URI.create(uri + "?line=" + test.getLocation().line()),
                                () -> Failures.runTest(test::run)));
    }
}

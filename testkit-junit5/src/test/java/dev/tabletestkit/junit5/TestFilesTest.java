package dev.tabletestkit.junit5;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.internal.testfile.InvalidTestFileException;
import dev.tabletestkit.junit5.internal.testfile.YamlTestFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.engine.support.descriptor.FileSource;
import org.junit.platform.engine.support.descriptor.UriSource;
import org.opentest4j.AssertionFailedError;

class TestFilesTest {
    static final Path SAMPLES = Path.of("src/test/resources/format-1");
    private static final String FILE_PREFIX =
            """
            tables: {t: 'k STRING, v INT'}
            queries: {sums: 'SELECT k, SUM(v) AS total FROM t GROUP BY k'}
            given: {t: [{k: a, v: 1}, {k: a, v: 2}]}
            tests:
              - name: one
            """;

    @TempDir Path directory;

    public static class Twice extends ScalarFunction {
        public String eval(String text) {
            return text + text;
        }
    }

    static class Functions implements Consumer<TableKit> {
        @Override
        public void accept(TableKit kit) {
            kit.env().createTemporaryFunction("twice", Twice.class);
        }
    }

    @TestFactory
    Stream<DynamicTest> filesOfVersion1Pass() {
        return TestFiles.in(SAMPLES);
    }

    @Test
    void dynamicTestHasSourceLine() {
        FileSource source =
                (FileSource)
                        UriSource.from(
                                TestFiles.in(SAMPLES)
                                        .findFirst()
                                        .orElseThrow()
                                        .getTestSourceUri()
                                        .orElseThrow());

        assertThat(source.getFile()).hasName("job.test.yaml");
        assertThat(source.getPosition().orElseThrow().getLine()).isEqualTo(11);
    }

    @Test
    void emptyDirectoryOrSqlScriptIsRejected() {
        assertThatThrownBy(() -> TestFiles.in(SAMPLES.resolve("totals.sql")))
                .hasMessageContaining("is a script");
        assertThatThrownBy(() -> TestFiles.in(directory)).hasMessageContaining("no test would run");
    }

    @Test
    void failureStartsWithFileAndLine() throws IOException {
        assertThat(runAndGetFailure(FILE_PREFIX + "    expect:\n      sums: [{k: a, total: 4}]"))
                .isInstanceOf(AssertionFailedError.class)
                .hasMessageStartingWith(directory.resolve("a.test.yaml") + ":7: ")
                .hasMessageContaining("expected 4, was 3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            textBlock =
                    """
                    expect: {sums: []} # unexpected
                    expect: {sums: {size: 2}} # 2
                    expect: {sums: {contains: [{k: b, total: 3}]}} # missing
                    expect: {sums: {does-not-contain: [{k: a, total: 3}]}} # a
                    expect: {sums: {late-rows: 1}} # late
                    expect: {sums: {rows: [{k: b}], on-columns: k}} # expected b, was a
                    expect: {sums: absent.txt} # There is no file
                    expect: {sum: []} # There is no table
                    expect-changes: {sums: [{k: a, total: 3}]} # -U
                    expect-schema: {sums: 'k STRING, total BIGINT'} # BIGINT
                    expect: {sums: [{k: a}]} # with 'on-columns' or 'ignoring-columns'
                                  expect-error: overflow # there was none
                    checks: {sums: [{releases-state-within: 1 h}]} # State remains
                    steps: [{given: {t: [{v: x}]}}, {expect: {sums: []}}] # 'x'
                    steps: [{given: {u: [{v: 1}]}}, {expect: {sums: []}}] # There is no table
                    """)
    void wrongExpectationFails(String line, String reason) throws IOException {
        assertThat(runAndGetFailure(FILE_PREFIX + "    " + line))
                .hasMessageContainingAll("a.test.yaml:6: ", reason);
    }

    @Test
    void expectedErrorMustNotSkipExpectation() throws IOException {
        assertThat(
                        runAndGetFailure(
                                FILE_PREFIX
                                        + "    sql: SELECT nothing FROM t\n    expect-error: nothing\n    expect: {sums: []}"))
                .hasMessageContaining("before the expectation on line 8");
        assertThat(
                        runAndGetFailure(
                                FILE_PREFIX
                                        + "    sql: SELECT nothing FROM t\n    expect-error: overflow"))
                .hasMessageContaining("but got another");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            textBlock =
                    """
                    checks: {out: [crash]} # duplicate
                    expect-messages: {out: ['{"v":2}']} # The messages of
                    checks: {out: [{upgrade-from: {sql: 'CREATE TABLE t (v INT); CREATE TABLE out (v INT); INSERT INTO out SELECT v FROM (SELECT v, ROW_NUMBER() OVER (PARTITION BY v ORDER BY PROCTIME()) AS n FROM t) WHERE n = 1'}}]} # matches the state of
                    """)
    void sinkCheckReportsFailure(String line, String reason) throws IOException {
        assertThat(
                        runAndGetFailure(
                                """
                                sql: CREATE TABLE t (v INT); CREATE TABLE `out` (v INT) WITH ('connector' = 'kafka', 'format' = 'json'); INSERT INTO `out` SELECT v FROM t
                                given: {t: [{v: 1}, {v: 3}]}
                                tests:
                                  - name: one
                                    %s
                                """
                                        .formatted(
                                                line.replace("TABLE out", "TABLE `out`")
                                                        .replace("INTO out", "INTO `out`"))))
                .hasMessageContainingAll("a.test.yaml:5: ", reason);
    }

    @Test
    void invalidCellErrorNamesRowAndColumn() throws IOException {
        assertThat(
                        runAndGetFailure(
                                FILE_PREFIX
                                        + "    expect:\n      sums: |\n        | k | total |\n        | a | many |"))
                .hasMessageContainingAll("a.test.yaml:7: ", "row 1, column `total`", "many");
    }

    static Stream<Arguments> badFiles() {
        return Stream.of(
                Arguments.of("", 1, "no tests"),
                Arguments.of("scripts: []\ntests: []", 2, "no tests"),
                Arguments.of("script: a.sql", 1, "Did you mean 'scripts'?"),
                Arguments.of("version: 2", 1, "reads version 1"),
                Arguments.of(FILE_PREFIX, 5, "checks nothing"),
                Arguments.of(FILE_PREFIX + "    steps: [restart]", 5, "checks nothing"),
                Arguments.of(FILE_PREFIX + "    expect: {}", 6, "checks nothing"),
                Arguments.of(
                        FILE_PREFIX + "    expect: {sums: {tolerance: 1}}", 6, "checks nothing"),
                Arguments.of(FILE_PREFIX + "    checks: [restart]", 6, "no table to check"),
                Arguments.of(FILE_PREFIX + "    expect: {sums: }", 6, "write []"),
                Arguments.of(FILE_PREFIX + "    expct: {sums: []}", 6, "Did you mean 'expect'?"),
                Arguments.of(
                        FILE_PREFIX + "    checks: {sums: [restrat]}",
                        6,
                        "Did you mean 'restart'?"),
                Arguments.of(
                        FILE_PREFIX + "    expect: {sums: []}\n    expect: {sums: []}",
                        7,
                        "first defined on line 6"),
                Arguments.of(
                        FILE_PREFIX + "    expect: {sums: []}\n  - {name: one, expect-error: x}",
                        7,
                        "is repeated"),
                Arguments.of(FILE_PREFIX + "    steps:\n      - clock: soon", 7, "a duration"),
                Arguments.of(
                        FILE_PREFIX + "    steps:\n      - clock: 1 s\n        expect: {sums: []}",
                        7,
                        "a separate dash"),
                Arguments.of(FILE_PREFIX + "    scripts: [absent.sql]", 6, "there is no file"),
                Arguments.of(FILE_PREFIX + "\texpect: {}", 6, "not valid YAML"),
                Arguments.of("tests: !!javax.script.ScriptEngineManager []", 1, "tag"),
                Arguments.of("tests: !custom []", 1, "tags are not supported"),
                Arguments.of("tests: " + "[".repeat(100) + "]".repeat(100), 1, "50"),
                Arguments.of("tests: &self [*self]", 1, "inside its own anchor"),
                Arguments.of("#".repeat(4 << 20), 1, "3 MiB"),
                Arguments.of(
                        IntStream.range(1, 30)
                                .mapToObj(i -> "&a%d [*a%2$d, *a%2$d]".formatted(i, i - 1))
                                .collect(Collectors.joining(", ", "tests: [&a0 x, ", "]")),
                        1,
                        "1,000,000 values"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("badFiles")
    void invalidFileErrorNamesLineAndCause(String text, int line, String cause) throws IOException {
        assertThat(runAndGetFailure(text))
                .isInstanceOf(InvalidTestFileException.class)
                .hasMessageContainingAll("a.test.yaml:" + line + ": ", cause);
    }

    @Test
    void corruptFileIsParsedOrRejectedWithItsName() throws IOException {
        String original = Files.readString(SAMPLES.resolve("values.test.yaml"));
        Random random = new Random(17);
        Path file = directory.resolve("a.test.yaml");
        for (int i = 0; i < 500; i++) {
            int from = random.nextInt(original.length() - 20);
            Files.writeString(
                    file,
                    original.substring(0, from)
                            + ":-[]{}&*!|'\"\n ~".charAt(random.nextInt(15))
                            + original.substring(from + random.nextInt(20)));

            YamlTestFile parsed = YamlTestFile.read(file);

            assertThat(parsed.tests().isEmpty()).isEqualTo(parsed.error().isPresent());
            parsed.error().ifPresent(error -> assertThat(error).hasMessageStartingWith(file + ":"));
        }
    }

    private Throwable runAndGetFailure(String text) throws IOException {
        return catchThrowable(
                TestFiles.in(Files.writeString(directory.resolve("a.test.yaml"), text))
                                .findFirst()
                                .orElseThrow()
                                .getExecutable()
                        ::execute);
    }
}

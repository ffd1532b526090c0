package dev.tabletestkit.assertions;

import static dev.tabletestkit.internal.report.model.FailureKind.MISSING_EXPECTATION_FILE;
import static dev.tabletestkit.internal.report.model.FailureKind.UPDATE_REJECTED;

import dev.tabletestkit.internal.data.file.FileUsage;
import dev.tabletestkit.internal.data.file.FixtureFiles;
import dev.tabletestkit.internal.data.file.ResourceSourceResolver;
import dev.tabletestkit.internal.data.file.Utf8Files;
import dev.tabletestkit.internal.report.model.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.opentest4j.AssertionFailedError;

/**
 * The expectation file of {@code matchesFile}.
 *
 * @param update whether to overwrite the file with the actual result on a mismatch
 * @param isCi whether the environment variable CI is set, which rejects updates
 */
record ExpectedFile(Path path, boolean update, boolean isCi) {

    static final String UPDATE_PROPERTY = "tabletestkit.update";

    /** Gradle forwards environment variables to its tests, but not system properties. */
    private static final String UPDATE_VARIABLE = "TABLETESTKIT_UPDATE";

    private static final String UPDATE_FLAG =
            System.getProperty(
                    "tabletestkit.update.flag",
                    System.getProperty("org.gradle.test.worker") == null
                            ? "-D" + UPDATE_PROPERTY + "=true"
                            : "the environment variable " + UPDATE_VARIABLE + "=true");

    static ExpectedFile of(Path path) {
        boolean variable = Boolean.parseBoolean(System.getenv(UPDATE_VARIABLE));
        return of(path, variable || Boolean.getBoolean(UPDATE_PROPERTY), System.getenv("CI"));
    }

    static ExpectedFile of(Path path, boolean update, @Nullable String ci) {
        boolean isCi = ci != null && !ci.strip().matches("(?i)|false|0");
        if (update && isCi) {
            String template =
                    "{flag} is rejected while the environment variable CI is set: an update would accept any result";
            throw Failure.of(UPDATE_REJECTED, template, UPDATE_FLAG).toError();
        }
        Path source = update ? ResourceSourceResolver.resolveSource(path) : path;
        return new ExpectedFile(source, update, isCi);
    }

    String read() {
        if (!Files.exists(path)) {
            String template = "There is no file {path}";
            throw Failure.of(MISSING_EXPECTATION_FILE, template, path.toAbsolutePath()).toError();
        }
        try {
            return Utf8Files.readExpectation(path);
        } catch (IllegalArgumentException e) {
            throw ExpectedRows.describeUnreadable(e).cause(e).toError();
        }
    }

    /** Writes the actual result in update mode; otherwise throws {@code mismatch} with advice. */
    void updateOrThrow(AssertionError mismatch, Supplier<String> actual) {
        Failure.Builder failure =
                Failure.find(mismatch)
                        .map(Failure::toBuilder)
                        .orElseGet(() -> ExpectedRows.describeUnreadable(mismatch));
        // Never overwrite a CSV or JSON file with a text table: other programs may read it.
        String existingText = Files.exists(path) ? read() : "";
        if (!existingText.isBlank() && FixtureFiles.isDataFormat(path.toString(), existingText)) {
            String advice = "An update writes only text tables, so {path} was not modified";
            throw update ? failure.advice(advice, path).toError() : mismatch;
        }
        synchronized (ExpectedFile.class) {
            String rejection = findRejection(mismatch);
            if (rejection != null) {
                throw failure.advice("{rejection}", rejection).toError();
            }
            if (!update) {
                String advice =
                        isCi
                                ? "To write the actual result to {path}, run with {flag} locally: updates are rejected while the environment variable CI is set"
                                : "To write the actual result to {path}, run with {flag}";
                throw failure.advice(advice, path, UPDATE_FLAG).toError();
            }
            try {
                FileUsage.writeExpectation(path, actual.get());
            } catch (IOException e) {
                throw new UncheckedIOException(
                        "Cannot write " + path.toAbsolutePath() + ": " + e, e);
            }
        }
        System.out.println("Updated " + path);
    }

    /** Returns the reason why an update must not write the file, or null if it may. */
    private @Nullable String findRejection(AssertionError mismatch) {
        try {
            Path _ = ResourceSourceResolver.resolveSource(path);
        } catch (AssertionError unknownSource) {
            return unknownSource.getMessage();
        }
        if (FileUsage.isInput(path)) {
            return "A test reads "
                    + path
                    + " as input, so it cannot be updated. Use a separate file for the expectation";
        }
        String text = Files.exists(path) ? read() : "";
        if (text.isBlank()) {
            return null;
        }
        if (FileUsage.isAccepted(path, text)) {
            return "Conflict: another assertion expects the current rows of "
                    + path
                    + ", so it cannot be updated. Use a separate file for each result";
        }
        boolean hasComparedRows =
                mismatch instanceof AssertionFailedError failure && failure.isExpectedDefined();
        return !path.toString().matches("(?i).*\\.(sql|ya?ml)")
                        && (hasComparedRows || isTextTable(text))
                ? null
                : path
                        + " is not an expectation file, so it cannot be updated. Name a new file or a text table";
    }

    /** Accepts a table with any columns and one title line, but no document that has a table. */
    private static boolean isTextTable(String text) {
        List<String> lines =
                text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
        if (lines.stream().anyMatch(line -> line.matches("\\|(?!\\|).*|Empty set.*"))) {
            return lines.stream()
                    .skip(1)
                    .allMatch(line ->
                            line.matches(
                                    "(\\||\\+-|Empty set|\\d+ rows? in set|Received a total).*"));
        }
        return lines.size() > 1
                && !lines.getFirst().contains("||")
                && lines.stream().allMatch(line -> line.contains("|"));
    }
}

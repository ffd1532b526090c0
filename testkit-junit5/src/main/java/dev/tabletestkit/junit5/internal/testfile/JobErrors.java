package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureRenderer;
import dev.tabletestkit.internal.runtime.direct.state.RestoreRejectedException;
import dev.tabletestkit.internal.util.sql.HasSourceLocation;
import dev.tabletestkit.internal.util.sql.ReproducedError;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.table.api.SqlParserException;

/** Separates the errors of the SQL or job under test from set-up errors and the kit's own text. */
final class JobErrors {
    private JobErrors() {}

    /** Returns the texts that {@code expect-error} may match, which are none for a set-up error. */
    static List<String> extractMessages(Throwable error) {
        for (Throwable link : ExceptionUtils.getThrowableList(error)) {
            if (link instanceof HasSourceLocation
                    || (link instanceof YamlLocation.LocatedException failure
                            && failure.isSetUpError)) {
                return List.of();
            } else if (link instanceof JobFailedException) {
                Throwable cause = link.getCause();
                // The kit attaches these two types when it aborts a job.
                return cause == null
                                || cause instanceof TimeoutException
                                || cause instanceof InterruptedException
                        ? List.of()
                        : extractRuntimeMessages(cause);
            } else if (link instanceof ReproducedError) {
                return extractRuntimeMessages(link);
            }
        }
        return extractSqlMessages(ExceptionUtils.getThrowableList(error));
    }

    private static List<String> extractRuntimeMessages(Throwable error) {
        return ExceptionUtils.getThrowableList(error).stream()
                .flatMap(link ->
                        switch (link) {
                            case ReproducedError reproduced ->
                                    Stream.of(reproduced.getOriginalMessage());
                            case RestoreRejectedException rejection ->
                                    Stream.of(getMessageWithoutAdvice(rejection));
                            default ->
                                    isCreatedByKit(link)
                                            ? Stream.<String>empty()
                                            : Stream.of(link.toString());
                        })
                .toList();
    }

    private static String getMessageWithoutAdvice(Throwable error) {
        return Failure.find(error)
                .map(failure ->
                        new Failure(
                                failure.kind(),
                                failure.summary(),
                                null,
                                failure.facts(),
                                List.of(),
                                null))
                .map(FailureRenderer.TEST_FILE::render)
                .orElse(String.valueOf(error.getMessage()));
    }

    private static List<String> extractSqlMessages(List<Throwable> chain) {
        Throwable rootCause = chain.getLast();
        if (isCreatedByKit(rootCause)) {
            // The kit's script parser reports some syntax errors itself, after "file:line:column:
            // ".
            return rootCause instanceof SqlParserException
                    ? List.of(
                            String.valueOf(rootCause.getMessage())
                                    .replaceFirst("^.*?:\\d+:\\d+: ", ""))
                    : List.of();
        }
        return chain.stream()
                .dropWhile(link -> !hasSqlErrorType(link))
                .filter(link -> !isCreatedByKit(link))
                .flatMap(link -> Stream.ofNullable(link.getMessage()))
                // The kit prints Flink's message without the position, so both forms match.
                .flatMap(text -> Stream.of(text, text.replaceAll(" at line \\d+, column \\d+", "")))
                .toList();
    }

    /** Compares class names, because the planner may have its own class loader. */
    private static boolean hasSqlErrorType(Throwable error) {
        String className = error.getClass().getName();
        return className.startsWith("org.apache.flink.table.") || className.contains(".calcite.");
    }

    private static boolean isCreatedByKit(Throwable error) {
        return Stream.of(error.getStackTrace())
                .map(StackTraceElement::getClassName)
                .filter(className -> !className.matches("(java|jdk|sun)\\..*"))
                .limit(1)
                .anyMatch(className ->
                        className.matches("dev\\.tabletestkit\\.(junit5\\.)?internal\\..*"));
    }
}

package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureRenderer;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.opentest4j.AssertionFailedError;

/** A file and line in a test file. */
public record YamlLocation(Path file, int line) {
    /** A failure at a location, other than a failed expectation. */
    static final class LocatedException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final boolean isSetUpError;

        private LocatedException(
                YamlLocation location, RuntimeException cause, boolean isSetUpError) {
            super(location + ": " + renderMessage(cause), cause);
            this.isSetUpError = isSetUpError;
        }
    }

    InvalidTestFileException createError(String message) {
        return new InvalidTestFileException(this + ": " + message);
    }

    RuntimeException addLocation(RuntimeException error) {
        return error instanceof LocatedException
                        || String.valueOf(error.getMessage()).startsWith(file + ":")
                ? error
                : new LocatedException(this, error, false);
    }

    /**
     * Like {@link #addLocation}, and marks {@code problem} as one that 'expect-error' cannot match.
     */
    RuntimeException markAsSetUpError(RuntimeException problem) {
        return problem instanceof InvalidTestFileException || problem instanceof JobFailedException
                ? addLocation(problem)
                : new LocatedException(this, problem, true);
    }

    /** Prefixes this location to the message of any exception that {@code action} throws. */
    void runWithLocation(Runnable action) {
        try {
            action.run();
        } catch (AssertionError failure) {
            String message = this + ": " + renderMessage(failure).strip();
            throw failure instanceof AssertionFailedError comparisonError
                            && comparisonError.isExpectedDefined()
                    ? new AssertionFailedError(
                            message,
                            comparisonError.getExpected().getValue(),
                            comparisonError.getActual().getValue(),
                            failure)
                    : new AssertionError(message, failure);
        } catch (RuntimeException error) {
            throw addLocation(error);
        }
    }

    /** Returns the message of {@code error}, with each failure in it rendered for a test file. */
    private static String renderMessage(Throwable error) {
        String message = Objects.requireNonNullElse(error.getMessage(), error.toString());
        for (Throwable link : ExceptionUtils.getThrowableList(error)) {
            Failure failure = Failure.find(link).orElse(null);
            if (failure != null) {
                message =
                        message.replace(
                                FailureRenderer.JAVA.render(failure),
                                FailureRenderer.TEST_FILE.render(failure));
            }
        }
        return message;
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}

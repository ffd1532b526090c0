package dev.tabletestkit.cli;

import dev.tabletestkit.junit5.internal.Failures;
import dev.tabletestkit.junit5.internal.testfile.InvalidTestFileException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The outcome of one case. {@code failure} is null if it passed. */
record CaseResult(CliTestCase test, Duration duration, @Nullable Throwable failure) {
    static CaseResult runCase(CliTestCase test) {
        long startNanos = System.nanoTime();
        Throwable failure = null;
        try {
            Failures.runTest(test.body());
        } catch (Throwable thrown) {
            failure = thrown;
        }
        return new CaseResult(test, Duration.ofNanos(System.nanoTime() - startNanos), failure);
    }

    boolean isInvalidFile() {
        return failure instanceof InvalidTestFileException;
    }

    String getLabel() {
        return isInvalidFile() ? test.file().toString() : test.getLabel();
    }
}

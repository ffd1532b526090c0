package dev.tabletestkit.junit5.internal;

import dev.tabletestkit.internal.util.text.Secrets;
import dev.tabletestkit.junit5.internal.testfile.InvalidTestFileException;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.util.ExceptionUtils;

/** Converts what a test throws to what a report shows. */
public final class Failures {
    private Failures() {}

    /** Runs a whole test and throws its failure as {@link #toReportable} returns it. */
    public static void runTest(Runnable test) throws Throwable {
        Secrets.startTracking();
        try {
            test.run();
        } catch (Throwable failure) {
            throw toReportable(failure);
        } finally {
            Secrets.stopTracking();
        }
    }

    /**
     * Returns {@code failure} itself unless it shows a secret or is caused by an {@link
     * OutOfMemoryError}, on which JUnit would abort the run.
     */
    public static Throwable toReportable(Throwable failure) {
        Throwable result = failure;
        var outOfMemory = ExceptionUtils.findThrowable(failure, OutOfMemoryError.class);
        if (outOfMemory.isPresent()) {
            long maxHeapMebibytes = Runtime.getRuntime().maxMemory() >> 20;
            String message =
                    "The JVM ran out of memory (%s) with a maximum heap size of %d MiB. Use fewer rows, or increase the heap size with -Xmx: in JAVA_OPTS for the command, in argLine for Maven, or as maxHeapSize for Gradle."
                            .formatted(outOfMemory.get().getMessage(), maxHeapMebibytes);
            result = new AssertionError(message, failure);
        }
        String trace = ExceptionUtils.stringifyException(result);
        return Secrets.redactText(trace).equals(trace)
                ? result
                : copyRedacted(result, Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    private static Throwable copyRedacted(Throwable original, Set<Throwable> visited) {
        visited.add(original);
        String message =
                Secrets.redactText(
                        Objects.requireNonNullElse(original.getMessage(), original.toString()));
        Throwable copy =
                switch (original) {
                    case AssertionError _ -> new AssertionError(message);
                    case InvalidTestFileException _ -> new InvalidTestFileException(message);
                    default -> new RedactedException(original.getClass().getName(), message);
                };
        copy.setStackTrace(original.getStackTrace());
        Throwable cause = original.getCause();
        if (cause != null && !visited.contains(cause)) {
            copy.initCause(copyRedacted(cause, visited));
        }
        Arrays.stream(original.getSuppressed())
                .filter(suppressed -> !visited.contains(suppressed))
                .forEach(suppressed -> copy.addSuppressed(copyRedacted(suppressed, visited)));
        return copy;
    }

    /** Prints the class name of the exception that it replaces. */
    @SuppressWarnings("OverrideThrowableToString")
    private static final class RedactedException extends RuntimeException {
        private static final long serialVersionUID = 1L;
        private final String className;

        RedactedException(String className, String message) {
            super(message);
            this.className = className;
        }

        @Override
        public String toString() {
            return className + ": " + getMessage();
        }
    }
}

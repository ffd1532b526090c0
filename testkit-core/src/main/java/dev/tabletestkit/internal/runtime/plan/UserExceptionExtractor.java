package dev.tabletestkit.internal.runtime.plan;

import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.runtime.JobException;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.util.WrappingRuntimeException;

/** Extracts an operator's exception from the wrappers added by Flink and the engines. */
public final class UserExceptionExtractor {
    private static final String ENGINE_CLASSES =
            "dev\\.tabletestkit\\.internal\\.runtime\\.(plan|direct|cluster)\\..*";

    private UserExceptionExtractor() {}

    /** Wraps a checked exception for Flink interfaces that do not declare one. */
    public static final class CheckedExceptionWrapper extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public CheckedExceptionWrapper(Exception cause) {
            super(cause);
        }
    }

    /** Returns the outermost exception created by user code, or else Flink's exception. */
    public static Throwable extract(Throwable thrown) {
        List<Throwable> chain =
                ExceptionUtils.getThrowableList(thrown).stream()
                        .filter(exception -> exception.getCause() == null || !isWrapper(exception))
                        .toList();
        return chain.stream()
                .filter(UserExceptionExtractor::isCreatedByUserCode)
                .findFirst()
                .orElse(chain.isEmpty() ? thrown : chain.get(0));
    }

    private static boolean isWrapper(Throwable exception) {
        return exception instanceof CheckedExceptionWrapper
                || exception instanceof CompletionException
                || exception instanceof ExecutionException
                || exception instanceof WrappingRuntimeException
                || exception instanceof JobException
                || exception instanceof JobExecutionException;
    }

    private static boolean isCreatedByUserCode(Throwable exception) {
        for (StackTraceElement frame : exception.getStackTrace()) {
            String className = frame.getClassName();
            if (!className.startsWith("java.")
                    && !className.startsWith("jdk.")
                    && !className.startsWith("sun.")) {
                // Generated classes are in no package, and have no source file.
                return frame.getFileName() != null
                        && !className.startsWith("org.apache.flink.")
                        && !className.matches(ENGINE_CLASSES);
            }
        }
        return false;
    }
}

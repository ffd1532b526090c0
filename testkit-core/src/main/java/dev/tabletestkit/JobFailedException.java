package dev.tabletestkit;

import org.jspecify.annotations.Nullable;

/** Thrown when a job fails or times out. An operator's exception is the direct cause. */
public final class JobFailedException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /**
     * Creates the exception.
     *
     * @param message names the job and the input at which it failed
     * @param cause the exception that the operator threw
     */
    public JobFailedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}

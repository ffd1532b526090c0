package dev.tabletestkit.internal.util.sql;

/** The real operator or sink would fail at this point of the job. */
public final class ReproducedException extends IllegalStateException implements ReproducedError {
    private static final long serialVersionUID = 1L;

    private final String originalMessage;

    public ReproducedException(String originalMessage) {
        this(originalMessage, "");
    }

    public ReproducedException(String originalMessage, String advice) {
        super((originalMessage + " " + advice).strip());
        this.originalMessage = originalMessage;
    }

    @Override
    public String getOriginalMessage() {
        return originalMessage;
    }
}

package dev.tabletestkit.internal.connector.format;

import dev.tabletestkit.internal.util.sql.ReproducedError;

/** A format cannot decode a message, so the real source would fail. */
final class DecodingException extends IllegalArgumentException implements ReproducedError {
    private static final long serialVersionUID = 1L;

    private final String originalMessage;

    DecodingException(String message, String originalMessage, Exception cause) {
        super(message, cause);
        this.originalMessage = originalMessage;
    }

    @Override
    public String getOriginalMessage() {
        return originalMessage;
    }
}

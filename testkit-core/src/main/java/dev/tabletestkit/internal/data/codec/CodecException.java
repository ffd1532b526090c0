package dev.tabletestkit.internal.data.codec;

/** The reason to reject a value or row. The code that catches it adds the value or location. */
final class CodecException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    CodecException(String reason) {
        super(reason, null, false, false);
    }

    static CodecException unsupportedClass(Object value, String accepted) {
        return new CodecException(
                "its class is " + value.getClass().getSimpleName() + ". Use " + accepted);
    }
}

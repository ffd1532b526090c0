package dev.tabletestkit.junit5.internal.testfile;

/** Thrown for an invalid test file. The message starts with the file and line. */
public final class InvalidTestFileException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public InvalidTestFileException(String message) {
        super(message);
    }
}

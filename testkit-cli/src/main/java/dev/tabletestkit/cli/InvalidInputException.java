package dev.tabletestkit.cli;

/** Thrown when the command's arguments or files are invalid, so no test ran. */
final class InvalidInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    InvalidInputException(String message) {
        super(message);
    }
}

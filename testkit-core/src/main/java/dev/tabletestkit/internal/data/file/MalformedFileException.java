package dev.tabletestkit.internal.data.file;

/** An error at a line of a file. The format's reader adds the table and file names. */
final class MalformedFileException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    MalformedFileException(long line, String cause) {
        super("line " + line + ": " + cause);
    }

    MalformedFileException(long line, String column, String cause) {
        super("line " + line + ", column `" + column + "`: " + cause);
    }
}

package dev.tabletestkit;

import java.util.List;

/**
 * The output of a live job: the result of an observed query, or the writes to a sink. Only the kit
 * implements this interface.
 */
public interface TableOutput {

    /** Returns all changes so far. */
    Changelog changelog();

    /** Returns the changes since the last call of this method, or all of them at the first call. */
    Changelog drain();

    /**
     * Returns all messages that the sink would have sent so far, encoded by the table's real
     * formats.
     *
     * @throws IllegalStateException if the output is not a table with a format, or the format's jar
     *     is missing
     */
    List<Message> messages();
}

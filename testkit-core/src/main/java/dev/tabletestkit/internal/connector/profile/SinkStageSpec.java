package dev.tabletestkit.internal.connector.profile;

import java.io.Serializable;
import java.util.List;

/**
 * One operator of a real sink. Its id, and whether a savepoint has state for that id, determine
 * whether a changed job restores.
 *
 * @param yields whether it is a sink writer, which Flink does not chain to a legacy source
 * @param shuffled whether its input is repartitioned
 */
public record SinkStageSpec(
        String name, boolean stateful, boolean yields, boolean shuffled, boolean singleSubtask)
        implements Serializable {
    /** Parses a specification such as {@code committer+state+single}. */
    public static SinkStageSpec parse(String text) {
        List<String> tokens = List.of(text.split("\\+", -1));
        return new SinkStageSpec(
                tokens.getFirst(),
                tokens.contains("state"),
                tokens.contains("yields"),
                tokens.contains("shuffle"),
                tokens.contains("single"));
    }
}

package dev.tabletestkit.internal.data.state;

import java.util.List;

/**
 * The state of one keyed operator, aggregated over its subtasks.
 *
 * @param job the tables that its job writes; empty for a query
 * @param kind the operator type, such as {@code Join}
 * @param operator the planner's description of the operator
 * @param inputs its inputs in order, such as the two sides of a join
 */
public record OperatorStateSummary(
        String job, String kind, String operator, List<Input> inputs, List<NamedState> states) {
    /** One operator input, with its upstream tables. */
    public record Input(List<String> tables, boolean receivedRows) {}

    /**
     * One named Flink state. Expired entries are not counted.
     *
     * @param expires whether a TTL or the progress of time clears it
     * @param sampleKeys the first few keys that have entries, as text
     */
    public record NamedState(
            String name, long entries, long bytes, boolean expires, List<String> sampleKeys) {}
}

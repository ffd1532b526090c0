package dev.tabletestkit;

import dev.tabletestkit.internal.data.state.OperatorStateSummary;
import dev.tabletestkit.internal.util.text.Quoting;
import dev.tabletestkit.internal.util.text.TextTable;
import java.util.List;

/** A snapshot of the keyed state sizes of a kit's live jobs. It prints as a text table. */
public final class StateReport {
    /**
     * One state of one operator, summed over its subtasks.
     *
     * @param job the tables that the operator's job writes; empty for an observed query
     * @param operator the planner's description, such as {@code GroupAggregate(groupBy=[k])}
     * @param name Flink's name for the state
     * @param entries the number of unexpired values, list elements or map entries
     * @param bytes the serialized size of the entries, including their keys
     */
    public record State(String job, String operator, String name, long entries, long bytes) {}

    private final List<State> states;

    StateReport(List<OperatorStateSummary> operators) {
        states =
                operators.stream()
                        .flatMap(operatorState ->
                                operatorState.states().stream()
                                        .map(part ->
                                                new State(
                                                        operatorState.job(),
                                                        operatorState.operator(),
                                                        part.name(),
                                                        part.entries(),
                                                        part.bytes())))
                        .toList();
    }

    /** Returns each state, upstream operators first. */
    public List<State> states() {
        return states;
    }

    /** Returns the total number of entries in all states. */
    public long entries() {
        return states.stream().mapToLong(State::entries).sum();
    }

    /** Returns the total size of all states, in bytes. */
    public long bytes() {
        return states.stream().mapToLong(State::bytes).sum();
    }

    @Override
    public String toString() {
        return TextTable.render(
                List.of("job", "operator", "state", "entries", "bytes"),
                states.stream()
                        .map(state ->
                                List.of(
                                        Quoting.quoteCell(state.job()),
                                        Quoting.quoteCell(state.operator()),
                                        Quoting.quoteCell(state.name()),
                                        Long.toString(state.entries()),
                                        Long.toString(state.bytes())))
                        .toList());
    }
}

package dev.tabletestkit.internal.verification.replay;

import dev.tabletestkit.internal.data.state.OperatorStateSummary;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.verification.Replayable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.flink.util.TimeUtils;

/** Checks that no keyed state remains {@code limit} after the last event. */
public record StateReleaseCheck(Replayable replayable, Duration limit) {
    public void run() {
        if (limit.isNegative()) {
            String summary =
                    "The limit of releasesStateWithin must not be negative, but was {limit}.";
            throw Failure.of(FailureKind.INVALID_CALL, summary, limit)
                    .toException(IllegalArgumentException::new);
        }
        List<OperatorStateSummary> operators = replayable.getStateAfter(limit);
        var nonEmpty = operators.stream().filter(it -> !describeState(it).isEmpty()).toList();
        if (!nonEmpty.isEmpty()) {
            String summary = "State remains {limit} after the last event";
            String time = TimeUtils.formatWithHighestUnit(limit);
            Failure.Builder failure = Failure.of(FailureKind.STATE_NOT_RELEASED, summary, time);
            for (OperatorStateSummary operator : nonEmpty) {
                String state = describeState(operator) + "\n" + buildAdvice(operator);
                failure.fact("{operator}:\n{state}", operator.operator(), state);
            }
            throw failure.toError();
        }
        operators.forEach(StateReleaseCheck::requireRowsOnEachInput);
    }

    private static void requireRowsOnEachInput(OperatorStateSummary operator) {
        for (int i = 0; i < operator.inputs().size(); i++) {
            if (!operator.inputs().get(i).receivedRows()) {
                String summary = "The check is inconclusive: {kind} received no row{input}";
                String input =
                        operator.inputs().size() > 1 ? " on " + describeInput(operator, i) : "";
                throw Failure.of(FailureKind.NO_INPUT, summary, operator.kind(), input)
                        .fact("{operator}", operator.operator())
                        .advice("Add input rows that reach this operator.")
                        .toError();
            }
        }
    }

    private static String describeInput(OperatorStateSummary operator, int input) {
        String side = input == 0 ? "the left side" : "the right side";
        String name = operator.inputs().size() == 2 ? side : "input " + (input + 1);
        var tables = operator.inputs().get(input).tables();
        return tables.isEmpty() ? name : name + " (`" + String.join("`, `", tables) + "`)";
    }

    /** Returns one line for each state that has entries. */
    private static String describeState(OperatorStateSummary operator) {
        List<String> lines = new ArrayList<>();
        for (var state : operator.states().stream().filter(it -> it.entries() > 0).toList()) {
            String name = state.name().toLowerCase(Locale.ROOT);
            int input = name.contains("left") ? 0 : 1;
            boolean isJoinSide = operator.inputs().size() == 2 && name.matches(".*(left|right).*");
            String side = isJoinSide ? ", " + describeInput(operator, input) + "," : "";
            String size =
                    (state.entries() == 1 ? "%,d entry" : "%,d entries").formatted(state.entries());
            String keys = String.join(" and ", state.sampleKeys());
            lines.add(
                    "'%s'%s contains %s, with keys such as %s"
                            .formatted(state.name(), side, size, keys));
        }
        return String.join("\n", lines);
    }

    private static String buildAdvice(OperatorStateSummary operator) {
        String ttl = "Set a TTL with 'table.exec.state.ttl'";
        return switch (operator.kind()) {
            case "Join", "MultiJoin" ->
                    ttl
                            + " or a STATE_TTL hint for that side, or bound the join in time, as an interval join.";
            case "GroupAggregate", "GlobalGroupAggregate", "IncrementalGroupAggregate" ->
                    ttl + " or a STATE_TTL hint, or aggregate by a window.";
            case "Match" -> "Bound the pattern with WITHIN.";
            default ->
                    operator.kind().matches(".*(Window|IntervalJoin).*")
                            ? "Its window or interval is still open. Shorten it, or increase the limit."
                            : ttl + ", no longer than the limit.";
        };
    }
}

package dev.tabletestkit.internal.verification.replay;

import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.report.text.FailureText;
import dev.tabletestkit.internal.util.LazyLists;
import dev.tabletestkit.internal.verification.Replayable.Step;
import dev.tabletestkit.internal.verification.search.Search.Counterexample;
import java.util.List;

/** The failures and facts that several replay checks share. */
final class ReplayFailures {
    private static final int MAX_STEPS_SHOWN = 12;

    private ReplayFailures() {}

    /** Fails if {@code steps} has no change, so that a replay check has nothing to vary. */
    static void requireChanges(List<Step> steps, String checkName) {
        if (steps.stream().noneMatch(Step::isChange)) {
            String summary = "{check} has no input to replay: the query reads no fixture row";
            throw Failure.of(FailureKind.NO_INPUT, summary, checkName)
                    .fact(
                            "Rows from VALUES, a DataStream or a real connector are not on the timeline.")
                    .toError();
        }
    }

    /** Creates the failure for a replay budget that cannot cover the input. */
    static AssertionError createBudgetError(int budget, int requiredBudget) {
        String summary =
                "The check is inconclusive: a replay budget of {budget} does not cover every pair of rows and keys";
        String advice =
                "Set the replay budget to at least {requiredBudget}, or remove it to use the default.";
        return Failure.of(FailureKind.INCOMPLETE_SEARCH, summary, budget)
                .advice(advice, requiredBudget)
                .toError();
    }

    /** Starts a failure that the steps {@code kept} show a dependence on {@code factor}. */
    static Failure.Builder ofDependence(
            FailureKind kind, String factor, List<Step> kept, List<Step> allSteps) {
        String summary =
                "The result depends on {factor} (reproduced with {rowCount} of {inputSize})";
        String inputSize = FailureText.formatCount(Step.countChanges(allSteps), "input row");
        return Failure.of(kind, summary, factor, Step.countChanges(kept), inputSize);
    }

    static Failure.Builder addSeed(Failure.Builder failure, Counterexample<?> found, long seed) {
        return failure.fact(
                "Found in replay {replay}, with seed {seed}", found.replayNumber(), seed);
    }

    static String formatSteps(List<Step> steps) {
        return FailureText.joinTruncated(
                LazyLists.of(steps.size(), i -> steps.get(i).describe()), MAX_STEPS_SHOWN);
    }

    /** Adds the positions before the last one, if the failure requires several. */
    static void addEarlierPositions(
            Failure.Builder failure, List<Integer> positions, String events) {
        if (positions.size() > 1) {
            List<Integer> earlier = positions.subList(0, positions.size() - 1);
            failure.fact(
                    "The failure also requires {events} after steps {positions}.", events, earlier);
        }
    }

    /** Adds the steps before and after the {@code event} at {@code position}. */
    static void addAdjacentSteps(
            Failure.Builder failure, List<Step> steps, int position, String event) {
        String before = steps.get(position - 1).describe();
        String after =
                position < steps.size() ? steps.get(position).describe() : "the end of input";
        failure.fact(
                "Before the {event}: {before}\nAfter the {event}:  {after}", event, before, after);
    }
}

package dev.tabletestkit.internal.report.text;

import dev.tabletestkit.internal.data.changelog.ResultView;
import dev.tabletestkit.internal.report.diff.ActualRows;
import dev.tabletestkit.internal.report.model.Fact;
import dev.tabletestkit.internal.report.model.Failure;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Builds the report sections that explain why a row is present or missing. */
public final class CauseSections {

    private static final int MAX_INPUTS = 3;
    private static final int MAX_LATE_ROWS = 5;

    private CauseSections() {}

    /** Adds the inputs that caused the first few changes in {@code historyIndexes}. */
    static void addInputs(
            Failure.Builder failure, ResultView result, List<Integer> historyIndexes) {
        String noun = result.isChangelog() ? "Change " : "Row ";
        StringJoiner lines = new StringJoiner("\n");
        for (int index : historyIndexes.subList(0, Math.min(historyIndexes.size(), MAX_INPUTS))) {
            String number = FailureText.formatNumber(result.historyIndexes().indexOf(index) + 1);
            Optional<String> cause = result.changelog().trace().findCause(index);
            cause.ifPresent(input -> lines.add(noun + number + " came from " + input));
        }
        failure.fact("{inputs}", lines.toString());
    }

    /** Adds the rows that were dropped as late, and other reasons for missing output. */
    static void addMissingOutputCauses(Failure.Builder failure, ActualRows actual) {
        addLateRows(failure, "", getLateRows(actual));
        failure.fact("{hints}", Fact.ofLines(actual.result().changelog().trace().getHints()));
    }

    /** Describes the rows that a run is known to have dropped as late. */
    public static List<String> getLateRows(ActualRows actual) {
        return actual.result().changelog().trace().findLateRows().orElse(List.of());
    }

    /** Adds the late rows. {@code runLabel} is empty or like {@code " in A"}. */
    public static void addLateRows(
            Failure.Builder failure, String runLabel, List<String> lateRows) {
        if (!lateRows.isEmpty()) {
            String count = FailureText.formatCount(lateRows.size(), "row");
            String rows = FailureText.joinTruncated(lateRows, MAX_LATE_ROWS);
            failure.fact("{lateRowCount} dropped as late{run}:\n{lateRows}", count, runLabel, rows);
        }
    }
}

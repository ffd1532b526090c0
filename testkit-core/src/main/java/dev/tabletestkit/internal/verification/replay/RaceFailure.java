package dev.tabletestkit.internal.verification.replay;

import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.report.text.FailureText;
import dev.tabletestkit.internal.runtime.schedule.ChannelOrigin;
import dev.tabletestkit.internal.runtime.schedule.RecordReordering;
import dev.tabletestkit.internal.verification.Replayable;
import dev.tabletestkit.internal.verification.Replayable.Step;
import dev.tabletestkit.internal.verification.replay.RaceSearch.Race;
import dev.tabletestkit.internal.verification.search.Search.Counterexample;
import java.util.List;

/** Builds the failure for a race: how it occurs, and the usual fixes. */
final class RaceFailure {
    private static final int MAX_REORDERINGS_SHOWN = 4;
    private static final String SINK_OPERATORS = "(Write|ConstraintEnforcer|SinkMaterializer).*";

    private RaceFailure() {}

    static Failure.Builder create(Replayable replayable, Counterexample<Race> found) {
        Race race = found.candidate();
        var reorderings = replayable.findReorderings(race.steps(), race.config(), race.schedule());
        List<String> lines = reorderings.stream().map(RaceFailure::formatReordering).toList();
        String description =
                lines.isEmpty()
                        ? "Different subtasks process the rows, and no row is reordered."
                        : FailureText.joinTruncated(lines, MAX_REORDERINGS_SHOWN);
        FailureKind kind = FailureKind.DEPENDS_ON_PARALLELISM;
        List<Step> allSteps = replayable.getSteps();
        var failure = ReplayFailures.ofDependence(kind, "the parallelism", race.steps(), allSteps);
        failure.fact("The input:\n{input}", ReplayFailures.formatSteps(race.steps()));
        failure.fact("At {config}:\n{reorderings}", race.config(), description);
        found.divergence().addWithResults(failure, "in order", "in parallel");
        if (found.divergence().getLateRowDifference() != 0) {
            failure.advice(
                    "Whether a row is late depends on the relative progress of the subtasks. Increase the watermark delay to cover the row.");
        } else if (reorderings.isEmpty()) {
            failure.advice(
                    "Each subtask has its own instance of a function. Check for values stored in a field, and for use of the subtask's index.");
        } else {
            addAdvice(failure, replayable.getSink(), reorderings);
        }
        return failure;
    }

    private static String formatReordering(RecordReordering reordering) {
        var gate = reordering.gate();
        String location =
                gate.subtask() < 0
                        ? "the table `" + gate.name() + "`"
                        : "subtask " + gate.subtask() + " of " + gate.name();
        String first = formatRow(reordering.firstRow(), reordering.fastOrigin());
        String delayed = formatRow(reordering.delayedRow(), reordering.slowOrigin());
        return "At %s,\n  %s, arrived before\n  %s.".formatted(location, first, delayed);
    }

    private static String formatRow(String row, ChannelOrigin origin) {
        String table = origin.table();
        String operator = table.isEmpty() ? origin.operator() : "the source `" + table + "`";
        return row + ", from subtask " + origin.subtask() + " of " + operator;
    }

    private static void addAdvice(
            Failure.Builder failure, Replayable.SinkInfo sink, List<RecordReordering> reorderings) {
        var gate = reorderings.getLast().gate();
        boolean isAtSink = gate.subtask() < 0 || gate.name().matches(SINK_OPERATORS);
        if (isAtSink && !sink.key().isEmpty()) {
            String cause =
                    "Changes to one value of the sink's key ({key}) pass through different subtasks, and the last to arrive overwrites the others. ";
            String fix =
                    sink.updating() && !sink.materialized()
                            ? "Enable the upsert materializer: 'table.exec.sink.upsert-materialize' = 'AUTO' or 'FORCE'. Or use the query's upsert key as the sink's primary key."
                            : "Use a primary key that is unique in the query's result, or first deduplicate each key by time.";
            failure.advice(cause + fix, String.join(", ", sink.key()));
        }
        String partitioning =
                "Rows of `{table}` come from different subtasks. If production preserves their order, as Kafka does per key, declare that on the table with {call}.";
        reorderings.stream()
                .filter(it -> it.fastOrigin().table().equals(it.slowOrigin().table()))
                .map(it -> it.fastOrigin().table())
                .filter(table -> !table.isEmpty())
                .distinct()
                .forEach(table -> failure.advice(partitioning, table, ApiName.PARTITIONED_BY));
        if (!isAtSink) {
            failure.advice(
                    "{operator} depends on the order in which rows arrive. Order by event time or by a unique column instead.",
                    gate.name());
        }
    }
}

package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.codec.ValuePrinter;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import dev.tabletestkit.internal.report.model.ApiName;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.StringJoiner;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Formats events for error messages. */
public final class EventFormatter {

    static final int MAX_CHANGES_SHOWN = 20;
    private static final int MAX_VALUE_LENGTH = 200;

    private EventFormatter() {}

    /** Returns a noun phrase, such as {@code input 3: orders +I [screen, 100.0, ann]}. */
    public static String formatEvent(@Nullable Event event, ZoneId zone) {
        return switch (event) {
            case null -> "the start of the job";
            case Event.Change change -> formatChange(change, zone);
            case Event.SkippedMessage(var table, int number, _) ->
                    "input " + number + ":  a message that " + table + " skips";
            case Event.WatermarkAdvance(var table, _, String text) ->
                    "the watermark of " + table + " advancing to " + text;
            case Event.SourceIdle(var table) -> table + " becoming idle";
            case Event.ClockAdvance(long time) ->
                    "the clock advancing to " + Instant.ofEpochMilli(time);
            case Event.Savepoint _ -> "a savepoint";
            case Event.JobSubmission _ -> "the start of a new version";
            case Event.EventTimeAdvance _ -> "an advance of all watermarks";
            case Event.Restart _ -> "a restart";
            case Event.Checkpoint _ -> "a checkpoint";
            case Event.Crash _ -> "a crash";
            case Event.EndOfInput _ -> "the end of input";
            case Event.JobStop _, Event.SetupEnd _ -> "the start of the job";
        };
    }

    private static String formatChange(Event.Change change, ZoneId zone) {
        String row = change.table() + " " + formatRow(change, zone);
        if (!change.isWrittenByJob()) {
            return "input " + change.inputNumber() + ":  " + row;
        }
        String origin =
                change.origin() == null ? "" : ", after " + formatEvent(change.origin(), zone);
        return "a job's write:  " + row + origin;
    }

    /** Returns the {@link ApiName} of the call that adds {@code events}, or else {@code call}. */
    public static Object getCallName(String call, List<? extends Event> events) {
        return events.isEmpty()
                ? call
                : switch (events.getFirst()) {
                    case Event.WatermarkAdvance _ -> ApiName.ADVANCE_WATERMARK;
                    case Event.ClockAdvance _ -> ApiName.ADVANCE_CLOCK;
                    case Event.SourceIdle _ -> ApiName.MARK_IDLE;
                    case Event _ -> call;
                };
    }

    static String formatRow(Event.Change change, ZoneId zone) {
        return formatRow(
                RowDataConverter.of(change.type()).toExternal(change.toRowData()),
                change.type(),
                zone);
    }

    public static String formatRow(Row row, RowType type, ZoneId zone) {
        StringJoiner values = new StringJoiner(", ", row.getKind().shortString() + " [", "]");
        for (int i = 0; i < row.getArity(); i++) {
            String value = new ValuePrinter(type.getTypeAt(i), zone).print(row.getField(i));
            values.add(StringUtils.abbreviate(value, MAX_VALUE_LENGTH));
        }
        return values.toString();
    }

    /** Formats the latest changes as the last paragraph of a failure message. */
    static String formatRecentChanges(List<String> latest, long count) {
        if (count == 0) {
            return "\n\nNo changes so far.";
        }
        String truncationNote =
                count > latest.size() ? " (the last " + latest.size() + " of " + count + ")" : "";
        return "\n\nChanges so far" + truncationNote + ":\n  " + String.join("\n  ", latest);
    }

    /** Formats a watermark as a value of the rowtime column. */
    public static String formatWatermark(long millis, @Nullable LogicalType rowtime, ZoneId zone) {
        if (millis == Long.MIN_VALUE || millis == Long.MAX_VALUE) {
            return millis < 0 ? "not yet set" : "the maximum watermark";
        }
        boolean isLocalZoned =
                rowtime != null && rowtime.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
        return new ValuePrinter(new TimestampType(3), zone)
                .print(
                        LocalDateTime.ofInstant(
                                Instant.ofEpochMilli(millis),
                                isLocalZoned ? zone : ZoneOffset.UTC));
    }
}

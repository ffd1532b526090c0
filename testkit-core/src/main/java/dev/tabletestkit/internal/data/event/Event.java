package dev.tabletestkit.internal.data.event;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a test's {@link Timeline}.
 *
 * <p>Events are immutable, and cover table input, time, job lifecycle and recovery. A run applies
 * them to its jobs in order, so the same events can be replayed in another run.
 */
public sealed interface Event {
    EndOfInput END = new EndOfInput(false);

    /** A restart, a checkpoint or a crash. */
    sealed interface Recovery extends Event {}

    /** An event that starts or stops the job with a given number. */
    sealed interface JobEvent extends Event {}

    /** An event that belongs to one table. */
    sealed interface TableEvent extends Event {
        TableId table();

        /** Returns whether a job wrote this event, as opposed to the test. */
        default boolean isWrittenByJob() {
            return false;
        }

        /** Returns the clock time of a change, or 0 for any other event. */
        default long time() {
            return 0;
        }

        default @Nullable TopicMessage envelope() {
            return null;
        }
    }

    /**
     * A change to a table. Its values must not be modified.
     *
     * @param index the index of its values in {@code rows}
     * @param inputNumber the 1-based number among the test's changes; 0 for a job's write
     * @param origin for a job's write, the test event that caused it, if known
     * @param time the clock time at which it was added or written
     * @param envelope non-null if the change is a message on a topic, which other tables can also
     *     read
     */
    record Change(
            TableId table,
            RowType type,
            RowKind kind,
            RowAccessor rows,
            int index,
            int inputNumber,
            @Nullable Event origin,
            long time,
            @Nullable TopicMessage envelope)
            implements TableEvent {
        @Override
        public boolean isWrittenByJob() {
            return inputNumber == 0;
        }

        public @Nullable Object getValue(int column) {
            return rows.get(index, column);
        }

        /** Returns the values as a new row. */
        public GenericRowData toRowData() {
            GenericRowData row = new GenericRowData(kind, type.getFieldCount());
            for (int column = 0; column < row.getArity(); column++) {
                row.setField(column, getValue(column));
            }
            return row;
        }

        /** Returns this change with the table, row type and values that a reader sees. */
        public Change withContent(TableId reader, RowType layout, GenericRowData content) {
            return new Change(
                    reader,
                    layout,
                    content.getRowKind(),
                    RowAccessor.of(content),
                    0,
                    inputNumber,
                    origin,
                    time,
                    null);
        }

        public Change withKind(RowKind other) {
            return new Change(table, type, other, rows, index, inputNumber, origin, time, envelope);
        }

        public Change withEnvelope(TopicMessage message) {
            return new Change(table, type, kind, rows, index, inputNumber, origin, time, message);
        }
    }

    /** A message that yields no row for its table, but may for others on its topic. */
    record SkippedMessage(TableId table, int inputNumber, TopicMessage envelope)
            implements TableEvent {}

    /** A watermark, in the milliseconds of the table's rowtime column. */
    record WatermarkAdvance(TableId table, long millis, String text) implements TableEvent {}

    /** The table becomes idle and no longer holds back the watermark. */
    record SourceIdle(TableId table) implements TableEvent {}

    /** The clock advances to {@code epochMillis}. */
    record ClockAdvance(long epochMillis) implements Event {}

    /** Every job takes a snapshot and restarts from it. */
    record Restart(boolean keepWatermarks) implements Recovery {}

    /** Every job takes a snapshot, and exactly-once sinks commit. */
    record Checkpoint() implements Recovery {}

    /**
     * Every job restores its last snapshot and replays its input from there.
     *
     * @param affectsLaterJobs whether an INSERT submitted later also crashes here while it catches
     *     up
     */
    record Crash(boolean affectsLaterJobs) implements Recovery {}

    /**
     * Job number {@code job} stops with a savepoint, for a new version to restore.
     *
     * @param strict whether to reject a restore that Flink allows but performs incorrectly
     */
    record Savepoint(int job, boolean strict) implements JobEvent {}

    /** Each job advances all its watermarks to their maximum plus {@code millis}. */
    record EventTimeAdvance(long millis) implements Event {}

    /** The test submits job number {@code job}. */
    record JobSubmission(int job) implements JobEvent {}

    /** The test cancels job number {@code job}, or awaits it, which ends its input. */
    record JobStop(int job, boolean cancelled) implements JobEvent {}

    /** Lookups see all changes before this marker, and later ones in timeline order. */
    record SetupEnd() implements Event {}

    /**
     * All input ends.
     *
     * @param firesTimers whether processing time advances until no timers remain, which Flink
     *     itself never does
     */
    record EndOfInput(boolean firesTimers) implements Event {}
}

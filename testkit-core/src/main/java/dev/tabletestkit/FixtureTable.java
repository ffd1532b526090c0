package dev.tabletestkit;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.Row;

/**
 * A handle for writing test input to a table: it appends changes and watermarks to the timeline.
 * Live jobs have fully processed them when the call returns.
 *
 * <p>Values are converted to the column's type, and only losslessly. A call with an invalid value
 * throws an {@link IllegalArgumentException} and adds nothing. Only the kit implements this
 * interface.
 */
public interface FixtureTable {

    /**
     * Adds changes. A positional row lists the physical and metadata columns in DDL order; a named
     * row may leave out nullable columns.
     */
    FixtureTable add(Row... changes);

    /**
     * Adds the changes of a text table, whose optional leading {@code op} column gives the kinds.
     */
    FixtureTable add(String textTable);

    /**
     * Inserts records or POJOs, mapped by field name. A nested object maps to a {@code ROW} column.
     * A field with no column is an error.
     */
    FixtureTable addObjects(Object... objects);

    /** Adds the changes in a UTF-8 file: a text table, CSV, TSV, JSON Lines or a JSON array. */
    FixtureTable load(Path file);

    /** Like {@link #load(Path)}, for a resource on the classpath. */
    FixtureTable loadResource(String name);

    /**
     * Adds the values of messages in a text format, as {@link #addMessages} does. No key is read.
     */
    FixtureTable addEncoded(String... messages);

    /**
     * Adds messages as a producer would send them, decoded by the table's real formats. Decoded
     * values are used unchanged, and other tables on the same topic read the messages too.
     */
    FixtureTable addMessages(Message... messages);

    /**
     * Advances the watermark to {@code timestamp}, written like a value of the rowtime column.
     *
     * @throws IllegalArgumentException if the watermark would decrease
     * @throws IllegalStateException if the table declares no {@code WATERMARK}
     */
    FixtureTable advanceWatermark(String timestamp);

    /** Like {@link #advanceWatermark(String)}, for a rowtime of type {@code TIMESTAMP_LTZ}. */
    FixtureTable advanceWatermark(Instant timestamp);

    /** Like {@link #advanceWatermark(String)}; {@code TIMESTAMP_LTZ} uses the session time zone. */
    FixtureTable advanceWatermark(LocalDateTime timestamp);

    /**
     * Marks this source idle, so it does not hold back the combined watermark, until its next row
     * or watermark.
     */
    FixtureTable markIdle();

    /**
     * Declares that rows with equal values in {@code columns} keep their order, as in a Kafka
     * partition. This matters above parallelism 1. The default is to partition by the primary key.
     * Without one, insert-only rows are distributed round-robin, and an updating table uses one
     * subtask.
     */
    FixtureTable partitionedBy(String... columns);

    /** Sets the table's changelog mode as a source, for jobs planned after this call. */
    FixtureTable reads(ChangelogMode mode);

    /** Sets the table's changelog mode as a sink, for jobs planned after this call. */
    FixtureTable accepts(ChangelogMode mode);

    /** Returns the table for use in the Table API. */
    Table asTable();
}

package dev.tabletestkit;

import dev.tabletestkit.internal.data.codec.ObjectBuilder;
import java.util.List;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.types.Row;

/**
 * An immutable sequence of changes that a query or a job produced. Its {@code toString()} is a text
 * table that assertions accept unchanged. Only the kit implements this interface.
 */
public interface Changelog {

    /** Returns the columns of each change. */
    ResolvedSchema schema();

    /** Returns the changes in emission order, in Flink's default conversion classes. */
    List<Row> changes();

    /** Returns the rows that remain once all changes are applied, each of kind {@code INSERT}. */
    List<Row> materialize();

    /**
     * Returns the materialized rows as records or POJOs, mapped by field name. A {@code ROW} value
     * may map to a nested record or POJO.
     *
     * @throws IllegalArgumentException if a field has no column, or cannot hold its value
     */
    default <T> List<T> materialize(Class<T> type) {
        return materialize().stream().map(row -> ObjectBuilder.build(row, type)).toList();
    }
}

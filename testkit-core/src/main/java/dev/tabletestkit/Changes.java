package dev.tabletestkit;

import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Factory methods for the rows of fixtures and expectations.
 *
 * <p>Values are positional, and are converted later to the column's type: {@code insert("ann", 80)}
 * is valid for {@code (STRING, DOUBLE)}. A null array means a single NULL. An array that is not
 * exactly {@code Object[]}, such as a {@code String[]}, is a single value.
 */
public final class Changes {

    private Changes() {}

    /** Returns a {@code +I} change. */
    public static Row insert(@Nullable Object @Nullable ... values) {
        return createChange(RowKind.INSERT, values);
    }

    /** Returns a {@code -U} change. */
    public static Row updateBefore(@Nullable Object @Nullable ... values) {
        return createChange(RowKind.UPDATE_BEFORE, values);
    }

    /** Returns a {@code +U} change. */
    public static Row updateAfter(@Nullable Object @Nullable ... values) {
        return createChange(RowKind.UPDATE_AFTER, values);
    }

    /** Returns a {@code -D} change. */
    public static Row delete(@Nullable Object @Nullable ... values) {
        return createChange(RowKind.DELETE, values);
    }

    /** Returns a row of a final table, or the value of a {@code ROW} column. */
    public static Row rowOf(@Nullable Object @Nullable ... values) {
        return insert(values);
    }

    private static Row createChange(RowKind kind, @Nullable Object @Nullable [] values) {
        if (values != null && values.getClass() == Object[].class) {
            return Row.ofKind(kind, values);
        }
        Row single = Row.withPositions(kind, 1);
        single.setField(0, values);
        return single;
    }
}

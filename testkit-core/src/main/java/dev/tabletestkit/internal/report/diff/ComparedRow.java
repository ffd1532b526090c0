package dev.tabletestkit.internal.report.diff;

import dev.tabletestkit.internal.data.changelog.CanonicalRow;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * A change or a final row, projected onto the compared columns.
 *
 * @param values the values for printing; the kind of this {@code Row} is ignored
 * @param canonical the same values in canonical form, for comparison
 * @param sourceIndex the index in the run's history, or in the expectation
 */
public record ComparedRow(RowKind kind, Row values, CanonicalRow canonical, int sourceIndex) {

    ComparedRow withKind(RowKind other) {
        return new ComparedRow(other, values, canonical, sourceIndex);
    }

    boolean matches(ComparedRow other, Tolerance tolerance) {
        return kind == other.kind
                && (tolerance.isExact()
                        ? canonical.equals(other.canonical)
                        : tolerance.isWithinTolerance(
                                canonical.getValues(), other.canonical.getValues()));
    }

    /** Returns whether the rows differ in the compared column at index {@code column}. */
    public boolean differsIn(int column, ComparedRow other, Tolerance tolerance) {
        return !tolerance.isWithinTolerance(
                canonical.getValues().get(column), other.canonical.getValues().get(column));
    }

    /** Counts the columns in which the rows differ. */
    int distanceTo(ComparedRow other, Tolerance tolerance) {
        int distance = 0;
        for (int column = 0; column < values.getArity(); column++) {
            distance += differsIn(column, other, tolerance) ? 1 : 0;
        }
        return distance;
    }
}

package dev.tabletestkit.internal.report.diff;

import java.util.List;

/** One line of a diff between expected and actual rows. */
public sealed interface DiffLine {

    /** Returns the actual row, or the expected row if there is no actual one. */
    ComparedRow row();

    /** An actual row that passes the check. It is read lazily, as few are shown. */
    record Accepted(List<ComparedRow> rows, int index) implements DiffLine {
        @Override
        public ComparedRow row() {
            return rows.get(index);
        }
    }

    /** An actual row that is similar but not equal to an expected row. */
    record Changed(ComparedRow expected, ComparedRow row) implements DiffLine {}

    record Missing(ComparedRow row) implements DiffLine {}

    record Unexpected(ComparedRow row) implements DiffLine {}
}

package dev.tabletestkit.internal.data.changelog;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * The subject of a check: the changes of a changelog, or its materialized rows.
 *
 * @param historyIndexes the index of each row in the changelog's history
 * @param isChangelog whether row kinds are compared; a final row is always an insert
 */
public record ResultView(
        RecordedChangelog changelog, List<Integer> historyIndexes, boolean isChangelog) {

    public static ResultView ofChanges(RecordedChangelog changelog) {
        return new ResultView(changelog, changelog.getChangeIndexes(), true);
    }

    /**
     * Materializes the changes. After a drain they may retract earlier rows, so the whole history
     * is applied, and the result contains the remaining rows that these changes wrote.
     *
     * @throws DanglingRetractionException if a change retracts a missing row
     */
    public static ResultView ofFinalRows(RecordedChangelog changelog) {
        if (changelog.mergedChangelog() != null) {
            return ofFinalRows(
                    changelog.mergedChangelog().get().withCompleteness(changelog.completeness()));
        }
        return new ResultView(changelog, changelog.materializer().materialize(changelog), false);
    }

    /** Returns the same kind of view, changes or final rows, of {@code other}. */
    public ResultView withChangelog(RecordedChangelog other) {
        return isChangelog ? ofChanges(other) : ofFinalRows(other);
    }

    public int size() {
        return historyIndexes.size();
    }

    /** Returns the noun that messages use for an element: "change" or "row". */
    public String getItemNoun() {
        return isChangelog ? "change" : "row";
    }

    /** Returns a row that must not be modified. It has the kind of the change that wrote it. */
    public Row getRow(int index) {
        return changelog.history().get(historyIndexes.get(index));
    }

    /** Returns the kind with which {@code row} is compared. */
    public RowKind getKind(Row row) {
        return isChangelog ? row.getKind() : RowKind.INSERT;
    }

    /** Returns an unmodifiable list of row copies, which the user may modify. */
    public List<Row> copyRows() {
        return new LazyRowCopyList(this);
    }

    /** Returns the result that backs a list returned by {@link #copyRows()}. */
    public static ResultView unwrapResult(List<Row> copies) {
        return ((LazyRowCopyList) copies).getResult();
    }

    /** Formats the first {@code maxRows} rows as a text table. */
    public String formatTable(ResultColumns columns, int maxRows) {
        List<List<String>> lines = new ArrayList<>();
        for (int i = 0; i < Math.min(maxRows, size()); i++) {
            Row row = getRow(i);
            lines.add(columns.formatRow(isChangelog ? row.getKind() : null, columns.project(row)));
        }
        return columns.formatTable(isChangelog, lines);
    }
}

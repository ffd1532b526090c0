package dev.tabletestkit.internal.report.diff;

import java.util.List;

/**
 * The differences between actual and expected rows.
 *
 * @param lines both sides, aligned, in the order of the actual rows
 * @param complete whether {@code lines} covers all rows; alignment stops after many differences
 * @param missing the expected rows that match no actual row at any index
 * @param unexpected the actual rows that match no expected row
 */
public record RowDiff(
        List<DiffLine> lines,
        boolean complete,
        List<ComparedRow> missing,
        List<ComparedRow> unexpected) {

    /** The number of differences after which the search for similar rows stops. */
    public static final int MAX_REPORTED = 30;

    public boolean isOrderOnly() {
        return missing.isEmpty() && unexpected.isEmpty();
    }

    /** Returns the index of the first line that differs. */
    public int getFirstDiffIndex() {
        int index = 0;
        while (lines.get(index) instanceof DiffLine.Accepted) {
            index++;
        }
        return index;
    }
}

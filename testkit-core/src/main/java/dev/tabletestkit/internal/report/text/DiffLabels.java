package dev.tabletestkit.internal.report.text;

/**
 * The labels for the two sides of a diff table.
 *
 * @param expected the prefix of the expected value in a differing cell
 * @param actual the prefix of the actual value in a differing cell
 * @param missing the suffix of a row that only the expected side has
 * @param unexpected the suffix of a row that only the actual side has
 */
public record DiffLabels(String expected, String actual, String missing, String unexpected) {

    static final DiffLabels EXPECTATION =
            new DiffLabels("expected", "was", "missing", "unexpected");
    static final DiffLabels ORDER = new DiffLabels("expected", "was", "expected here", "was here");

    /** Returns labels for comparing two runs of one query. */
    public static DiffLabels ofRuns(String expected, String actual) {
        return new DiffLabels(expected + ":", actual + ":", "only " + expected, "only " + actual);
    }
}

package dev.tabletestkit.assertions;

import dev.tabletestkit.internal.data.changelog.ResultView;
import java.nio.file.Path;
import org.apache.flink.types.Row;

/**
 * Checks on changes or on final rows. Expected values are converted by the column's type, and only
 * without loss. Duplicates count.
 *
 * <p>In the examples {@code totals} inserts {@code (ann, 1)} and then {@code (bob, 2)}.
 *
 * @param <SELF> the assert's own class
 * @param <ACTUAL> the class of the subject
 */
public abstract class AbstractRowsAssert<SELF extends AbstractRowsAssert<SELF, ACTUAL>, ACTUAL>
        extends AbstractKitAssert<SELF, ACTUAL> {

    AbstractRowsAssert(ACTUAL actual, AssertFactory<SELF, ACTUAL> type) {
        super(actual, type);
    }

    abstract ResultView getResult();

    /** Compares only these columns. A positional row then lists them in this order. */
    public final SELF onColumns(String... names) {
        return withModifiers(modifiers.with(modifiers.rows().onColumns(names)));
    }

    /** Compares all but these columns. An expectation may leave them out. */
    public final SELF ignoringColumns(String... names) {
        return withModifiers(modifiers.with(modifiers.rows().ignoringColumns(names)));
    }

    /** Lets FLOAT, DOUBLE and DECIMAL values, at any depth, differ by up to {@code absolute}. */
    public final SELF withTolerance(double absolute) {
        return withModifiers(modifiers.with(modifiers.rows().withTolerance(absolute)));
    }

    /**
     * Checks all rows and their order. Final rows have an order only if the result is insert-only.
     *
     * <pre>{@code
     * assertThat(totals).rows().containsExactly(rowOf("ann", 1), rowOf("bob", 2)); // passes
     * assertThat(totals).rows().containsExactly(rowOf("bob", 2), rowOf("ann", 1)); // fails
     * }</pre>
     */
    public SELF containsExactly(Row... expected) {
        return runCheck(
                () -> createRowChecks().checkContainsExactly(ExpectedRows.ofRows(expected)));
    }

    /** Like {@link #containsExactly(Row...)}, for a text table. */
    public SELF containsExactly(String textTable) {
        return runCheck(
                () -> createRowChecks().checkContainsExactly(ExpectedRows.ofText(textTable)));
    }

    /**
     * Checks all rows, in any order.
     *
     * <pre>{@code
     * assertThat(totals).rows().containsExactlyInAnyOrder(rowOf("bob", 2), rowOf("ann", 1)); // passes
     * assertThat(totals).rows().containsExactlyInAnyOrder(rowOf("bob", 2)); // fails
     * }</pre>
     */
    public SELF containsExactlyInAnyOrder(Row... expected) {
        return runCheck(() ->
                createRowChecks().checkContainsExactlyInAnyOrder(ExpectedRows.ofRows(expected)));
    }

    /** Like {@link #containsExactlyInAnyOrder(Row...)}, for a text table. */
    public SELF containsExactlyInAnyOrder(String textTable) {
        return runCheck(() ->
                createRowChecks().checkContainsExactlyInAnyOrder(ExpectedRows.ofText(textTable)));
    }

    /**
     * Checks that these rows are there, in any order and at least as often as they are given.
     *
     * <pre>{@code
     * assertThat(totals).rows().contains(rowOf("bob", 2)); // passes
     * assertThat(totals).rows().contains(rowOf("bob", 2), rowOf("bob", 2)); // fails
     * }</pre>
     */
    public SELF contains(Row... expected) {
        return runCheck(() -> createRowChecks().checkContains(ExpectedRows.ofRows(expected)));
    }

    /** Like {@link #contains(Row...)}, for a text table. */
    public SELF contains(String textTable) {
        return runCheck(() -> createRowChecks().checkContains(ExpectedRows.ofText(textTable)));
    }

    /**
     * Checks that none of these rows is there. On a changelog it also fails if a row's values occur
     * with a different row kind.
     *
     * <pre>{@code
     * assertThat(totals).rows().doesNotContain(rowOf("bob", 3)); // passes
     * assertThat(totals).rows().doesNotContain(rowOf("bob", 2)); // fails
     * }</pre>
     */
    public SELF doesNotContain(Row... expected) {
        return runCheck(() -> createRowChecks().checkDoesNotContain(ExpectedRows.ofRows(expected)));
    }

    /** Like {@link #doesNotContain(Row...)}, for a text table. */
    public SELF doesNotContain(String textTable) {
        return runCheck(
                () -> createRowChecks().checkDoesNotContain(ExpectedRows.ofText(textTable)));
    }

    /**
     * Checks that there is no row.
     *
     * <pre>{@code
     * assertThat(totals.where($("n").isGreater(2))).rows().isEmpty(); // passes
     * assertThat(totals).rows().isEmpty(); // fails
     * }</pre>
     */
    public SELF isEmpty() {
        return runCheck(
                () -> createRowChecks().checkContainsExactlyInAnyOrder(ExpectedRows.ofRows()));
    }

    /**
     * Checks the number of rows.
     *
     * <pre>{@code
     * assertThat(totals).rows().hasSize(2); // passes
     * assertThat(totals).rows().hasSize(1); // fails
     * }</pre>
     */
    public SELF hasSize(int size) {
        return runCheck(() -> createRowChecks().checkSize(size));
    }

    /**
     * Compares with a text table, CSV or JSON in a UTF-8 file: changes in order, final rows in any
     * order. With {@code -Dtabletestkit.update=true}, or the environment variable {@code
     * TABLETESTKIT_UPDATE=true}, a text table that is missing or does not match is written instead.
     *
     * <pre>{@code
     * assertThat(totals).rows().matchesFile(Path.of("src/test/resources/totals.txt")); // passes
     * assertThat(totals).rows().matchesFile(Path.of("no-such-file.txt")); // fails
     * }</pre>
     */
    public SELF matchesFile(Path file) {
        return runCheck(() -> createRowChecks().checkMatchesFile(ExpectedFile.of(file)));
    }

    /**
     * Like {@link #matchesFile(Path)}. Under Maven and Gradle a relative path is resolved against
     * the module directory.
     */
    public SELF matchesFile(String file) {
        return matchesFile(Path.of(file));
    }

    final RowChecks createRowChecks() {
        return new RowChecks(getResult(), modifiers.rows());
    }
}

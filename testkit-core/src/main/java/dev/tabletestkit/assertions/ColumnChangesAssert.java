package dev.tabletestkit.assertions;

import dev.tabletestkit.internal.report.diff.ColumnDdlParser;
import dev.tabletestkit.internal.report.diff.ComparedSchema;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.types.Row;

/**
 * Checks on how a transformation changed the columns. A column counts as replaced if its type
 * changed, or if the Table API recomputed it under the same name.
 *
 * <p>In the examples {@code result} is {@code orders} plus a column {@code code STRING}.
 */
public class ColumnChangesAssert extends AbstractKitAssert<ColumnChangesAssert, ResolvedSchema> {

    static final AssertFactory<ColumnChangesAssert, ResolvedSchema> TYPE =
            new AssertFactory<>(
                    ColumnChangesAssert.class, ResolvedSchema.class, ColumnChangesAssert::new);

    TableTransformation transformation = new TableTransformation(ResolvedSchema.of(), null, null);

    /** The old columns that this chain has checked as replaced or dropped. */
    final Set<String> changedColumns = new HashSet<>();

    /** For AssertJ's soft proxies. Tests call {@link TableKitAssertions}. */
    public ColumnChangesAssert(ResolvedSchema actual) {
        super(actual, TYPE);
    }

    @Override
    final void copyStateFrom(ColumnChangesAssert original) {
        transformation = original.transformation;
        changedColumns.addAll(original.changedColumns);
    }

    /** Treats a type and its {@code NOT NULL} form as equal, at any depth. */
    public final ColumnChangesAssert ignoringNullability() {
        return withModifiers(modifiers.with(modifiers.schema().ignoringNullability()));
    }

    /** Treats CHAR, VARCHAR and STRING of any length as equal, and likewise binary types. */
    public final ColumnChangesAssert ignoringLength() {
        return withModifiers(modifiers.with(modifiers.schema().ignoringLength()));
    }

    /** Accepts the columns in any order. The field order of a ROW is still compared. */
    public final ColumnChangesAssert ignoringColumnOrder() {
        return withModifiers(modifiers.with(modifiers.schema().ignoringColumnOrder()));
    }

    /**
     * Lets the FLOAT, DOUBLE and DECIMAL values of {@code hasAddedValues} differ by up to this
     * amount.
     */
    public final ColumnChangesAssert withTolerance(double absolute) {
        return withModifiers(modifiers.with(modifiers.rows().withTolerance(absolute)));
    }

    /**
     * Checks that exactly these columns were added, and that no other was replaced, dropped or
     * moved.
     *
     * <pre>{@code
     * assertThat(result).comparedTo(orders).onlyAddsColumns("code STRING"); // passes
     * assertThat(result).comparedTo(orders).onlyAddsColumns("code INT"); // fails
     * }</pre>
     */
    public ColumnChangesAssert onlyAddsColumns(String... columnsDdl) {
        return runCheck(() -> createChecks().checkOnlyAdds(parseColumns(columnsDdl)));
    }

    /**
     * Checks that exactly these columns were added, whatever happened to the others.
     *
     * <pre>{@code
     * assertThat(result).comparedTo(orders).addsColumns("code STRING"); // passes
     * assertThat(result).comparedTo(orders).addsColumns(); // fails
     * }</pre>
     */
    public ColumnChangesAssert addsColumns(String... columnsDdl) {
        return runCheck(() -> createChecks().checkAdds(parseColumns(columnsDdl)));
    }

    /**
     * Checks that exactly these columns were replaced, and their new types.
     *
     * <pre>{@code
     * assertThat(rounded).comparedTo(orders).replacesColumns("price INT"); // passes
     * assertThat(result).comparedTo(orders).replacesColumns("price DOUBLE"); // fails
     * }</pre>
     */
    public ColumnChangesAssert replacesColumns(String... columnsDdl) {
        return runCheck(() -> {
            ComparedSchema expected = parseColumns(columnsDdl);
            changedColumns.addAll(expected.getColumnNames());
            createChecks().checkReplaces(expected);
        });
    }

    /**
     * Checks that exactly these columns were dropped, in any order.
     *
     * <pre>{@code
     * assertThat(orders).comparedTo(result).dropsColumns("code"); // passes
     * assertThat(result).comparedTo(orders).dropsColumns("code"); // fails
     * }</pre>
     */
    public ColumnChangesAssert dropsColumns(String... names) {
        return runCheck(() -> {
            changedColumns.addAll(List.of(names));
            createChecks().checkDrops(List.of(names));
        });
    }

    /**
     * Runs both tables. Checks the values of the added columns, change by change, and that the
     * changes of the old columns are untouched, except those that this chain has already checked as
     * replaced or dropped.
     *
     * <pre>{@code
     * assertThat(result).comparedTo(orders).hasAddedValues(rowOf("LAPTOP")); // passes
     * assertThat(result).comparedTo(orders).hasAddedValues(rowOf("laptop")); // fails
     * }</pre>
     */
    public ColumnChangesAssert hasAddedValues(Row... changes) {
        return runCheck(() ->
                createChecks()
                        .createAddedValueChecks(changedColumns)
                        .checkContainsExactly(ExpectedRows.ofRows(changes)));
    }

    /** Like {@link #hasAddedValues(Row...)}, for a text table of the added columns. */
    public ColumnChangesAssert hasAddedValues(String textTable) {
        return runCheck(() ->
                createChecks()
                        .createAddedValueChecks(changedColumns)
                        .checkContainsExactly(ExpectedRows.ofText(textTable)));
    }

    private ColumnChangeChecks createChecks() {
        return new ColumnChangeChecks(transformation, actual, modifiers);
    }

    private static ComparedSchema parseColumns(String... columnsDdl) {
        // The line break terminates a trailing SQL comment in an element.
        return ColumnDdlParser.parse(String.join("\n, ", columnsDdl));
    }
}

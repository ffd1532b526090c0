package dev.tabletestkit.assertions;

import static dev.tabletestkit.internal.report.model.FailureKind.COLUMN_CHANGES_DIFFER;
import static dev.tabletestkit.internal.report.model.FailureKind.INVALID_CALL;

import dev.tabletestkit.internal.data.changelog.ResultView;
import dev.tabletestkit.internal.report.diff.ActualRows;
import dev.tabletestkit.internal.report.diff.ColumnChanges;
import dev.tabletestkit.internal.report.diff.ComparedSchema;
import dev.tabletestkit.internal.report.diff.RowDiff;
import dev.tabletestkit.internal.report.diff.RowOptions;
import dev.tabletestkit.internal.report.diff.SchemaComparison;
import dev.tabletestkit.internal.report.diff.SchemaDifference;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.text.RowsReport;
import dev.tabletestkit.internal.session.AssertionSubjects;
import dev.tabletestkit.internal.util.text.TableHeader;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.ResolvedSchema;

/** Implements the checks of {@link ColumnChangesAssert}. */
final class ColumnChangeChecks {

    private final TableTransformation transformation;
    private final AssertModifiers modifiers;
    private final ComparedSchema before;
    private final ComparedSchema after;
    private final ColumnChanges changes;
    private final SchemaChecks schemaChecks;

    ColumnChangeChecks(
            TableTransformation transformation, ResolvedSchema result, AssertModifiers modifiers) {
        this.transformation = transformation;
        this.modifiers = modifiers;
        this.before = ComparedSchema.of(transformation.schemaBefore());
        this.after = ComparedSchema.of(result);
        this.changes =
                ColumnChanges.between(
                        before, after, transformation.findRecomputedColumns(), modifiers.schema());
        this.schemaChecks =
                new SchemaChecks(
                        after, modifiers.schema(), Optional.ofNullable(transformation.after()));
    }

    void checkOnlyAdds(ComparedSchema expected) {
        checkAdds(expected);
        ComparedSchema oldColumns = ComparedSchema.ofTypes(before.columns());
        schemaChecks.checkSchema(
                "Expected only added columns",
                oldColumns,
                after.selectColumns(before.getColumnNames()));
        if (!changes.replaced().isEmpty()) {
            String names = formatNames(changes.replaced());
            throw createError(
                    "Expected only added columns: the transformation replaces {columns}", names);
        }
    }

    void checkAdds(ComparedSchema expected) {
        schemaChecks.checkSchema(
                "Added columns differ", expected, after.selectColumns(changes.added()));
    }

    void checkReplaces(ComparedSchema expected) {
        for (String name : expected.getColumnNames()) {
            if (before.columns().containsKey(name)
                    && after.columns().containsKey(name)
                    && !changes.replaced().contains(name)) {
                var failure =
                        Failure.of(
                                        COLUMN_CHANGES_DIFFER,
                                        "Replaced columns differ: `{column}` is unchanged",
                                        name)
                                .advice(
                                        "A recomputed column with the same name and type is detected only if one table is derived from the\nother by Table API projections. For a SQL query, check the values instead.");
                throw schemaChecks.createReport().toErrorWithActual(failure);
            }
        }
        schemaChecks.checkSchema(
                "Replaced columns differ", expected, after.selectColumns(changes.replaced()));
    }

    void checkDrops(List<String> names) {
        List<SchemaDifference> differences =
                SchemaComparison.diffNames(
                        names, changes.dropped(), modifiers.schema().ignoringColumnOrder());
        if (!differences.isEmpty()) {
            String template = "Dropped columns differ: expected {expected}, was {actual}";
            throw createError(template, formatNames(names), formatNames(changes.dropped()));
        }
    }

    /**
     * Runs both tables, verifies that the old columns are unchanged, and returns checks on the
     * added ones.
     */
    RowChecks createAddedValueChecks(Set<String> changedColumns) {
        Table tableBefore = transformation.before();
        Table tableAfter = transformation.after();
        if (tableBefore == null || tableAfter == null) {
            String problem =
                    "hasAddedValues executes both queries, so assertThat and comparedTo each require a Table";
            throw Failure.of(INVALID_CALL, problem).toException(IllegalStateException::new);
        }
        if (changes.added().isEmpty()) {
            throw createError("There are no added values, because no column was added");
        }
        List<String> oldColumns = before.getColumnNames();
        oldColumns.removeAll(changedColumns);
        new SchemaChecks(after, modifiers.schema().ignoringColumnOrder(), Optional.empty())
                .checkSchema(
                        "The existing columns were changed",
                        ComparedSchema.ofTypes(before.selectColumns(oldColumns).columns()),
                        after.selectColumns(oldColumns));
        ResultView result = collectChanges(tableAfter);
        if (!oldColumns.isEmpty()) {
            RowOptions options = RowOptions.STRICT.onColumns(oldColumns.toArray(String[]::new));
            ActualRows original = ActualRows.of(collectChanges(tableBefore), options);
            ActualRows transformed = ActualRows.of(result, options);
            Optional<RowDiff> diff = transformed.compareWith(original.getRows()).diffInOrder();
            if (diff.isPresent()) {
                throw new RowsReport(transformed).oldColumnsError(diff.get());
            }
        }
        return new RowChecks(
                result, modifiers.rows().onColumns(changes.added().toArray(String[]::new)));
    }

    private static ResultView collectChanges(Table table) {
        return ResultView.ofChanges(AssertionSubjects.of(table).collectChangelog());
    }

    private AssertionError createError(String template, Object... values) {
        var failure = Failure.of(COLUMN_CHANGES_DIFFER, template, values);
        return schemaChecks.createReport().toErrorWithActual(failure);
    }

    private static String formatNames(List<String> names) {
        return names.isEmpty() ? "none" : TableHeader.formatNames(names);
    }
}

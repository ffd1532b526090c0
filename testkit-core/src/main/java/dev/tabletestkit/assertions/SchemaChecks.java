package dev.tabletestkit.assertions;

import dev.tabletestkit.internal.report.diff.ActualRows;
import dev.tabletestkit.internal.report.diff.ColumnDdlParser;
import dev.tabletestkit.internal.report.diff.ComparedSchema;
import dev.tabletestkit.internal.report.diff.ComparedSchema.TimeAttribute;
import dev.tabletestkit.internal.report.diff.SchemaComparison;
import dev.tabletestkit.internal.report.diff.SchemaDifference;
import dev.tabletestkit.internal.report.diff.SchemaOptions;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.report.text.SchemaReport;
import dev.tabletestkit.internal.session.AssertionSubjects;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.operations.SourceQueryOperation;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.utils.EncodingUtils;

/**
 * Implements the checks on one schema.
 *
 * @param table the table that has the schema, if the subject is a table
 */
record SchemaChecks(ComparedSchema actual, SchemaOptions options, Optional<Table> table) {

    private static final String SUBJECT = "Schema differs";

    void checkSchema(String ddl) {
        checkSchema(SUBJECT, ColumnDdlParser.parse(ddl), actual);
    }

    /** Compares {@code expected} with the actual schema, or with a subset of it. */
    void checkSchema(String subject, ComparedSchema expected, ComparedSchema actualPart) {
        boolean hasTime = !expected.timeAttributes().isEmpty();
        ComparedSchema compared = hasTime ? withPlannedTimeAttributes(actualPart) : actualPart;
        var differences = SchemaComparison.diffSchemas(expected, compared, options);
        requireNoDifferences(
                subject,
                differences,
                SchemaReport.formatDdl(expected),
                SchemaReport.formatDdl(actualPart));
    }

    /** A query's schema still marks time attributes that the planner materializes. */
    private ComparedSchema withPlannedTimeAttributes(ComparedSchema actualPart) {
        return table.filter(query ->
                        !(query.getQueryOperation() instanceof SourceQueryOperation source
                                && source.getContextResolvedTable().getResolvedTable()
                                        instanceof ResolvedCatalogTable))
                .map(query ->
                        actualPart.retainTimeAttributes(
                                AssertionSubjects.of(query).getTimeAttributes()))
                .orElse(actualPart);
    }

    void checkColumnNames(List<String> names) {
        var differences = SchemaComparison.diffNames(names, actual.getColumnNames(), options);
        checkNames(differences, names, actual.getColumnNames());
    }

    void checkColumn(String name, String type) {
        ComparedSchema expected =
                ColumnDdlParser.parse(EncodingUtils.escapeIdentifier(name) + " " + type);
        checkSchema(SUBJECT, expected, actual.selectColumns(List.of(name)));
    }

    void checkColumn(String name, LogicalType type) {
        ComparedSchema expected = ComparedSchema.ofTypes(Map.of(name, type));
        checkSchema(SUBJECT, expected, actual.selectColumns(List.of(name)));
    }

    void checkPrimaryKey(List<String> names) {
        var differences = SchemaComparison.diffKeys(names, actual.primaryKey(), options);
        checkNames(differences, names, actual.primaryKey());
    }

    void checkRowtime(String name) {
        ActualRows.requireKnownColumns(
                "hasRowtime", List.of(name), "schema's", actual.getColumnNames());
        ComparedSchema expected =
                new ComparedSchema(
                        actual.columns(), List.of(), Map.of(name, TimeAttribute.ROWTIME), Map.of());
        checkSchema(SUBJECT, expected, actual);
    }

    private void checkNames(
            List<SchemaDifference> diff, List<String> expected, List<String> names) {
        requireNoDifferences(SUBJECT, diff, String.join("\n", expected), String.join("\n", names));
    }

    private void requireNoDifferences(
            String subject, List<SchemaDifference> differences, String expected, String found) {
        if (!differences.isEmpty()) {
            FailureKind kind =
                    subject.equals(SUBJECT)
                            ? FailureKind.SCHEMA_DIFFERS
                            : FailureKind.COLUMN_CHANGES_DIFFER;
            throw createReport().createError(kind, subject, differences, expected, found);
        }
    }

    SchemaReport createReport() {
        return new SchemaReport(actual, options);
    }
}

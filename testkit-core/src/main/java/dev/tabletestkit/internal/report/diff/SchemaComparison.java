package dev.tabletestkit.internal.report.diff;

import dev.tabletestkit.internal.report.diff.ComparedSchema.Clause;
import dev.tabletestkit.internal.report.diff.ComparedSchema.TimeAttribute;
import dev.tabletestkit.internal.report.diff.SchemaDifference.ClauseMismatch;
import dev.tabletestkit.internal.report.diff.SchemaDifference.KeyMismatch;
import dev.tabletestkit.internal.report.diff.SchemaDifference.Missing;
import dev.tabletestkit.internal.report.diff.SchemaDifference.MissingTimeAttribute;
import dev.tabletestkit.internal.report.diff.SchemaDifference.Moved;
import dev.tabletestkit.internal.report.diff.SchemaDifference.TypeMismatch;
import dev.tabletestkit.internal.report.diff.SchemaDifference.Unexpected;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;

/** Lists the differences between schemas, names or types. */
public final class SchemaComparison {

    private final SchemaOptions options;
    private final List<SchemaDifference> found = new ArrayList<>();

    private SchemaComparison(SchemaOptions options) {
        this.options = options;
    }

    public static List<SchemaDifference> diffSchemas(
            ComparedSchema expected, ComparedSchema actual, SchemaOptions options) {
        SchemaComparison comparison = new SchemaComparison(options);
        comparison.compareNames(
                "", expected.getColumnNames(), actual.getColumnNames(), options.anyOrder());
        for (Map.Entry<String, LogicalType> column : expected.columns().entrySet()) {
            LogicalType actualType = actual.columns().get(column.getKey());
            if (actualType != null) {
                comparison.compareTypes(column.getKey(), column.getValue(), actualType);
            }
        }
        if (!expected.primaryKey().isEmpty()) {
            comparison.found.addAll(diffKeys(expected.primaryKey(), actual.primaryKey(), options));
        }
        for (Map.Entry<String, TimeAttribute> time : expected.timeAttributes().entrySet()) {
            if (actual.timeAttributes().get(time.getKey()) != time.getValue()) {
                comparison.found.add(new MissingTimeAttribute(time.getKey(), time.getValue()));
            }
        }
        expected.clauses()
                .forEach((clause, text) -> comparison.compareClause(clause, text, actual));
        return comparison.found;
    }

    /** Skips a clause whose column, key or rowtime is already reported as missing. */
    private void compareClause(Clause clause, String expected, ComparedSchema actual) {
        String text = actual.clauses().get(clause);
        boolean isKey = clause.equals(ComparedSchema.KEY_NAME);
        boolean isMissing = isKey ? text == null : !actual.columns().containsKey(clause.column());
        var missingRowtime = new MissingTimeAttribute(clause.column(), TimeAttribute.ROWTIME);
        boolean isReported = isMissing || found.contains(missingRowtime);
        if (!isReported && (text == null || !ColumnDdlParser.isEquivalentSql(expected, text))) {
            found.add(new ClauseMismatch(clause, expected, text));
        }
    }

    public static List<SchemaDifference> diffNames(
            List<String> expected, List<String> actual, SchemaOptions options) {
        SchemaComparison comparison = new SchemaComparison(options);
        comparison.compareNames("", expected, actual, options.anyOrder());
        return comparison.found;
    }

    public static List<SchemaDifference> diffKeys(
            List<String> expected, List<String> actual, SchemaOptions options) {
        return diffNames(expected, actual, options).isEmpty()
                ? List.of()
                : List.of(new KeyMismatch(expected, actual));
    }

    public static List<SchemaDifference> diffTypes(
            String path, LogicalType expected, LogicalType actual, SchemaOptions options) {
        SchemaComparison comparison = new SchemaComparison(options);
        comparison.compareTypes(path, expected, actual);
        return comparison.found;
    }

    private void compareNames(
            String prefix, List<String> expected, List<String> actual, boolean anyOrder) {
        Set<String> unmatched = new HashSet<>(actual);
        List<String> shared = new ArrayList<>();
        for (String name : expected) {
            if (unmatched.remove(name)) {
                shared.add(name);
            } else {
                found.add(new Missing(prefix + name));
            }
        }
        int sharedIndex = 0;
        for (int i = 0; i < actual.size(); i++) {
            String name = actual.get(i);
            if (unmatched.contains(name)) {
                found.add(new Unexpected(prefix + name));
            } else if (!shared.get(sharedIndex++).equals(name) && !anyOrder) {
                found.add(new Moved(prefix + name, expected.indexOf(name) + 1, i + 1));
            }
        }
    }

    private void compareTypes(String path, LogicalType expected, LogicalType actual) {
        boolean matches = matchesShallowly(expected, actual);
        if (!matches
                || (!options.anyNullability() && expected.isNullable() != actual.isNullable())) {
            found.add(new TypeMismatch(path, expected, actual));
        }
        if (!matches) {
            return;
        }
        List<LogicalType> expectedParts = expected.getChildren();
        List<LogicalType> actualParts = actual.getChildren();
        switch (expected.getTypeRoot()) {
            case ROW -> compareFields(path + ".", (RowType) expected, (RowType) actual);
            case ARRAY, MULTISET ->
                    compareTypes(path + "[]", expectedParts.get(0), actualParts.get(0));
            case MAP -> {
                compareTypes(path + "[key]", expectedParts.get(0), actualParts.get(0));
                compareTypes(path + "[value]", expectedParts.get(1), actualParts.get(1));
            }
            default -> {}
        }
    }

    private void compareFields(String prefix, RowType expected, RowType actual) {
        compareNames(prefix, expected.getFieldNames(), actual.getFieldNames(), false);
        for (RowType.RowField field : expected.getFields()) {
            int index = actual.getFieldIndex(field.getName());
            if (index >= 0) {
                compareTypes(prefix + field.getName(), field.getType(), actual.getTypeAt(index));
                Optional<String> comment = actual.getFields().get(index).getDescription();
                if (field.getDescription().isPresent() && !field.getDescription().equals(comment)) {
                    Clause clause = new Clause(prefix + field.getName(), "COMMENT");
                    String text = ComparedSchema.formatComment(field.getDescription().get());
                    String actualText = comment.map(ComparedSchema::formatComment).orElse(null);
                    found.add(new ClauseMismatch(clause, text, actualText));
                }
            }
        }
    }

    private boolean matchesShallowly(LogicalType expected, LogicalType actual) {
        if (options.anyLength()
                && (areBothIn(LogicalTypeFamily.CHARACTER_STRING, expected, actual)
                        || areBothIn(LogicalTypeFamily.BINARY_STRING, expected, actual))) {
            return true;
        }
        if (expected.getTypeRoot() != actual.getTypeRoot()) {
            return false;
        }
        return switch (expected.getTypeRoot()) {
            case ROW, ARRAY, MULTISET, MAP -> true;
            // StructuredType.equals() compares details that DDL cannot express.
            case STRUCTURED_TYPE ->
                    expected.copy(true)
                            .asSummaryString()
                            .equals(actual.copy(true).asSummaryString());
            default -> expected.copy(true).equals(actual.copy(true));
        };
    }

    private static boolean areBothIn(
            LogicalTypeFamily family, LogicalType left, LogicalType right) {
        return left.is(family) && right.is(family);
    }
}

package dev.tabletestkit.internal.report.text;

import static dev.tabletestkit.internal.util.text.TableHeader.formatNames;
import static org.apache.flink.table.utils.EncodingUtils.escapeIdentifier;

import dev.tabletestkit.internal.report.diff.ComparedSchema;
import dev.tabletestkit.internal.report.diff.ComparedSchema.TimeAttribute;
import dev.tabletestkit.internal.report.diff.SchemaComparison;
import dev.tabletestkit.internal.report.diff.SchemaDifference;
import dev.tabletestkit.internal.report.diff.SchemaDifference.ClauseMismatch;
import dev.tabletestkit.internal.report.diff.SchemaDifference.KeyMismatch;
import dev.tabletestkit.internal.report.diff.SchemaDifference.Missing;
import dev.tabletestkit.internal.report.diff.SchemaDifference.MissingTimeAttribute;
import dev.tabletestkit.internal.report.diff.SchemaDifference.Moved;
import dev.tabletestkit.internal.report.diff.SchemaDifference.TypeMismatch;
import dev.tabletestkit.internal.report.diff.SchemaDifference.Unexpected;
import dev.tabletestkit.internal.report.diff.SchemaOptions;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Creates the assertion errors for schema checks. */
public record SchemaReport(ComparedSchema actual, SchemaOptions options) {

    private static final int MAX_DIFFERENCES = 20;

    /**
     * Reports differences.
     *
     * @param subject such as {@code Schema differs}
     * @param expected the expected side for an IDE
     * @param actualText the part of the actual schema that was compared with it
     */
    public AssertionError createError(
            FailureKind kind,
            String subject,
            List<SchemaDifference> differences,
            String expected,
            String actualText) {
        String first = describe(differences.getFirst());
        String more = FailureText.formatMoreSuffix(differences.size() - 1);
        var failure = Failure.of(kind, "{subject}: {difference}{more}", subject, first, more);
        List<String> lines = differences.stream().map(d -> getMarker(d) + describe(d)).toList();
        String table = lines.size() > 1 ? FailureText.joinTruncated(lines, MAX_DIFFERENCES) : "";
        failure.diff(table, expected, actualText);
        addAdvice(failure, differences);
        return toErrorWithActual(failure);
    }

    /** Adds the actual schema, in a form that {@code hasSchema} accepts. */
    public AssertionError toErrorWithActual(Failure.Builder failure) {
        String key = formatNames(actual.primaryKey());
        String constraint = key.isEmpty() ? "" : ",\nPRIMARY KEY (" + key + ") NOT ENFORCED";
        return failure.fact("Actual:\n{schema}", formatDdl(actual) + constraint).toError();
    }

    /** Formats the columns as DDL, one per line. */
    public static String formatDdl(ComparedSchema schema) {
        return schema.columns().entrySet().stream()
                .map(c -> escapeIdentifier(c.getKey()) + " " + c.getValue().asSummaryString())
                .collect(Collectors.joining(",\n"));
    }

    private static String getMarker(SchemaDifference difference) {
        return switch (difference) {
            case Missing _ -> "  -  ";
            case Unexpected _ -> "  +  ";
            case Moved _, TypeMismatch _, KeyMismatch _, ClauseMismatch _, MissingTimeAttribute _ ->
                    "  ~  ";
        };
    }

    private static String describe(SchemaDifference difference) {
        return switch (difference) {
            case Missing(var path) -> "`" + path + "` is missing";
            case Unexpected(var path) -> "`" + path + "` is unexpected";
            case Moved(var path, int expected, int actual) ->
                    "`%s` has moved, expected at position %s, was at %s"
                            .formatted(path, expected, actual);
            case TypeMismatch(var path, var expected, var actual) ->
                    "`%s` has a different type, expected %s, was %s"
                            .formatted(path, expected.asSummaryString(), actual.asSummaryString());
            case KeyMismatch(var expected, var actual) -> {
                String found =
                        actual.isEmpty()
                                ? "but there is none"
                                : "was (" + formatNames(actual) + ")";
                yield "expected the primary key (" + formatNames(expected) + "), " + found;
            }
            case ClauseMismatch(var clause, _, var actual) when actual == null ->
                    "`%s` has no %s clause".formatted(clause.column(), clause.keyword());
            case ClauseMismatch(var clause, var expected, var actual) ->
                    "`%s` has a different %s, expected %s, was %s"
                            .formatted(clause.column(), clause.keyword(), expected, actual);
            case MissingTimeAttribute(var column, var expected) ->
                    "`%s` is not a %s attribute"
                            .formatted(column, expected.name().toLowerCase(Locale.ROOT));
        };
    }

    private void addAdvice(Failure.Builder failure, List<SchemaDifference> differences) {
        SortedSet<String> modifiers = new TreeSet<>();
        for (SchemaDifference difference : differences) {
            switch (difference) {
                case TypeMismatch type
                        when matchesUnder(type, options.ignoringLength().ignoringNullability()) -> {
                    if (!matchesUnder(type, options.ignoringNullability())) {
                        modifiers.add("ignoringLength()");
                    }
                    if (!matchesUnder(type, options.ignoringLength())) {
                        modifiers.add("ignoringNullability()");
                    }
                }
                case Moved moved when actual.columns().containsKey(moved.path()) ->
                        modifiers.add("ignoringColumnOrder()");
                case KeyMismatch key when key.actual().isEmpty() ->
                        failure.advice(
                                "Only a declared table has a primary key. For the key of a query's result, use hasUpsertKey(...).");
                case ClauseMismatch clause when clause.actual() == null ->
                        failure.advice(
                                "Only the columns of a declared table keep such clauses. Omit them for a query's result and for a ROW's fields, and check a query's time attribute with hasRowtime(...).");
                case MissingTimeAttribute(var column, var expected)
                        when expected == TimeAttribute.ROWTIME
                                && actual.columns().containsKey(column) ->
                        failure.advice(
                                "A rowtime needs a WATERMARK, and becomes a plain timestamp in a calculation, an aggregation or a regular join.");
                default -> {}
            }
        }
        if (!modifiers.isEmpty()) {
            String calls = String.join(" and ", modifiers);
            failure.advice("To ignore this difference, call {modifiers} before the check.", calls);
        }
    }

    private static boolean matchesUnder(TypeMismatch mismatch, SchemaOptions options) {
        return SchemaComparison.diffTypes("", mismatch.expected(), mismatch.actual(), options)
                .isEmpty();
    }
}

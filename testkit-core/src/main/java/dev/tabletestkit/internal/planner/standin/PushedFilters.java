package dev.tabletestkit.internal.planner.standin;

import dev.tabletestkit.internal.connector.profile.ConnectorProfile;
import dev.tabletestkit.internal.runtime.plan.SourcePushDownSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.TypeLiteralExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.apache.flink.table.utils.EncodingUtils;

/** The filter conditions pushed down into a source, which the source must apply. */
record PushedFilters(List<Condition> conditions) {
    static final PushedFilters NONE = new PushedFilters(List.of());

    record Condition(String sql, List<String> columns) {}

    /** Returns whether the real source applies the filter exactly, so the planner can drop it. */
    static boolean isExact(
            ResolvedExpression filter,
            ConnectorProfile.FilterPushDown pushDown,
            ResolvedConnectorTable connectorTable) {
        List<String> columns = getReferencedColumns(filter);
        var exactFunctions = connectorTable.getProfile().getExactFilters();
        Predicate<String> isExactFunction =
                name -> exactFunctions.isEmpty() || exactFunctions.contains(name);
        return switch (pushDown) {
            case NONE, INEXACT -> false;
            case PARTITIONS ->
                    !columns.isEmpty()
                            && connectorTable.catalogTable.getPartitionKeys().containsAll(columns)
                            && usesOnlyFunctions(filter, _ -> true);
            case EXACT ->
                    filter instanceof CallExpression && usesOnlyFunctions(filter, isExactFunction);
        };
    }

    private static boolean usesOnlyFunctions(
            ResolvedExpression expression, Predicate<String> isAllowed) {
        return switch (expression) {
            case CallExpression call ->
                    call.getFunctionDefinition() instanceof BuiltInFunctionDefinition builtIn
                            && builtIn.isDeterministic()
                            && isAllowed.test(builtIn.getName())
                            && call.getResolvedChildren().stream()
                                    .allMatch(child -> usesOnlyFunctions(child, isAllowed));
            case ValueLiteralExpression literal -> {
                LogicalType type = literal.getOutputDataType().getLogicalType();
                yield isAllowed.test("any literal")
                        || !(type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
                                || type.is(LogicalTypeFamily.BINARY_STRING));
            }
            case FieldReferenceExpression _, TypeLiteralExpression _ -> true;
            default -> false;
        };
    }

    private static List<String> getReferencedColumns(ResolvedExpression expression) {
        return expression instanceof FieldReferenceExpression field
                ? List.of(field.getName())
                : expression.getResolvedChildren().stream()
                        .flatMap(child -> getReferencedColumns(child).stream())
                        .distinct()
                        .toList();
    }

    PushedFilters withFilters(List<ResolvedExpression> filters) {
        List<Condition> all = new ArrayList<>(conditions);
        for (ResolvedExpression filter : filters) {
            all.add(new Condition(filter.asSerializableString(), getReferencedColumns(filter)));
        }
        return new PushedFilters(List.copyOf(all));
    }

    /** Adds a condition for the partitions stored in a compiled plan. */
    PushedFilters withPartitions(List<Map<String, String>> partitions, List<String> keys) {
        String sql =
                partitions.stream()
                        .map(partition -> " OR (" + toPartitionPredicate(partition, keys) + ")")
                        .collect(Collectors.joining("", "FALSE", ""));
        return new PushedFilters(
                Stream.concat(conditions.stream(), Stream.of(new Condition(sql, keys))).toList());
    }

    private static String toPartitionPredicate(Map<String, String> partition, List<String> keys) {
        StringJoiner sql = new StringJoiner(" AND ");
        for (String key : keys) {
            String value = EncodingUtils.escapeSingleQuotes(partition.getOrDefault(key, ""));
            sql.add(
                    "CAST(%s AS STRING) = '%s'"
                            .formatted(EncodingUtils.escapeIdentifier(key), value));
        }
        return sql.toString();
    }

    /** Compiles each condition with Flink's code generator. */
    List<SourcePushDownSpec.Filter> compile(
            RowType storedType,
            Supplier<SpecializedFunction.ExpressionEvaluatorFactory> evaluators) {
        Function<String, DataTypes.Field> toField =
                name -> {
                    LogicalType type =
                            storedType.getTypeAt(storedType.getFieldIndex(name)).copy(true);
                    return DataTypes.FIELD(name, DataTypeUtils.toInternalDataType(type));
                };
        List<SourcePushDownSpec.Filter> filters = new ArrayList<>();
        for (Condition condition : conditions) {
            DataTypes.Field[] fields =
                    condition.columns().stream().map(toField).toArray(DataTypes.Field[]::new);
            var evaluator =
                    evaluators.get().createEvaluator(condition.sql(), DataTypes.BOOLEAN(), fields);
            var indexes = condition.columns().stream().map(storedType::getFieldIndex).toList();
            filters.add(new SourcePushDownSpec.Filter(evaluator, indexes));
        }
        return List.copyOf(filters);
    }
}

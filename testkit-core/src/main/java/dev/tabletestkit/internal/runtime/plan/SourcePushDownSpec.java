package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.data.event.ColumnMapping;
import dev.tabletestkit.internal.data.event.Event;
import java.io.IOException;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/**
 * The projection and filters that the planner pushed into a source.
 *
 * @param paths for each emitted column, its index in the stored row and then in nested rows
 * @param filters Flink's generated code for each filter that the source accepted
 */
public record SourcePushDownSpec(
        RowType storedType, List<List<Integer>> paths, List<Filter> filters)
        implements Serializable {
    /** A condition on the stored columns at the given indexes. */
    public record Filter(SpecializedFunction.ExpressionEvaluator condition, List<Integer> columns)
            implements Serializable {}

    /** Returns a function that maps a change to the emitted row, or to null if filtered out. */
    public Function<Event.Change, @Nullable GenericRowData> createEvaluator(RowType producedType) {
        List<String> storedNames = storedType.getFieldNames();
        List<String> producedNames = producedType.getFieldNames();
        IntPredicate isTopLevelColumn =
                i ->
                        paths.get(i).size() == 1
                                && storedNames
                                        .get(paths.get(i).getFirst())
                                        .equals(producedNames.get(i));
        if (filters.isEmpty() && IntStream.range(0, paths.size()).allMatch(isTopLevelColumn)) {
            return new ColumnMapping(producedType)::mapChange;
        }
        ColumnMapping fullMapping = new ColumnMapping(storedType);
        List<Predicate<GenericRowData>> conditions =
                filters.stream().map(SourcePushDownSpec::createEvaluator).toList();
        return change -> {
            GenericRowData row = fullMapping.mapChange(change);
            if (!conditions.stream().allMatch(condition -> condition.test(row))) {
                return null;
            }
            GenericRowData projected = new GenericRowData(row.getRowKind(), paths.size());
            for (int i = 0; i < paths.size(); i++) {
                projected.setField(i, getValueAt(row, storedType, paths.get(i)));
            }
            return projected;
        };
    }

    private static @Nullable Object getValueAt(RowData row, LogicalType type, List<Integer> path) {
        LogicalType field = type.getChildren().get(path.get(0));
        Object value = RowData.createFieldGetter(field.copy(true), path.get(0)).getFieldOrNull(row);
        return value == null || path.size() == 1
                ? value
                : getValueAt((RowData) value, field, path.subList(1, path.size()));
    }

    private static Predicate<GenericRowData> createEvaluator(Filter filter) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        MethodHandle condition;
        try {
            condition =
                    InstantiationUtil.clone(filter.condition(), loader)
                            .open(new FunctionContext(null, loader, null));
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
        return row -> {
            try {
                return Boolean.TRUE.equals(
                        condition.invokeWithArguments(
                                filter.columns().stream().map(row::getField).toArray()));
            } catch (Throwable e) {
                throw ExceptionUtils.<RuntimeException>rethrow(e);
            }
        };
    }
}

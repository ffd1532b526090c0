package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.flink.access.PlannerAccess;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.operations.ModifyOperation;

/**
 * Query properties that only the optimizer knows. They are read by reflection, because no public
 * API exposes them and the planner may have its own class loader.
 *
 * @param upsertKeys the upsert keys of the result, shortest first
 * @param timeAttributes the columns that are still time attributes. A query's schema keeps the
 *     marker after a join or an aggregation, although they materialize the attribute
 */
public record OptimizedQuery(List<List<String>> upsertKeys, Set<String> timeAttributes) {
    /** Optimizes an INSERT of the query into a sink that has the query's columns. */
    public static OptimizedQuery of(Planner planner, ModifyOperation insert) {
        List<String> columns = insert.getChild().getResolvedSchema().getColumnNames();
        PlannerAccess.BEFORE_TRANSLATION.invoke(planner);
        try {
            Object logical = PlannerAccess.TRANSLATE_TO_REL.invoke(planner, insert);
            Object sink = PlannerAccess.OPTIMIZE.invoke(planner, logical);
            Object query = PlannerAccess.GET_INPUT.invoke(sink, 0);
            return new OptimizedQuery(
                    findUpsertKeys(query, columns), findTimeAttributes(query, columns));
        } finally {
            PlannerAccess.AFTER_TRANSLATION.invoke(planner);
        }
    }

    private static Set<String> findTimeAttributes(Object query, List<String> columns) {
        var fields = PlannerAccess.GET_FIELDS.invoke(PlannerAccess.GET_ROW_TYPE.invoke(query));
        Class<?> timeType =
                PlannerAccess.TIME_INDICATOR_TYPE.resolve(query.getClass().getClassLoader());
        return IntStream.range(0, columns.size())
                .filter(index -> timeType.isInstance(fields.get(index).getValue()))
                .mapToObj(columns::get)
                .collect(Collectors.toSet());
    }

    private static List<List<String>> findUpsertKeys(Object query, List<String> columns) {
        Object cluster = PlannerAccess.GET_CLUSTER.invoke(query);
        Object metadata = PlannerAccess.GET_METADATA_QUERY.invoke(cluster);
        Set<Iterable<Integer>> keys = PlannerAccess.GET_UPSERT_KEYS.invoke(metadata, query);
        List<List<String>> namedKeys = new ArrayList<>();
        for (Iterable<Integer> key : keys == null ? Set.<Iterable<Integer>>of() : keys) {
            namedKeys.add(
                    StreamSupport.stream(key.spliterator(), false).map(columns::get).toList());
        }
        namedKeys.sort(
                Comparator.<List<String>>comparingInt(List::size).thenComparing(List::toString));
        return namedKeys;
    }
}

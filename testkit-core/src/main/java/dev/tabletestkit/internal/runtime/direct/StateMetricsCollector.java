package dev.tabletestkit.internal.runtime.direct;

import dev.tabletestkit.internal.data.codec.ValuePrinter;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.data.state.OperatorStateSummary;
import dev.tabletestkit.internal.flink.access.OperatorKind;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan;
import dev.tabletestkit.internal.runtime.direct.graph.Edge;
import dev.tabletestkit.internal.runtime.direct.graph.TransferMode;
import dev.tabletestkit.internal.runtime.direct.state.CrossAttemptState;
import dev.tabletestkit.internal.runtime.direct.state.KeyedStateReader;
import dev.tabletestkit.internal.runtime.direct.task.OperatorVertex;
import dev.tabletestkit.internal.runtime.plan.ScanSource;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.StateEntry;
import org.apache.flink.runtime.state.heap.StateTable;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;

/** Measures the keyed state of operators without modifying it. */
record StateMetricsCollector(
        DirectPlan plan, CrossAttemptState crossAttemptState, long now, ZoneId zone) {
    private static final int MAX_SAMPLE_KEYS = 3;

    /** Returns the metrics of one keyed node, summed over its subtasks. */
    OperatorStateSummary collectMetrics(List<OperatorVertex> subtasks) {
        DirectPlan.Node node = subtasks.get(0).node;
        Map<String, StateCounter> counters = new TreeMap<>();
        for (OperatorVertex subtask : subtasks) {
            for (KeyedStateReader state : subtask.getKeyedStates()) {
                counters.computeIfAbsent(state.name(), _ -> new StateCounter()).addState(state);
            }
        }
        List<OperatorStateSummary.Input> inputs = new ArrayList<>();
        for (int input = 0; input < node.template().inputSerializers().length; input++) {
            int inputIndex = input;
            Set<String> tables = new TreeSet<>();
            node.edges().stream()
                    .filter(edge -> edge.input == inputIndex)
                    .forEach(edge -> addUpstreamTables(edge, tables, new HashSet<>()));
            boolean hasRows =
                    subtasks.stream()
                            .map(subtask -> crossAttemptState.getLateTracker(node, subtask.subtask))
                            .anyMatch(tracker -> tracker.hasReceivedRows(inputIndex));
            inputs.add(new OperatorStateSummary.Input(List.copyOf(tables), hasRows));
        }
        List<OperatorStateSummary.NamedState> parts = new ArrayList<>();
        counters.forEach((name, counter) ->
                parts.add(
                        new OperatorStateSummary.NamedState(
                                name,
                                counter.entries,
                                counter.bytes,
                                counter.hasTtl || isClearedByTimers(subtasks.get(0)),
                                counter.keys.stream().toList())));
        return new OperatorStateSummary(
                plan.getPorts().sinks().stream()
                        .map(SinkPort::table)
                        .filter(table -> !table.equals(TableId.QUERY_RESULT))
                        .map(TableId::label)
                        .distinct()
                        .collect(Collectors.joining(", ")),
                node.getLabel(),
                node.clusterOperator()
                        .description()
                        .replaceFirst("(?s),? ?select=\\[.*", ")")
                        .replace("()", ""),
                inputs,
                parts);
    }

    /** Uses the planner's description, since an operator without input has no timers yet. */
    private boolean isClearedByTimers(OperatorVertex subtask) {
        DirectPlan.Node node = subtask.node;
        String description = node.clusterOperator().description();
        boolean jobHasTtl =
                !plan.getJobConfiguration()
                        .get(ExecutionConfigOptions.IDLE_STATE_RETENTION)
                        .isZero();
        if (OperatorKind.OVER_AGGREGATE.matchesName(node.name())) {
            return jobHasTtl || description.matches("(?s).*RANGE? BETWEEN \\d+ PRECEDING.*");
        }
        return (OperatorKind.TEMPORAL_JOIN.matchesName(node.name()) && jobHasTtl)
                || (OperatorKind.MATCH_RECOGNIZE.matchesName(node.name())
                        && subtask.hasWithinClause())
                || OperatorKind.TIME_BOUNDED.matchesName(node.name());
    }

    private void addUpstreamTables(Edge edge, Set<String> tables, Set<Integer> visited) {
        DirectPlan.Node upstream = plan.getNodes().get(edge.sourceIndex);
        if (upstream.template().operator() instanceof ScanSource scan) {
            tables.add(scan.getPort().table().label());
        }
        if (visited.add(edge.sourceIndex)) {
            upstream.edges()
                    .forEach(upstreamEdge -> addUpstreamTables(upstreamEdge, tables, visited));
        }
    }

    private final class StateCounter {
        final TreeSet<String> keys = new TreeSet<>();
        long entries;
        long bytes;

        boolean hasTtl;

        void addState(KeyedStateReader state) {
            hasTtl = state.ttlMillis() > 0;
            StateTable<Object, Object, Object> table = state.table();
            TypeSerializer<Object> keySerializer = table.getKeySerializer().duplicate();
            TypeSerializer<Object> namespaceSerializer = table.getNamespaceSerializer().duplicate();
            TypeSerializer<Object> valueSerializer = table.getStateSerializer().duplicate();
            DataOutputSerializer out = new DataOutputSerializer(256);
            for (StateEntry<Object, Object, Object> entry : table) {
                Object unexpired = state.withoutExpired(entry.getState(), now);
                int count = state.getEntries(unexpired).size();
                if (count == 0) {
                    continue;
                }
                try {
                    out.clear();
                    keySerializer.serialize(entry.getKey(), out);
                    namespaceSerializer.serialize(entry.getNamespace(), out);
                    valueSerializer.serialize(unexpired, out);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                entries += count;
                bytes += out.length();
                if (keys.size() < MAX_SAMPLE_KEYS) {
                    keys.add(formatKey(entry.getKey(), keySerializer));
                }
            }
        }
    }

    private String formatKey(Object key, TypeSerializer<?> serializer) {
        LogicalType[] types = TransferMode.findFieldTypes(serializer).orElse(null);
        if (types == null) {
            return String.valueOf(key);
        }
        Row row = RowDataConverter.of(RowType.of(types)).toExternal((RowData) key);
        return IntStream.range(0, types.length)
                .mapToObj(i -> new ValuePrinter(types[i], zone).print(row.getField(i)))
                .collect(Collectors.joining(", ", "[", "]"));
    }
}

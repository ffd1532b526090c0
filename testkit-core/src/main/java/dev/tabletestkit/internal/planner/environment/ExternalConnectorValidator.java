package dev.tabletestkit.internal.planner.environment;

import dev.tabletestkit.internal.runtime.plan.SourceSinkInspector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.api.ValidationException;

/** Rejects a launched job's DataStream sources and sinks that may access external systems. */
final class ExternalConnectorValidator {
    private final Set<String> realConnectors;

    /** Id ranges (first to last) of the transformations that the planner created for tables. */
    private final NavigableMap<Integer, Integer> plannedIdRanges = new TreeMap<>();

    ExternalConnectorValidator(Set<String> realConnectors) {
        this.realConnectors = realConnectors;
    }

    <T> T runPlanner(Supplier<T> planner) {
        int firstId = Transformation.getNewNodeId();
        try {
            return planner.get();
        } finally {
            // The planner is re-entered for views, and the outer range contains the inner ones.
            plannedIdRanges.tailMap(firstId).clear();
            plannedIdRanges.put(firstId, Transformation.getNewNodeId());
        }
    }

    void validate(List<Transformation<?>> roots) {
        Set<Integer> visited = new HashSet<>();
        Deque<Transformation<?>> pending = new ArrayDeque<>(roots);
        while (!pending.isEmpty()) {
            Transformation<?> next = pending.remove();
            if (visited.add(next.getId())) {
                pending.addAll(next.getInputs());
                Map.Entry<Integer, Integer> range = plannedIdRanges.floorEntry(next.getId());
                if (range == null || range.getValue() < next.getId()) {
                    SourceSinkInspector.findSourceOrSink(next)
                            .ifPresent(connector -> validateConnector(connector, next.getName()));
                }
            }
        }
    }

    private void validateConnector(Object connector, String name) {
        if (!SourceSinkInspector.isInProcess(connector)
                && !realConnectors.contains(name)
                && !RealConnectorMatcher.matchesClass(realConnectors, connector.getClass())) {
            throw new ValidationException(
                    "The job's DataStream source or sink \"%s\" (%s) may access an external system. Only tables are replaced by stand-ins. To run it unchanged, list its name or class in realConnectors."
                            .formatted(name, connector.getClass().getName()));
        }
    }
}

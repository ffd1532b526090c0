package dev.tabletestkit.internal.runtime.direct.state;

import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.Node;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.NodeParallelism;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.RoundRobinOperatorStateRepartitioner;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.OperatorStateHandle;

/** The state of each subtask of each node, by the node's index. */
public record JobSnapshot(Map<Integer, List<OperatorSubtaskState>> byNode) {
    /** Returns whether the node has run before, even if its state is empty. */
    public boolean containsNode(Node node) {
        return byNode.containsKey(node.index());
    }

    /** Redistributes a node's state among its subtasks, as Flink does on restore. */
    public List<OperatorSubtaskState> redistributeState(Node node, NodeParallelism parallelism) {
        List<OperatorSubtaskState> oldStates = byNode.getOrDefault(node.index(), List.of());
        if (oldStates.isEmpty() || (oldStates.size() == 1 && parallelism.subtasks() == 1)) {
            return oldStates;
        }
        var managed =
                repartition(oldStates, OperatorSubtaskState::getManagedOperatorState, parallelism);
        var raw = repartition(oldStates, OperatorSubtaskState::getRawOperatorState, parallelism);
        List<OperatorSubtaskState> newStates = new ArrayList<>();
        for (int i = 0; i < parallelism.subtasks(); i++) {
            KeyGroupRange range =
                    KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                            parallelism.keyGroups(), parallelism.subtasks(), i);
            var managedKeyed =
                    intersectKeyGroups(
                            range, oldStates, OperatorSubtaskState::getManagedKeyedState);
            var rawKeyed =
                    intersectKeyGroups(range, oldStates, OperatorSubtaskState::getRawKeyedState);
            newStates.add(
                    OperatorSubtaskState.builder()
                            .setManagedOperatorState(new StateObjectCollection<>(managed.get(i)))
                            .setRawOperatorState(new StateObjectCollection<>(raw.get(i)))
                            .setManagedKeyedState(managedKeyed)
                            .setRawKeyedState(rawKeyed)
                            .build());
        }
        return newStates;
    }

    private static List<List<OperatorStateHandle>> repartition(
            List<OperatorSubtaskState> oldStates,
            Function<OperatorSubtaskState, StateObjectCollection<OperatorStateHandle>> getHandles,
            NodeParallelism parallelism) {
        return RoundRobinOperatorStateRepartitioner.INSTANCE.repartitionState(
                oldStates.stream().map(state -> getHandles.apply(state).asList()).toList(),
                oldStates.size(),
                parallelism.subtasks());
    }

    private static StateObjectCollection<KeyedStateHandle> intersectKeyGroups(
            KeyGroupRange range,
            List<OperatorSubtaskState> oldStates,
            Function<OperatorSubtaskState, StateObjectCollection<KeyedStateHandle>> getHandles) {
        return new StateObjectCollection<>(
                oldStates.stream()
                        .flatMap(state -> getHandles.apply(state).stream())
                        .map(handle -> handle.getIntersection(range))
                        .filter(Objects::nonNull)
                        .toList());
    }
}

package dev.tabletestkit.internal.runtime.direct.state;

import dev.tabletestkit.internal.connector.profile.ConnectorAbility;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan;
import dev.tabletestkit.internal.runtime.plan.ScanSource;
import dev.tabletestkit.internal.runtime.plan.WriteOperator;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;

/** The plan, state and state schemas of a job that was stopped for an upgrade. */
public final class Savepoint {
    final DirectPlan plan;
    final JobSnapshot state;
    final Map<Integer, OperatorStateSchema> stateSchemas;

    public Savepoint(
            DirectPlan plan, JobSnapshot state, Map<Integer, OperatorStateSchema> stateSchemas) {
        this.plan = plan;
        this.state = state;
        this.stateSchemas = stateSchemas;
    }

    /** Returns whether a real savepoint would have state for the node, such as offsets. */
    boolean hasStateFor(DirectPlan.Node node) {
        if (node.template().operator() instanceof ScanSource scan) {
            return !scan.getPort().abilities().contains(ConnectorAbility.STATELESS);
        }
        if (node.template().operator() instanceof WriteOperator write) {
            return write.getStage().stateful();
        }
        return state.byNode().getOrDefault(node.index(), List.of()).stream()
                .anyMatch(OperatorSubtaskState::hasState);
    }
}

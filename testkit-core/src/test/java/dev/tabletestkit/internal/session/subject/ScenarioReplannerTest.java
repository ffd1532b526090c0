package dev.tabletestkit.internal.session.subject;

import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.scenario.JobDefinition;
import dev.tabletestkit.internal.runtime.scenario.JobSpec;
import dev.tabletestkit.internal.runtime.scenario.PlanningTarget;
import java.util.List;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;
import org.junit.jupiter.api.Test;

class ScenarioReplannerTest {
    private record FailingDefinition(RuntimeException thrown) implements JobDefinition {
        @Override
        public Plan planFor(PlanningTarget target) {
            throw thrown;
        }

        @Override
        public List<List<String>> getUpsertKeys() {
            return List.of();
        }

        @Override
        public List<String> findNonDeterministicUpdates() {
            return List.of();
        }
    }

    @SuppressWarnings("NullAway") // Replanning does not read the previous plan.
    private static Plan replan(RuntimeException thrown) {
        return new ScenarioReplanner(PlanningTarget.forCluster(1), "The MiniCluster")
                .replan(new JobSpec(1, null, new FailingDefinition(thrown)));
    }

    @Test
    void reportsFlinkRejectionAsUnsupported() {
        assertFailure(FailureKind.UNSUPPORTED, () -> replan(new TableException("no such plan")))
                .hasFactContaining("reason", "no such plan");
    }

    @Test
    void propagatesKitBugEvenIfFlinkWrapsIt() {
        RuntimeException bug = new IllegalStateException("bug");
        for (RuntimeException thrown : List.of(bug, new ValidationException("wrapper", bug))) {
            assertThatThrownBy(() -> replan(thrown)).isSameAs(thrown);
        }
    }
}

package dev.tabletestkit.junit5.internal;

import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.FlinkTableTest;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;

/** Preloads Flink's planner in the background when a test plan starts. */
public final class PlannerWarmUp implements TestExecutionListener {

    /** For the service loader. */
    public PlannerWarmUp() {}

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        if (needsPlanner(plan)) {
            TableKit.warmUp();
        }
    }

    // Other engines may name classes and methods that cannot be loaded.
    static boolean needsPlanner(TestPlan plan) {
        return plan.getRoots().stream()
                .flatMap(root -> plan.getDescendants(root).stream())
                .filter(node -> node.getUniqueId().contains("[engine:junit-jupiter]"))
                .flatMap(node -> node.getSource().stream())
                .anyMatch(PlannerWarmUp::isFlinkTableTest);
    }

    private static boolean isFlinkTableTest(TestSource source) {
        return (source instanceof ClassSource type
                        && isAnnotated(type.getJavaClass(), FlinkTableTest.class))
                || (source instanceof MethodSource method
                        && isAnnotated(method.getJavaMethod(), FlinkTableTest.class));
    }
}

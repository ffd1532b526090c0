package dev.tabletestkit.engine;

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.table.functions.ScalarFunction;

/** Counts the planner's calls of isDeterministic(). eval adds its own call count. */
public class PlannerSpy extends ScalarFunction {

    public static final AtomicInteger PLANNER_CALLS = new AtomicInteger();

    private static final String FLINK_PLANNER_PACKAGE = "org.apache.flink.table.planner.";

    private int calls;

    @Override
    public boolean isDeterministic() {
        if (StackWalker.getInstance()
                .walk(frames ->
                        frames.anyMatch(
                                frame -> frame.getClassName().startsWith(FLINK_PLANNER_PACKAGE)))) {
            PLANNER_CALLS.incrementAndGet();
        }
        return true;
    }

    public int eval(Integer value) {

        return value + calls++;
    }
}

package dev.tabletestkit.internal.runtime.plan;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INTERVAL_JOIN_TYPE;

import org.apache.flink.table.runtime.operators.join.interval.ProcTimeIntervalJoin;
import org.apache.flink.table.runtime.operators.over.ProcTimeRangeBoundedPrecedingFunction;
import org.apache.flink.table.runtime.operators.sort.ProcTimeSortOperator;
import org.apache.flink.table.runtime.operators.window.groupwindow.assigners.GroupWindowAssigner;
import org.apache.flink.table.runtime.operators.window.groupwindow.assigners.InternalTimeWindowAssigner;
import org.apache.flink.table.runtime.operators.window.tvf.common.WindowAssigner;
import org.apache.flink.table.runtime.operators.window.tvf.operator.AlignedWindowTableFunctionOperator;
import org.jspecify.annotations.Nullable;

/** Statically detects operators that buffer rows until a processing-time timer fires. */
final class ProcessingTimeOperators {

    private ProcessingTimeOperators() {}

    /** Checks {@code component}, one of the objects that {@code operator} references. */
    static boolean buffersRows(@Nullable Object operator, Object component) {
        return switch (component) {
            case WindowAssigner assigner -> !assigner.isEventTime();
            // A window function without an aggregate only adds window columns to each row.
            case GroupWindowAssigner<?> assigner ->
                    !assigner.isEventTime()
                            && component instanceof InternalTimeWindowAssigner
                            && !(operator instanceof AlignedWindowTableFunctionOperator);
            case ProcTimeIntervalJoin join -> INTERVAL_JOIN_TYPE.get(join).isOuter();
            case ProcTimeSortOperator _, ProcTimeRangeBoundedPrecedingFunction<?> _ -> true;
            default -> false;
        };
    }
}

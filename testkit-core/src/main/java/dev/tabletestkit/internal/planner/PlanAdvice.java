package dev.tabletestkit.internal.planner;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.ExplainFormat;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.operations.ModifyOperation;

/** Extracts the warnings from Flink's plan advice. All concern non-deterministic updates. */
public final class PlanAdvice {
    private static final Pattern WARNING =
            Pattern.compile(
                    "(?ms)^advice\\[\\d+]: \\[WARNING] (.*?)(?=^advice\\[|^== Optimized Execution Plan ==)");

    private PlanAdvice() {}

    public static List<String> getWarnings(Planner planner, List<ModifyOperation> inserts) {
        String plan =
                planner.explain(
                        List.copyOf(inserts), ExplainFormat.TEXT, ExplainDetail.PLAN_ADVICE);
        return WARNING.matcher(plan).results().map(match -> match.group(1).strip()).toList();
    }
}

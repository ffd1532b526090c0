package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.planner.environment.PlanFileStore;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.api.internal.TableResultImpl;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.flink.table.operations.CompileAndExecutePlanOperation;
import org.apache.flink.table.operations.ExecutableOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.command.ExecutePlanOperation;
import org.apache.flink.table.operations.ddl.CompilePlanOperation;
import org.jspecify.annotations.Nullable;

/**
 * Executes COMPILE PLAN and EXECUTE PLAN against the kit's in-memory plan files.
 *
 * @param inserts the operation to compile, or null
 * @param ifNotExists whether an existing plan is kept instead of being recompiled
 */
record PlanFileOperation(
        PlanningService planning,
        String path,
        @Nullable Operation inserts,
        boolean ifNotExists,
        boolean executes)
        implements ExecutableOperation {

    /** Replaces a plan file operation, and returns any other operation unchanged. */
    static Operation rewrite(Operation operation, PlanningService planning) {
        return switch (operation) {
            case CompilePlanOperation op ->
                    new PlanFileOperation(
                            planning,
                            op.getFilePath(),
                            op.getOperation(),
                            op.isIfNotExists(),
                            false);
            case CompileAndExecutePlanOperation op ->
                    new PlanFileOperation(
                            planning, op.getFilePath(), op.getOperation(), true, true);
            case ExecutePlanOperation op ->
                    new PlanFileOperation(planning, op.getFilePath(), null, true, true);
            default -> operation;
        };
    }

    @Override
    public TableResultInternal execute(ExecutableOperation.Context context) {
        PlanFileStore files = planning.getComponents().getPlanFiles();
        ClassLoader classpath = planning.getComponents().getClassLoader();
        CompiledPlanManager plans = planning.getCompiledPlans();
        if (inserts != null && !(ifNotExists && files.find(path, classpath).isPresent())) {
            var config = planning.getComponents().getConfig();
            if (files.wasWritten(path) && !config.get(TableConfigOptions.PLAN_FORCE_RECOMPILE)) {
                throw new TableException(
                        "Cannot overwrite the plan file '%s'. Use another path, or set '%s' to true."
                                .formatted(path, TableConfigOptions.PLAN_FORCE_RECOMPILE.key()));
            }
            var plan = planning.getPlanner().compilePlan(DeferredStatement.getInserts(inserts));
            files.write(path, plans.getPlanJson(plan));
        }
        return executes
                ? planning.getEnvironment().executePlan(plans.load(files.read(path, classpath)))
                : TableResultImpl.TABLE_RESULT_OK;
    }

    @Override
    public String asSummaryString() {
        return (executes ? "EXECUTE PLAN " : "COMPILE PLAN ") + path;
    }
}

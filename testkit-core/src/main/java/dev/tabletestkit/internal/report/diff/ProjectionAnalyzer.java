package dev.tabletestkit.internal.report.diff;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.operations.FilterQueryOperation;
import org.apache.flink.table.operations.ProjectQueryOperation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.SourceQueryOperation;

/** Finds columns replaced under the same name and type, which a schema does not show. */
public final class ProjectionAnalyzer {

    private ProjectionAnalyzer() {}

    /**
     * Returns the columns of {@code after} that are not copies of the same-named columns of {@code
     * before}. Empty unless only Table API projections and filters connect the tables.
     */
    public static Set<String> findRecomputedColumns(Table before, Table after) {
        List<ProjectQueryOperation> projections = new ArrayList<>();
        QueryOperation operation = after.getQueryOperation();
        while (!isSameOperation(operation, before.getQueryOperation())) {
            if (operation instanceof ProjectQueryOperation projection) {
                projections.add(projection);
            } else if (!(operation instanceof FilterQueryOperation)) {
                return Set.of();
            }
            operation = operation.getChildren().get(0);
        }
        Set<String> recomputed = new HashSet<>(after.getResolvedSchema().getColumnNames());
        recomputed.removeIf(name -> isCopied(name, projections));
        return Set.copyOf(recomputed);
    }

    private static boolean isCopied(String column, List<ProjectQueryOperation> projections) {
        String name = column;
        for (ProjectQueryOperation projection : projections) {
            int index = projection.getResolvedSchema().getColumnNames().indexOf(name);
            ResolvedExpression expression = projection.getProjectList().get(index);
            while (expression instanceof CallExpression call
                    && call.getFunctionDefinition().equals(BuiltInFunctionDefinitions.AS)) {
                expression = call.getResolvedChildren().get(0);
            }
            if (!(expression instanceof FieldReferenceExpression field)) {
                return false;
            }
            name = field.getName();
        }
        return name.equals(column);
    }

    private static boolean isSameOperation(QueryOperation left, QueryOperation right) {
        // Each call of from(name) creates a new operation instance.
        return left.equals(right)
                || (left instanceof SourceQueryOperation
                        && left.asSummaryString().equals(right.asSummaryString()));
    }
}

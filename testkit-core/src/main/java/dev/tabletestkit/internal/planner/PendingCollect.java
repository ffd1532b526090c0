package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.data.codec.ExternalTypes;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import java.util.AbstractList;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.operations.CollectModifyOperation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.types.DataType;

/**
 * Placeholder that {@link DeferringPlanner} returns for collect() and print(), so that the kit
 * plans and runs the query.
 */
final class PendingCollect extends AbstractList<Transformation<?>> {
    final QueryOperation query;
    final CollectResultProvider resultProvider;

    PendingCollect(CollectModifyOperation operation, PlannerProvider planners) {
        query = operation.getChild();
        DataType type =
                ExternalTypes.of(RowDataConverter.getRowType(ResultTable.getResultSchema(query)));
        resultProvider = new CollectResultProvider(type, planners);
        operation.setConsumedDataType(type);
        operation.setSelectResultProvider(resultProvider);
    }

    @Override
    public Transformation<?> get(int index) {
        throw new IndexOutOfBoundsException(index);
    }

    @Override
    public int size() {
        return 0;
    }
}

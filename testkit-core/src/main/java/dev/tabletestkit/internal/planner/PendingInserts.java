package dev.tabletestkit.internal.planner;

import java.util.AbstractList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.operations.ModifyOperation;
import org.jspecify.annotations.Nullable;

/**
 * Placeholder that {@link DeferringPlanner} returns for INSERTs or a compiled plan. {@link
 * InterceptingExecutor} takes the job from it, so that the kit can hold the job or reuse a plan.
 * Reading its elements triggers planning.
 */
final class PendingInserts extends AbstractList<Transformation<?>> {
    final List<ModifyOperation> operations;

    /** The operations, or the JSON of a compiled plan. */
    final Object identity;

    private final int sinkCount;
    private final Supplier<List<Transformation<?>>> translator;
    private @Nullable List<Transformation<?>> transformations;

    PendingInserts(
            List<ModifyOperation> operations,
            Object identity,
            int sinkCount,
            Supplier<List<Transformation<?>>> translator) {
        this.operations = operations;
        this.identity = identity;
        this.sinkCount = sinkCount;
        this.translator = translator;
    }

    private List<Transformation<?>> getTransformations() {
        if (transformations == null) {
            transformations = translator.get();
        }
        return transformations;
    }

    @Override
    public Transformation<?> get(int index) {
        return getTransformations().get(index);
    }

    @Override
    public Iterator<Transformation<?>> iterator() {
        return getTransformations().iterator();
    }

    /** Flink calls this to give an INSERT's result one column per sink. */
    @Override
    public int size() {
        return transformations == null ? sinkCount : transformations.size();
    }
}

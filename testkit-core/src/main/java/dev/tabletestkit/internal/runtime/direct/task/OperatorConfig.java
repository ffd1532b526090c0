package dev.tabletestkit.internal.runtime.direct.task;

import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.Node;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.NodeComponents;
import java.io.Serializable;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.memory.ManagedMemoryUseCase;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.jspecify.annotations.Nullable;

/** A {@code StreamConfig} that holds objects instead of deserializing them on each read. */
@SuppressWarnings({"serial", "unchecked"})
public final class OperatorConfig extends StreamConfig {

    private static final long serialVersionUID = 1L;

    private final NodeComponents components;
    private final double memoryFraction;

    OperatorConfig(Node node, NodeComponents components, double memoryFraction) {
        super(new Configuration());
        this.components = components;
        this.memoryFraction = memoryFraction;
        setOperatorID(getOperatorId(node));
        setOperatorName(node.name());
        // The index is also the mailbox priority: an operator yields only to later ones.
        setChainIndex(node.index());
    }

    public static OperatorID getOperatorId(Node node) {
        return new OperatorID(node.index(), 0);
    }

    @Override
    public <I, K extends Serializable> @Nullable KeySelector<I, K> getStatePartitioner(
            int input, ClassLoader loader) {
        KeySelector<?, ?>[] selectors = components.keySelectors();
        return input < selectors.length ? (KeySelector<I, K>) selectors[input] : null;
    }

    @Override
    public <K> @Nullable TypeSerializer<K> getStateKeySerializer(ClassLoader loader) {
        return DirectPlan.duplicateSerializer(components.keySerializer());
    }

    @Override
    public <T> @Nullable TypeSerializer<T> getTypeSerializerIn(int input, ClassLoader loader) {
        return DirectPlan.duplicateSerializer(components.inputSerializers()[input]);
    }

    @Override
    public <T> @Nullable TypeSerializer<T> getTypeSerializerOut(ClassLoader loader) {
        return DirectPlan.duplicateSerializer(components.outputSerializer());
    }

    @Override
    public double getManagedMemoryFractionOperatorUseCaseOfSlot(
            ManagedMemoryUseCase useCase,
            Configuration jobConfig,
            Configuration taskManagerConfig,
            ClassLoader loader) {
        return useCase == ManagedMemoryUseCase.OPERATOR ? memoryFraction : 0;
    }
}

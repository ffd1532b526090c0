package dev.tabletestkit.internal.runtime.direct.task;

import dev.tabletestkit.internal.runtime.direct.channel.Vertex;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.Node;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.NodeComponents;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.accumulators.SerializedListAccumulator;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.streaming.api.operators.collect.CollectSinkFunction;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * The sink of executeAndCollect(). It stores its elements in the accumulator that Flink's iterator
 * reads for a finished job.
 */
public final class CollectVertex extends Vertex {
    private final HostTask task;
    private final DataOutputSerializer buffer = new DataOutputSerializer(64);
    private final List<byte[]> elements = new ArrayList<>();

    public CollectVertex(Node node, NodeComponents parts, HostTask task) {
        super(node, parts, task.getSubtaskIndex());
        this.task = task;
    }

    @Override
    @SuppressWarnings("unchecked")
    public void processRow(int input, StreamRecord<Object> element) throws IOException {
        buffer.clear();
        ((TypeSerializer<Object>) components.inputSerializers()[0])
                .serialize(element.getValue(), buffer);
        elements.add(buffer.getCopyOfBuffer());
    }

    @Override
    public void finish() throws IOException {
        SerializedListAccumulator<byte[]> result = new SerializedListAccumulator<>();
        result.add(
                CollectSinkFunction.serializeAccumulatorResult(0, "direct", 0, elements),
                BytePrimitiveArraySerializer.INSTANCE);
        var accumulators = task.getTaskEnvironment().getAccumulatorRegistry().getUserMap();
        accumulators.put((String) components.operator(), result);
    }
}

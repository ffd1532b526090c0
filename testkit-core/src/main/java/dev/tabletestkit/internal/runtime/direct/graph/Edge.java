package dev.tabletestkit.internal.runtime.direct.graph;

import dev.tabletestkit.internal.flink.serialization.SerializedTemplate;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.runtime.partitioner.ConfigurableStreamPartitioner;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;
import org.apache.flink.streaming.runtime.partitioner.GlobalPartitioner;
import org.apache.flink.streaming.runtime.partitioner.RebalancePartitioner;
import org.apache.flink.streaming.runtime.partitioner.ShufflePartitioner;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** An input edge of a node in a {@link DirectPlan}. */
public final class Edge {
    /** How rows are assigned to the subtasks of the target. */
    public enum Routing {
        FORWARD,
        RESCALE,
        ROUND_ROBIN,
        BROADCAST,
        PARTITIONER
    }

    public final int sourceIndex;
    public final int input;
    public final @Nullable OutputTag<?> sideOutput;
    public final TransferMode transferMode;
    public final Routing routing;

    private final StreamPartitioner<?> partitioner;
    private @Nullable SerializedTemplate serializedPartitioner;

    Edge(StreamEdge edge, StreamGraph graph, int sourceIndex, boolean chained) {
        this.sourceIndex = sourceIndex;

        // Flink numbers the only input 0, and several inputs from 1.
        input = Math.max(0, edge.getTypeNumber() - 1);
        sideOutput = edge.getOutputTag();
        transferMode = TransferMode.of(edge, graph, chained);
        partitioner = edge.getPartitioner();
        routing =
                switch (partitioner) {
                    case ForwardPartitioner<?> _ -> Routing.FORWARD;
                    case StreamPartitioner<?> _ when partitioner.isPointwise() -> Routing.RESCALE;
                    // Flink's partitioners choose a random first channel, or a random one per row.
                    case RebalancePartitioner<?> _, ShufflePartitioner<?> _ -> Routing.ROUND_ROBIN;
                    default -> partitioner.isBroadcast() ? Routing.BROADCAST : Routing.PARTITIONER;
                };
    }

    /** Returns whether the target can be parallel even if the source has one subtask. */
    boolean redistributesRows() {
        return routing != Routing.FORWARD && !(partitioner instanceof GlobalPartitioner);
    }

    /** Returns a copy of Flink's partitioner. Serialized lazily, for parallel runs only. */
    @SuppressWarnings("unchecked")
    public synchronized StreamPartitioner<Object> copyPartitioner(int subtasks, int keyGroups)
            throws IOException, ClassNotFoundException {
        if (serializedPartitioner == null) {
            serializedPartitioner = new SerializedTemplate(partitioner, UnaryOperator.identity());
        }
        var copy =
                (StreamPartitioner<Object>) serializedPartitioner.newCopy(UnaryOperator.identity());
        if (copy instanceof ConfigurableStreamPartitioner configurable) {
            configurable.configure(keyGroups);
        }
        copy.setup(subtasks);
        return copy;
    }
}

package dev.tabletestkit.internal.runtime.plan;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.NODE_MAX_PARALLELISM;
import static org.apache.flink.streaming.api.graph.StreamingJobGraphGenerator.isChainable;

import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.streaming.api.graph.StreamNode;

/** A job's operators as on a cluster, with the ids that a savepoint stores state under. */
public record JobTopology(Map<Integer, Operator> byNode) {

    /**
     * One operator.
     *
     * @param description the planner's description, without the node number
     * @param maxParallelism -1 if Flink derives it
     * @param inputs the ids of its input operators
     * @param chained whether it is chained to its input
     */
    public record Operator(
            String id,
            String name,
            String description,
            int parallelism,
            int maxParallelism,
            List<String> inputs,
            boolean chained,
            boolean keyed) {}

    public static JobTopology of(StreamGraph graph) {
        Map<Integer, byte[]> hashes =
                new StreamGraphHasherV2().traverseStreamGraphAndGenerateHashes(graph);
        IntFunction<String> toId =
                node -> HexFormat.of().formatHex(Objects.requireNonNull(hashes.get(node)));
        Map<Integer, Operator> operators = new TreeMap<>();
        for (StreamNode node : graph.getStreamNodes()) {
            List<StreamEdge> edges = node.getInEdges();
            String id = node.getUserHash() != null ? node.getUserHash() : toId.apply(node.getId());
            String name = node.getOperatorName();
            String description = Objects.requireNonNullElse(node.getOperatorDescription(), name);
            boolean chained = edges.size() == 1 && isChainable(edges.getFirst(), graph);
            operators.put(
                    node.getId(),
                    new Operator(
                            id,
                            name,
                            description.replaceFirst("^\\[\\d+]:", ""),
                            node.getParallelism(),
                            NODE_MAX_PARALLELISM.get(node),
                            edges.stream().map(edge -> toId.apply(edge.getSourceId())).toList(),
                            chained,
                            node.getStateKeySerializer() != null));
        }
        return new JobTopology(Collections.unmodifiableMap(operators));
    }

    public Operator of(StreamNode node) {
        return Objects.requireNonNull(byNode.get(node.getId()));
    }
}

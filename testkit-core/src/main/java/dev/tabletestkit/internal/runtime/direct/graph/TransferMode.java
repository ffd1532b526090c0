package dev.tabletestkit.internal.runtime.direct.graph;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.ROW_FIELD_TYPES;

import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.flink.access.OperatorKind;
import dev.tabletestkit.internal.runtime.plan.StandInWatermarkAssigner;
import dev.tabletestkit.internal.runtime.plan.StreamGraphAnalysis;
import dev.tabletestkit.internal.runtime.plan.WriteOperator;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** How a row is passed along an edge. */
public enum TransferMode {
    /** Used where a cluster would send the row over the network. */
    SERIALIZE,

    /** Used where a cluster would chain the operators. */
    COPY,

    /** Used with object reuse, or if the only consumer cannot retain or mutate the row. */
    SHARE;

    static TransferMode of(StreamEdge edge, StreamGraph graph, boolean chained) {
        StreamNode target = graph.getTargetVertex(edge);
        if (target.getInEdges().size() > 1
                || !(edge.getPartitioner() instanceof ForwardPartitioner)) {
            return SERIALIZE;
        }
        if (!chained) {
            return COPY;
        }
        // A real sink encodes a row immediately, but a stand-in retains it.
        if (graph.getExecutionConfig().isObjectReuseEnabled()
                && !(StreamGraphAnalysis.getOperator(target) instanceof WriteOperator)) {
            return SHARE;
        }
        boolean safeToShare =
                graph.getSourceVertex(edge).getOutEdges().size() == 1
                        && neverRetainsRows(target)
                        && hasOnlyImmutableValues(target.getTypeSerializersIn()[0]);
        return safeToShare ? SHARE : COPY;
    }

    private static boolean neverRetainsRows(StreamNode node) {
        return switch (StreamGraphAnalysis.getOperator(node)) {
            case WriteOperator write -> write.getPort().table().equals(TableId.QUERY_RESULT);
            case StandInWatermarkAssigner _ -> true;
            case null, default ->
                    OperatorKind.CALC_OR_CONSTRAINT_ENFORCER.matchesName(node.getOperatorName());
        };
    }

    private static boolean hasOnlyImmutableValues(TypeSerializer<?> serializer) {
        return findFieldTypes(serializer)
                .filter(types -> Stream.of(types).allMatch(TransferMode::isImmutable))
                .isPresent();
    }

    private static boolean isImmutable(LogicalType type) {
        return type.is(LogicalTypeRoot.BOOLEAN)
                || type.isAnyOf(
                        LogicalTypeFamily.NUMERIC,
                        LogicalTypeFamily.CHARACTER_STRING,
                        LogicalTypeFamily.DATETIME);
    }

    public static Optional<LogicalType[]> findFieldTypes(TypeSerializer<?> serializer) {
        return serializer instanceof RowDataSerializer
                ? Optional.of(ROW_FIELD_TYPES.get(serializer))
                : Optional.empty();
    }
}

package dev.tabletestkit.internal.runtime.plan;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.NODE_OPERATOR_FACTORY;

import dev.tabletestkit.internal.connector.profile.ConnectorAbility;
import dev.tabletestkit.internal.flink.access.OperatorKind;
import java.util.Optional;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.operators.wmassigners.WatermarkAssignerOperatorFactory;

/** Replaces operators around a stand-in's scan where the planner has no extension point. */
final class StandInNodeRewriter {

    private StandInNodeRewriter() {}

    static void rewriteNodes(StreamGraph graph) {
        for (StreamNode node : graph.getStreamNodes()) {
            if (StreamGraphAnalysis.getOperator(node) instanceof ScanSource scan
                    && scan.getPort().abilities().contains(ConnectorAbility.LEGACY_SOURCE)) {
                NODE_OPERATOR_FACTORY.set(node, new LegacyScanFactory(scan));
            } else if (node.getOperatorFactory()
                            instanceof WatermarkAssignerOperatorFactory assigner
                    && findUpstreamScan(node, graph).isPresent()) {
                StreamOperatorFactory<RowData> replacement =
                        SimpleOperatorFactory.of(new StandInWatermarkAssigner(assigner));
                replacement.setChainingStrategy(assigner.getChainingStrategy());
                NODE_OPERATOR_FACTORY.set(node, replacement);
            }
        }
    }

    /** Returns the stand-in scan that supplies all the node's input via planner operators. */
    static Optional<StreamNode> findUpstreamScan(StreamNode node, StreamGraph graph) {
        StreamNode upstream = node;
        while (upstream.getInEdges().size() == 1
                && !OperatorKind.TABLE_TO_DATA_STREAM.matchesName(upstream.getOperatorName())) {
            upstream = graph.getSourceVertex(upstream.getInEdges().get(0));
        }
        return Optional.of(upstream)
                .filter(source -> StreamGraphAnalysis.getOperator(source) instanceof ScanSource);
    }

    private static final class LegacyScanFactory extends SourceOperatorFactory<RowData> {
        private static final long serialVersionUID = 1L;

        LegacyScanFactory(ScanSource scan) {
            super(scan, WatermarkStrategy.noWatermarks());
        }

        @Override
        public boolean isLegacySource() {
            return true;
        }
    }
}

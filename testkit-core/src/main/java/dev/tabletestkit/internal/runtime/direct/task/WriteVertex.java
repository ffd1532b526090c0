package dev.tabletestkit.internal.runtime.direct.task;

import dev.tabletestkit.internal.runtime.direct.channel.Vertex;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.Node;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.NodeComponents;
import dev.tabletestkit.internal.runtime.plan.JobIoContext;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.plan.WriteOperator;
import dev.tabletestkit.internal.runtime.schedule.ChannelQueue;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** The sink of a stand-in. */
public final class WriteVertex extends Vertex {

    private final SinkPort port;
    private final JobIoContext ioContext;
    private final @Nullable ChannelQueue sinkQueue;

    public WriteVertex(
            Node node,
            NodeComponents parts,
            int subtask,
            JobIoContext ioContext,
            @Nullable ChannelQueue sinkQueue) {
        super(node, parts, subtask);
        this.sinkQueue = sinkQueue;
        port = ((WriteOperator) parts.operator()).getPort();
        this.ioContext = ioContext;
    }

    @Override
    public void processRow(int input, StreamRecord<Object> element) {
        RowData row = (RowData) element.getValue();
        if (sinkQueue == null) {
            ioContext.write(port, row);
        } else {
            sinkQueue.addRow(row, port.getType(), ioContext.deferWrite(port, row));
        }
    }
}

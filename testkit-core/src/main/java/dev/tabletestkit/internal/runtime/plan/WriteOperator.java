package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.connector.profile.SinkStageSpec;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;

/**
 * One operator of a stand-in's sink. The first one writes; the others only reproduce the real
 * sink's topology. The direct engine reads their fields instead of running them.
 */
public final class WriteOperator extends AbstractStreamOperator<RowData>
        implements OneInputStreamOperator<RowData, RowData> {
    private static final long serialVersionUID = 1L;

    private final SinkPort port;
    private final JobIoContextHandle contextHandle;
    private final SinkStageSpec stage;
    private final boolean writer;
    private final RowDataSerializer serializer;

    WriteOperator(
            SinkPort port, JobIoContextHandle contextHandle, SinkStageSpec stage, boolean writer) {
        this.port = port;
        this.contextHandle = contextHandle;
        this.stage = stage;
        this.writer = writer;
        serializer = new RowDataSerializer(RowDataConverter.toNullable(port.getType()));
    }

    public SinkStageSpec getStage() {
        return stage;
    }

    public boolean isWriter() {
        return writer;
    }

    public SinkPort getPort() {
        return port;
    }

    @Override
    public void processElement(StreamRecord<RowData> element) {
        contextHandle
                .resolveContext(getMetricGroup())
                .write(port, serializer.copy(element.getValue()));
    }
}

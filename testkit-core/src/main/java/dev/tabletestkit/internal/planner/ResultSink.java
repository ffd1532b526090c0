package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.connector.profile.ChangelogModes;
import dev.tabletestkit.internal.runtime.plan.JobIoContextHandle;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.plan.SinkStages;
import java.util.List;
import java.util.Set;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/** The sink for a query's result. Accepts upserts if it has a key, and all kinds otherwise. */
record ResultSink(
        RowType type, List<String> key, JobIoContextHandle ioHandle, Set<RowKind> requestedKinds)
        implements DynamicTableSink {
    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        // Only the first call reflects the query; a later planner rule probes with all kinds.
        if (requestedKinds.isEmpty()) {
            requestedKinds.addAll(requested.getContainedKinds());
        }
        return key.isEmpty() ? requested : ChangelogModes.UPSERT;
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
        return new DataStreamSinkProvider() {
            @Override
            public DataStreamSink<?> consumeDataStream(
                    ProviderContext provider, DataStream<RowData> input) {
                requestedKinds.add(RowKind.INSERT);
                SinkPort port = SinkPort.ofResult(type, Set.copyOf(requestedKinds), key);
                return SinkStages.of(input.getTransformation(), port, ioHandle);
            }
        };
    }

    @Override
    public DynamicTableSink copy() {
        return this;
    }

    @Override
    public String asSummaryString() {
        return "The kit's result";
    }
}

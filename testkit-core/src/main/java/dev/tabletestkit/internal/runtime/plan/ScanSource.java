package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.connector.profile.ConnectorAbility;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * The source that scans a stand-in. On the MiniCluster, each subtask iterates over the table's
 * events and emits its partition of the rows and every watermark. The direct engine does not run
 * it, but creates its feed and passes it one event at a time.
 */
@SuppressWarnings("serial") // A strategy is Serializable even if its static type is not.
public final class ScanSource
        implements Source<RowData, NumberSequenceSplit, Collection<NumberSequenceSplit>> {
    private static final long serialVersionUID = 1L;

    /**
     * The scan has no splits. This supplies the enumerator and the serializers that Flink requires.
     */
    private static final NumberSequenceSource DELEGATE = new NumberSequenceSource(0, 0);

    private final SourcePort port;
    private final @Nullable WatermarkStrategy<RowData> strategy;
    private final JobIoContextHandle contextHandle = new JobIoContextHandle();

    private ScanSource(SourcePort port, @Nullable WatermarkStrategy<RowData> strategy) {
        this.port = port;
        this.strategy = strategy;
    }

    /** Creates the scan. It is not added to {@code env}, so only jobs that read it run it. */
    public static DataStream<RowData> createStream(
            StreamExecutionEnvironment env,
            SourcePort port,
            @Nullable WatermarkStrategy<RowData> strategy) {
        boolean nonParallel = port.abilities().contains(ConnectorAbility.SINGLE_SUBTASK);
        return new DataStream<>(
                env,
                new SourceTransformation<>(
                        "Scan " + port.table(),
                        new ScanSource(port, strategy),
                        WatermarkStrategy.noWatermarks(),
                        InternalTypeInfo.of(port.type()),
                        nonParallel ? 1 : env.getParallelism(),
                        nonParallel));
    }

    public SourcePort getPort() {
        return port;
    }

    public SourceFeed createFeed(
            JobIoContext ioContext,
            SourceRowPartitioner partitioner,
            SourceFeed.Listener listener) {
        return new SourceFeed(port, strategy, ioContext.isWatermarkPerRow(), partitioner, listener);
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<RowData, NumberSequenceSplit> createReader(SourceReaderContext context) {
        return new SourceReader<>() {
            @Override
            public InputStatus pollNext(ReaderOutput<RowData> output) {
                emitAll(context, output);
                return InputStatus.END_OF_INPUT;
            }

            @Override
            public CompletableFuture<Void> isAvailable() {
                return CompletableFuture.completedFuture(null);
            }

            @Override
            public List<NumberSequenceSplit> snapshotState(long checkpoint) {
                return List.of();
            }

            @Override
            public void start() {}

            @Override
            public void addSplits(List<NumberSequenceSplit> splits) {}

            @Override
            public void notifyNoMoreSplits() {}

            @Override
            public void close() {}
        };
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
            SplitEnumeratorContext<NumberSequenceSplit> context) {
        return restoreEnumerator(context, List.of());
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> restoreEnumerator(
            SplitEnumeratorContext<NumberSequenceSplit> context,
            Collection<NumberSequenceSplit> checkpoint) {
        return DELEGATE.restoreEnumerator(context, checkpoint);
    }

    @Override
    public SimpleVersionedSerializer<NumberSequenceSplit> getSplitSerializer() {
        return DELEGATE.getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<Collection<NumberSequenceSplit>>
            getEnumeratorCheckpointSerializer() {
        return DELEGATE.getEnumeratorCheckpointSerializer();
    }

    /** Emits all rows of one subtask in a single poll. */
    private void emitAll(SourceReaderContext context, ReaderOutput<RowData> output) {
        JobIoContext ioContext = contextHandle.resolveContext(context.metricGroup());
        var partitioner = new SourceRowPartitioner(port, context.currentParallelism(), ioContext);
        var feedOutput = new FeedOutput(context.getIndexOfSubtask(), output);
        SourceFeed sourceFeed = createFeed(ioContext, partitioner, feedOutput);
        ioContext.getEvents(port).forEach(sourceFeed::accept);
        // An idle source would suppress the final watermark, which closes the windows.
        sourceFeed.setIdle(false);
    }

    private record FeedOutput(int subtask, ReaderOutput<RowData> output)
            implements SourceFeed.Listener {
        @Override
        public void onRow(int targetSubtask, RowData row) {
            if (targetSubtask == subtask) {
                output.collect(row);
            }
        }

        @Override
        public void getWatermark(long millis) {
            output.emitWatermark(new Watermark(millis));
        }

        @Override
        public void onIdleChange(boolean idle) {
            if (idle) {
                output.markIdle();
            } else {
                output.markActive();
            }
        }
    }
}

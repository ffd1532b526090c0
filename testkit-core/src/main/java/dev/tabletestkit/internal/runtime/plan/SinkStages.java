package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.connector.profile.SinkStageSpec;
import dev.tabletestkit.internal.flink.access.OperatorKind;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.runtime.partitioner.CustomPartitionerWrapper;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;

/**
 * Creates the operators of a stand-in's sink. They are not added to the environment, so only the
 * job that contains them runs them.
 */
public final class SinkStages {
    private SinkStages() {}

    /** Creates the kit's built-in sink, which is a single operator. */
    public static DataStreamSink<RowData> of(
            Transformation<RowData> input, SinkPort port, JobIoContextHandle contextHandle) {
        List<SinkStageSpec> stages = List.of(SinkStageSpec.parse("writer"));
        return of(input, port, contextHandle, stages, Optional.empty(), _ -> Optional.empty());
    }

    /** Defaults to the input's parallelism, as a rebalance would reorder a key's changes. */
    public static DataStreamSink<RowData> of(
            Transformation<RowData> input,
            SinkPort port,
            JobIoContextHandle contextHandle,
            List<SinkStageSpec> stages,
            Optional<Integer> parallelism,
            Function<String, Optional<String>> uidProvider) {
        Transformation<RowData> previous = input;
        OneInputTransformation<RowData, RowData> last = null;
        for (SinkStageSpec stage : stages) {
            boolean isFirst = last == null;
            WriteOperator operator = new WriteOperator(port, contextHandle, stage, isFirst);
            if (stage.shuffled()) {
                previous = new PartitionTransformation<>(previous, new ChainBreakingPartitioner());
            }
            last =
                    new OneInputTransformation<>(
                            previous,
                            (isFirst ? "Write " : stage.name() + " of ") + port.table(),
                            stage.yields()
                                    ? new WriterFactory(operator)
                                    : SimpleOperatorFactory.of(operator),
                            InternalTypeInfo.of(port.getType()),
                            stage.singleSubtask() ? 1 : parallelism.orElse(input.getParallelism()),
                            stage.singleSubtask() || parallelism.isPresent());
            last.setChainingStrategy(ChainingStrategy.ALWAYS);
            uidProvider.apply(stage.name()).ifPresent(last::setUid);
            previous = last;
        }
        return new DataStreamSink<RowData>(Objects.requireNonNull(last)) {};
    }

    /** Removes the planner's timestamp inserter from the input, as for a legacy sink. */
    @SuppressWarnings("unchecked")
    public static Transformation<RowData> withoutTimestamps(Transformation<RowData> input) {
        return isTimestampInserter(input)
                ? (Transformation<RowData>) input.getInputs().getFirst()
                : input;
    }

    public static boolean isMaterialized(Transformation<RowData> input) {
        return OperatorKind.SINK_MATERIALIZER.matchesName(withoutTimestamps(input).getName());
    }

    private static boolean isTimestampInserter(Transformation<?> transformation) {
        return transformation instanceof OneInputTransformation<?, ?> oneInput
                && OperatorKind.TIMESTAMP_INSERTER.matchesClass(
                        SourceSinkInspector.unwrap(oneInput.getOperatorFactory()));
    }

    private static final class WriterFactory extends SimpleOperatorFactory<RowData>
            implements YieldingFactoryCompat<RowData> {
        private static final long serialVersionUID = 1L;

        WriterFactory(WriteOperator operator) {
            super(operator);
        }

        @Override
        @SuppressWarnings("deprecation")
        public void setMailboxExecutor(MailboxExecutor mailbox) {}
    }

    /** Models a real sink's bucket shuffle: it breaks the chain and keeps channel order. */
    private static final class ChainBreakingPartitioner
            extends CustomPartitionerWrapper<Integer, RowData> {
        private static final long serialVersionUID = 1L;

        ChainBreakingPartitioner() {
            super((key, channels) -> 0, row -> 0);
        }
    }
}

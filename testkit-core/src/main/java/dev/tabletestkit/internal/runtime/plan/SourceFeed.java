package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.function.Function;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.jspecify.annotations.Nullable;

/** Converts the events of one table into source output: rows, watermarks and idleness. */
public final class SourceFeed {
    /** Receives the source's output. Watermarks and idleness apply to all its subtasks. */
    public interface Listener {
        void onRow(int subtask, RowData row);

        void getWatermark(long millis);

        void onIdleChange(boolean idle);
    }

    private final SourcePort port;
    private final boolean watermarkPerRow;
    private final SourceRowPartitioner partitioner;
    private final Listener listener;
    private final Function<Event.Change, @Nullable GenericRowData> rowMapper;
    private final @Nullable RowDataSerializer copySerializer;
    private final @Nullable TimestampAssigner<RowData> timestampAssigner;
    private final @Nullable WatermarkGenerator<RowData> generator;
    private final WatermarkOutput generatorOutput = new GeneratedWatermarks();
    private long generatedWatermark = Long.MIN_VALUE;
    private long watermark = Long.MIN_VALUE;
    private boolean idle;

    /** Creates a feed. {@code strategy} is the pushed-down watermark strategy, or null. */
    SourceFeed(
            SourcePort port,
            @Nullable WatermarkStrategy<RowData> strategy,
            boolean watermarkPerRow,
            SourceRowPartitioner partitioner,
            Listener listener) {
        this.port = port;
        this.watermarkPerRow = watermarkPerRow;
        this.partitioner = partitioner;
        this.listener = listener;
        rowMapper = port.pushDown().createEvaluator(port.type());
        // Rows are copied because an operator may mutate an array that the timeline owns.
        copySerializer =
                RowDataConverter.hasMutableValues(port.type())
                        ? InternalSerializers.create(RowDataConverter.toNullable(port.type()))
                        : null;
        timestampAssigner =
                strategy == null
                        ? null
                        : strategy.createTimestampAssigner(UnregisteredMetricsGroup::new);
        generator =
                strategy == null
                        ? null
                        : strategy.createWatermarkGenerator(new FixedClockWatermarkContext());
    }

    public long getWatermark() {
        return watermark;
    }

    /** Returns the later of the emitted watermark and the generated watermark. */
    public long getEventTime() {
        return Math.max(watermark, generatedWatermark);
    }

    public boolean isIdle() {
        return idle;
    }

    public void accept(Event.TableEvent event) {
        switch (event) {
            case Event.Change change -> emitChange(change);
            case Event.WatermarkAdvance advance -> advanceWatermark(advance.millis());
            case Event.SourceIdle _ -> setIdle(true);
            case Event.SkippedMessage _ -> {}
        }
    }

    public void advanceWatermark(long millis) {
        setIdle(false);
        if (millis > watermark) {
            watermark = millis;
            listener.getWatermark(millis);
        }
    }

    public void setIdle(boolean idle) {
        if (this.idle != idle) {
            this.idle = idle;
            listener.onIdleChange(idle);
        }
    }

    /** Records a generated watermark. It is emitted after its row has reached all branches. */
    public void recordGeneratedWatermark(long millis) {
        generatedWatermark = Math.max(generatedWatermark, millis);
    }

    private void emitChange(Event.Change change) {
        if (!port.acceptsKind(change.kind())) {
            throw Failure.of(
                            FailureKind.INVALID_INPUT,
                            "Table `{table}` received a {kind} change, but the job was planned without that row kind. Declare the table's row kinds with {readsCall} before the job starts.",
                            port.table(),
                            change.kind().shortString(),
                            ApiName.READS)
                    .toException(IllegalStateException::new);
        }
        int subtask = partitioner.selectSubtask(change);
        GenericRowData row = rowMapper.apply(change);
        if (row == null) {
            return;
        }
        row.setRowKind(SourcePort.toEmittedKind(row.getRowKind(), port.getKinds()));
        setIdle(false);
        // The expression is evaluated even with manual watermarks, because it can throw.
        if (generator != null && timestampAssigner != null) {
            generator.onEvent(
                    row,
                    timestampAssigner.extractTimestamp(row, TimestampAssigner.NO_TIMESTAMP),
                    generatorOutput);
            generator.onPeriodicEmit(generatorOutput);
        }
        listener.onRow(subtask, copySerializer == null ? row : copySerializer.copy(row));
        if (watermarkPerRow && generatedWatermark > watermark) {
            advanceWatermark(generatedWatermark);
        }
    }

    private final class GeneratedWatermarks implements WatermarkOutput {
        @Override
        public void emitWatermark(Watermark mark) {
            recordGeneratedWatermark(mark.getTimestamp());
        }

        @Override
        public void markIdle() {}

        @Override
        public void markActive() {}
    }
}

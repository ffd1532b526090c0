package dev.tabletestkit.internal.runtime.plan;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.ASSIGNER_GENERATOR;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.ASSIGNER_ROWTIME_INDEX;

import dev.tabletestkit.internal.util.sql.ReproducedException;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.api.common.functions.util.FunctionUtils;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.GeneratedWatermarkGenerator;
import org.apache.flink.table.runtime.generated.WatermarkGenerator;
import org.apache.flink.table.runtime.operators.wmassigners.WatermarkAssignerOperatorFactory;
import org.jspecify.annotations.Nullable;

/**
 * Replaces Flink's watermark assigner downstream of a stand-in. Flink's assigner is timer-driven
 * and drops the watermarks that a test sends. This one keeps its validation and watermark
 * expression, but forwards the test's watermarks.
 */
public final class StandInWatermarkAssigner extends AbstractStreamOperator<RowData>
        implements OneInputStreamOperator<RowData, RowData> {
    private static final long serialVersionUID = 1L;

    private final int rowtimeIndex;
    private final GeneratedWatermarkGenerator generatedGenerator;
    private final JobIoContextHandle contextHandle = new JobIoContextHandle();
    private transient @Nullable WatermarkGenerator generator;
    private transient @Nullable LongConsumer watermarkListener;
    private transient long lastWatermark;

    StandInWatermarkAssigner(WatermarkAssignerOperatorFactory flinkFactory) {
        rowtimeIndex = ASSIGNER_ROWTIME_INDEX.get(flinkFactory);
        generatedGenerator = ASSIGNER_GENERATOR.get(flinkFactory);
    }

    /** Passes each generated watermark to the scan, which emits it on all its subtasks. */
    public void setWatermarkListener(LongConsumer listener) {
        watermarkListener = listener;
    }

    @Override
    public void open() throws Exception {
        lastWatermark = Long.MIN_VALUE;
        generator = generatedGenerator.newInstance(getUserCodeClassloader());
        FunctionUtils.setFunctionRuntimeContext(generator, getRuntimeContext());
        FunctionUtils.openFunction(generator, DefaultOpenContext.INSTANCE);
        if (watermarkListener == null) {
            watermarkListener =
                    contextHandle.resolveContext(getMetricGroup()).isWatermarkPerRow()
                            ? millis -> processWatermark(new Watermark(millis))
                            : millis -> {};
        }
    }

    @Override
    public void processElement(StreamRecord<RowData> element) throws Exception {
        if (element.getValue().isNullAt(rowtimeIndex)) {
            throw new ReproducedException(
                    "RowTime field should not be null.",
                    "This table's connector does not support watermark push-down, so Flink assigns watermarks before a WHERE clause can filter the row. Compute the rowtime with COALESCE.");
        }
        Long watermark = Objects.requireNonNull(generator).currentWatermark(element.getValue());
        output.collect(element);
        // Flink's assigner starts at 0.
        if (watermark != null && watermark > 0) {
            Objects.requireNonNull(watermarkListener).accept(watermark);
        }
    }

    @Override
    public void processWatermark(Watermark mark) {
        if (mark.getTimestamp() > lastWatermark) {
            lastWatermark = mark.getTimestamp();
            output.emitWatermark(mark);
        }
    }

    @Override
    public void close() throws Exception {
        if (generator != null) {
            FunctionUtils.closeFunction(generator);
        }
        super.close();
    }
}

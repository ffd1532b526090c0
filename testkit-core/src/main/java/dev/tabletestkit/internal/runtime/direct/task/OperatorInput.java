package dev.tabletestkit.internal.runtime.direct.task;

import java.util.List;
import org.apache.flink.streaming.api.operators.Input;
import org.apache.flink.streaming.api.operators.MultipleInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.io.RecordProcessorUtils;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.function.ThrowingConsumer;

/** One input of an operator, whichever of Flink's three interfaces it implements. */
record OperatorInput(
        ThrowingConsumer<StreamRecord<Object>, Exception> rows,
        ThrowingConsumer<Watermark, Exception> watermarks,
        ThrowingConsumer<WatermarkStatus, Exception> statuses) {

    @SuppressWarnings("unchecked")
    static List<OperatorInput> findAll(StreamOperator<Object> operator) {
        if (operator instanceof TwoInputStreamOperator<?, ?, ?> untyped) {
            var twoInput = (TwoInputStreamOperator<Object, Object, Object>) untyped;
            return List.of(
                    new OperatorInput(
                            RecordProcessorUtils.getRecordProcessor1(twoInput),
                            twoInput::processWatermark1,
                            twoInput::processWatermarkStatus1),
                    new OperatorInput(
                            RecordProcessorUtils.getRecordProcessor2(twoInput),
                            twoInput::processWatermark2,
                            twoInput::processWatermarkStatus2));
        }
        List<?> inputs =
                operator instanceof MultipleInputStreamOperator<?> multiInput
                        ? multiInput.getInputs()
                        : List.of(operator);
        return inputs.stream().map(input -> of((Input<Object>) input)).toList();
    }

    private static OperatorInput of(Input<Object> input) {
        return new OperatorInput(
                RecordProcessorUtils.getRecordProcessor(input),
                input::processWatermark,
                input::processWatermarkStatus);
    }
}

package dev.tabletestkit.internal.runtime.plan;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.DATAGEN_FUNCTION;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.DATAGEN_NUMBER_SOURCE;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.FACTORY_WATERMARK_STRATEGY;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.FUNCTION_ELEMENTS;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.FUNCTION_ELEMENT_COUNT;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.FUNCTION_SERIALIZER;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.GENERATOR_ELEMENTS;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.GENERATOR_SERIALIZER;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INDEX_ELEMENTS;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.INDEX_SERIALIZER;

import dev.tabletestkit.internal.flink.access.OperatorKind;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Reads fromData, fromCollection or fromSequence without a source coordinator. */
public final class InMemorySource implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A longer sequence is treated as unbounded: its caller is expected to stop early. */
    private static final long MAX_ELEMENTS = 10_000_000;

    private final long first;
    private final long count;
    private final @Nullable TypeSerializer<?> serializer;
    private final byte[] serialized;

    @SuppressWarnings("serial") // A strategy is Serializable even if its static type is not.
    private final @Nullable WatermarkStrategy<Object> strategy;

    private InMemorySource(
            long first,
            long count,
            @Nullable Object elementFunction,
            @Nullable WatermarkStrategy<Object> strategy) {
        this.first = first;
        this.count = count;
        this.strategy = strategy;
        if (elementFunction == null) {
            serializer = null;
            serialized = new byte[0];
        } else if (OperatorKind.ELEMENT_FUNCTION.matchesClass(elementFunction)) {
            serializer = FUNCTION_SERIALIZER.get(elementFunction);
            serialized = FUNCTION_ELEMENTS.get(elementFunction);
        } else {
            boolean isIndexed = OperatorKind.INDEX_LOOKUP_GENERATOR.matchesClass(elementFunction);
            serializer = (isIndexed ? INDEX_SERIALIZER : GENERATOR_SERIALIZER).get(elementFunction);
            serialized = getGeneratorElements(elementFunction);
        }
    }

    public static Optional<InMemorySource> of(StreamNode node) {
        StreamOperatorFactory<?> factory = node.getOperatorFactory();
        if (factory == null || !node.getInEdges().isEmpty()) {
            return Optional.empty();
        }
        Object source = SourceSinkInspector.unwrap(factory);
        if (!(factory instanceof SourceOperatorFactory<?>)) {
            return OperatorKind.ELEMENT_FUNCTION.matchesClass(source)
                    ? Optional.of(
                            new InMemorySource(0, FUNCTION_ELEMENT_COUNT.get(source), source, null))
                    : Optional.empty();
        }
        Object elements = null;
        if (OperatorKind.DATA_GENERATOR.matchesClass(source)) {
            elements = DATAGEN_FUNCTION.get(source);
            if (OperatorKind.ELEMENT_GENERATOR.matchesClass(elements)
                    || OperatorKind.INDEX_LOOKUP_GENERATOR.matchesClass(elements)) {
                source = DATAGEN_NUMBER_SOURCE.get(source);
            }
        }
        if (!(source instanceof NumberSequenceSource numbers)
                || source.getClass() != NumberSequenceSource.class
                || (double) numbers.getTo() - (double) numbers.getFrom() > MAX_ELEMENTS) {
            return Optional.empty();
        }
        boolean isEmpty = elements != null && getGeneratorElements(elements).length == 0;
        long count = isEmpty ? 0 : numbers.getTo() - numbers.getFrom() + 1;
        WatermarkStrategy<Object> strategy = FACTORY_WATERMARK_STRATEGY.get(factory);
        return Optional.of(new InMemorySource(numbers.getFrom(), count, elements, strategy));
    }

    private static byte[] getGeneratorElements(Object generator) {
        boolean isIndexed = OperatorKind.INDEX_LOOKUP_GENERATOR.matchesClass(generator);
        return (isIndexed ? INDEX_ELEMENTS : GENERATOR_ELEMENTS).get(generator);
    }

    /**
     * Emits one subtask's elements, with their timestamps if the source assigns them. As on a
     * cluster, the source ends before a periodic watermark is due.
     */
    public void emitElements(
            int subtask,
            int parallelism,
            Consumer<StreamRecord<Object>> onElement,
            LongConsumer onWatermark)
            throws IOException {
        DataInputDeserializer bytes = new DataInputDeserializer(serialized);
        TimestampAssigner<Object> assigner = null;
        WatermarkGenerator<Object> generator = null;
        if (strategy != null) {
            assigner = strategy.createTimestampAssigner(UnregisteredMetricsGroup::new);
            generator = strategy.createWatermarkGenerator(new FixedClockWatermarkContext());
        }
        WatermarkOutput watermarks =
                new WatermarkOutput() {
                    @Override
                    public void emitWatermark(Watermark watermark) {
                        onWatermark.accept(watermark.getTimestamp());
                    }

                    @Override
                    public void markIdle() {}

                    @Override
                    public void markActive() {}
                };
        for (long i = 0; i < count; i++) {
            Object value =
                    serializer == null ? (Object) (first + i) : serializer.deserialize(bytes);
            if (i * parallelism / count != subtask) {
                continue;
            }
            if (assigner == null || generator == null) {
                onElement.accept(new StreamRecord<>(value));
            } else {
                long timestamp = assigner.extractTimestamp(value, TimestampAssigner.NO_TIMESTAMP);
                onElement.accept(new StreamRecord<>(value, timestamp));
                generator.onEvent(value, timestamp, watermarks);
            }
        }
    }
}

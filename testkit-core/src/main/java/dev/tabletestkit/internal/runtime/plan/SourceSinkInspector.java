package dev.tabletestkit.internal.runtime.plan;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.FACTORY_SOURCE;

import dev.tabletestkit.internal.flink.access.OperatorKind;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.SimpleInputFormatOperatorFactory;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.LegacySinkTransformation;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.streaming.api.transformations.SinkTransformation;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;

/** Unwraps sources and sinks, and recognizes Flink's built-in ones without external I/O. */
public final class SourceSinkInspector {
    private static final List<OperatorKind> IN_PROCESS_KINDS =
            List.of(
                    OperatorKind.PRINT_OR_DISCARD_SINK,
                    OperatorKind.COLLECT_SINK,
                    OperatorKind.DATA_GENERATOR,
                    OperatorKind.ELEMENT_FUNCTION,
                    OperatorKind.SEQUENCE_SOURCE);

    private SourceSinkInspector() {}

    /** Returns the source or sink, if the transformation is one. */
    public static Optional<Object> findSourceOrSink(Transformation<?> transformation) {
        return switch (transformation) {
            case SourceTransformation<?, ?, ?> source -> Optional.of(source.getSource());
            case SinkTransformation<?, ?> sink -> Optional.of(sink.getSink());
            case LegacySourceTransformation<?> source ->
                    Optional.of(unwrap(source.getOperatorFactory()));
            case LegacySinkTransformation<?> sink -> Optional.of(unwrap(sink.getOperatorFactory()));
            default -> Optional.empty();
        };
    }

    /** Returns the source, sink or function in an operator, or else the operator or its factory. */
    public static Object unwrap(StreamOperatorFactory<?> factory) {
        return switch (factory) {
            case SourceOperatorFactory<?> source -> FACTORY_SOURCE.get(source);
            case SinkWriterOperatorFactory<?, ?> writer -> writer.getSink();
            case SimpleInputFormatOperatorFactory<?> format -> format.getInputFormat();
            case SimpleOperatorFactory<?> simple ->
                    simple.getOperator() instanceof AbstractUdfStreamOperator<?, ?> wrapper
                            ? wrapper.getUserFunction()
                            : simple.getOperator();
            default -> factory;
        };
    }

    public static boolean isInProcess(Object instance) {
        return IN_PROCESS_KINDS.stream().anyMatch(kind -> kind.matchesClass(instance));
    }
}

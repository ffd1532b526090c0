package dev.tabletestkit.internal.runtime.direct.task;

import dev.tabletestkit.internal.runtime.direct.channel.Vertex;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.Node;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.NodeComponents;
import dev.tabletestkit.internal.runtime.plan.InMemorySource;
import java.io.IOException;
import java.util.HashMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.flink.core.io.GenericInputSplit;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.runtime.operators.values.ValuesInputFormat;

/**
 * A VALUES clause or an in-memory source. It emits its rows when the job starts, and not again
 * after a restart.
 */
public final class ValuesVertex extends Vertex {

    private final HostTask task;

    public ValuesVertex(Node node, NodeComponents parts, HostTask task) {
        super(node, parts, task.getSubtaskIndex());
        this.task = task;
    }

    public void emitRows(Runnable onProgress) throws IOException {
        if (components.operator() instanceof InMemorySource source) {
            Consumer<StreamRecord<Object>> onElement =
                    element -> {
                        onProgress.run();
                        output.collect(element);
                    };
            LongConsumer onWatermark = millis -> output.emitWatermark(new Watermark(millis));
            source.emitElements(subtask, task.getParallelism(), onElement, onWatermark);
        } else if (subtask == 0) {
            emitValues((ValuesInputFormat) components.operator());
        }
    }

    private void emitValues(ValuesInputFormat format) throws IOException {
        DirectTaskEnvironment environment = task.getTaskEnvironment();

        format.setRuntimeContext(
                new StreamingRuntimeContext(
                        environment,
                        new HashMap<>(),
                        environment.getMetricGroup().getOrAddOperator(node.name()),
                        OperatorConfig.getOperatorId(node),
                        task.getClock().createTimeService(task.getTimerOwner(node)),
                        null,
                        environment.getExternalResourceInfoProvider()));
        format.open(new GenericInputSplit(0, 1));
        while (!format.reachedEnd()) {
            output.collect(new StreamRecord<>(format.nextRecord(null)));
        }
    }
}

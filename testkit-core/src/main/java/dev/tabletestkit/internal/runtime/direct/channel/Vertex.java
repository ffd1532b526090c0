package dev.tabletestkit.internal.runtime.direct.channel;

import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.Node;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.NodeComponents;
import dev.tabletestkit.internal.runtime.schedule.SimulatedInputGate;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.jspecify.annotations.Nullable;

/** One subtask of a node in a running job. Subclasses override the callbacks they need. */
public class Vertex {

    public final Node node;
    public final NodeComponents components;
    public final int subtask;
    public final SubtaskOutput output = new SubtaskOutput();
    public final List<SubtaskInput> subtaskInputs = new ArrayList<>();

    /** Non-null if a schedule chooses among several input channels. */
    public @Nullable SimulatedInputGate inputGate;

    public Vertex(Node node, NodeComponents components, int subtask) {
        this.subtask = subtask;
        this.node = node;
        this.components = components;
    }

    /** Called once everything downstream is open. */
    public void open() throws Exception {}

    public void processRow(int input, StreamRecord<Object> element) throws Exception {}

    public void processWatermark(int input, Watermark watermark) throws Exception {}

    public void processStatus(int input, WatermarkStatus status) throws Exception {}

    /** Called once everything upstream has finished. */
    public void finish() throws Exception {}

    public void close() throws Exception {}
}

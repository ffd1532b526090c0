package dev.tabletestkit.internal.runtime.direct.channel;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.PARTITIONER_KEY_SELECTOR;

import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.Node;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.NodeParallelism;
import dev.tabletestkit.internal.runtime.direct.graph.Edge;
import dev.tabletestkit.internal.runtime.direct.graph.TransferMode;
import dev.tabletestkit.internal.runtime.plan.ScanSource;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.plan.UserExceptionExtractor;
import dev.tabletestkit.internal.runtime.plan.WriteOperator;
import dev.tabletestkit.internal.runtime.schedule.ChannelOrigin;
import dev.tabletestkit.internal.runtime.schedule.ChannelQueue;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.plugable.SerializationDelegate;
import org.apache.flink.streaming.runtime.partitioner.KeyGroupStreamPartitioner;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Connects the subtasks of one job attempt with channels, as a JobManager would. */
public final class ChannelGraphBuilder {

    private final DirectPlan plan;
    private final List<List<Vertex>> vertices;
    private final ChannelScheduler scheduler;
    private final int jobIndex;

    /**
     * Creates a builder.
     *
     * @param vertices the subtasks of each node created so far
     */
    public ChannelGraphBuilder(
            DirectPlan plan, List<List<Vertex>> vertices, ChannelScheduler scheduler) {
        this.plan = plan;
        this.vertices = vertices;
        this.scheduler = scheduler;
        jobIndex = scheduler.nextJobIndex();
    }

    public void connectInputs(Node node) throws IOException, ClassNotFoundException {
        List<Vertex> targets = vertices.get(node.index());
        for (Vertex target : targets) {
            int inputCount =
                    node.edges().isEmpty() ? 0 : target.components.inputSerializers().length;
            for (int input = 0; input < inputCount; input++) {
                target.subtaskInputs.add(new SubtaskInput(target, input));
            }
        }
        for (int i = 0; i < node.edges().size(); i++) {
            Edge edge = node.edges().get(i);
            List<Vertex> sources = vertices.get(edge.sourceIndex);
            ToIntFunction<StreamRecord<Object>> partitioner =
                    edge.routing == Edge.Routing.PARTITIONER && targets.size() > 1
                            ? createPartitioner(edge, node)
                            : null;
            boolean hasMultipleSenders =
                    node.edges().size() > 1
                            || sources.size() > (isPointwise(edge) ? targets.size() : 1);
            for (Vertex source : sources) {
                EdgeWriter writer = new EdgeWriter(edge, source.subtask, partitioner, scheduler);
                for (Vertex target : selectTargets(edge, source.subtask, sources.size(), targets)) {
                    TypeSerializer<?> reader = target.components.inputSerializers()[edge.input];

                    ChannelQueue queue =
                            hasMultipleSenders ? getChannelQueue(target, i, source) : null;
                    TransferMode mode = queue != null ? TransferMode.SERIALIZE : edge.transferMode;
                    TypeSerializer<?> writeSerializer =
                            edge.sideOutput != null
                                    ? reader
                                    : Objects.requireNonNull(source.components.outputSerializer());
                    SubtaskInput input = target.subtaskInputs.get(edge.input);
                    writer.channels.add(new Channel(mode, writeSerializer, reader, input, queue));
                }
                source.output.addWriter(writer);
            }
        }
        targets.forEach(target -> target.subtaskInputs.forEach(SubtaskInput::finishSetup));
    }

    private static boolean isPointwise(Edge edge) {
        return edge.routing == Edge.Routing.FORWARD || edge.routing == Edge.Routing.RESCALE;
    }

    private static List<Vertex> selectTargets(
            Edge edge, int source, int sources, List<Vertex> targets) {
        if (!isPointwise(edge)) {
            return targets;
        }
        int count = targets.size();
        return sources >= count
                ? List.of(targets.get(((source + 1) * count - 1) / sources))
                : targets.subList(
                        (source * count + sources - 1) / sources,
                        ((source + 1) * count + sources - 1) / sources);
    }

    private ToIntFunction<StreamRecord<Object>> createPartitioner(Edge edge, Node target)
            throws IOException, ClassNotFoundException {
        NodeParallelism parallelism = plan.getParallelism(target);
        StreamPartitioner<Object> flinkPartitioner =
                edge.copyPartitioner(parallelism.subtasks(), parallelism.keyGroups());
        SerializationDelegate<StreamRecord<Object>> delegate = new SerializationDelegate<>(null);
        KeySelector<Object, ?> keySelector =
                !scheduler.isImmediate() && flinkPartitioner instanceof KeyGroupStreamPartitioner
                        ? PARTITIONER_KEY_SELECTOR.get(flinkPartitioner)
                        : null;
        String operatorId = jobIndex + "/" + target.index();
        return element -> {
            delegate.setInstance(element);
            int channel = flinkPartitioner.selectChannel(delegate);
            if (keySelector != null) {
                int hash = getKeyHash(keySelector, element.getValue());
                scheduler.getStatistics().recordKey(operatorId, target.getMaxParallelism(), hash);
            }
            return channel;
        };
    }

    private static int getKeyHash(KeySelector<Object, ?> keySelector, Object row) {
        try {
            return keySelector.getKey(row).hashCode();
        } catch (Exception e) {
            throw new UserExceptionExtractor.CheckedExceptionWrapper(e);
        }
    }

    private @Nullable ChannelQueue getChannelQueue(Vertex target, int edge, Vertex source) {
        if (scheduler.isImmediate()) {
            return null;
        }
        if (target.inputGate == null) {
            target.inputGate = scheduler.createInputGate(target.node.getLabel(), target.subtask);
        }
        return target.inputGate.getQueue(
                createOrigin(target.node.index() + "/" + edge, source.node, source.subtask));
    }

    /** Returns the queue from one sink subtask to its table, which other subtasks write too. */
    public @Nullable ChannelQueue getSinkQueue(
            Node sink, int subtask, Predicate<SinkPort> orderSensitive) {
        WriteOperator write = (WriteOperator) sink.template().operator();
        return scheduler.isImmediate() || !write.isWriter() || !orderSensitive.test(write.getPort())
                ? null
                : scheduler
                        .getTableGate(write.getPort().table().label())
                        .getQueue(createOrigin(sink.index() + "/", sink, subtask));
    }

    private ChannelOrigin createOrigin(String edge, Node sender, int subtask) {
        Node head = sender;
        while (head.edges().size() == 1
                && head.edges().getFirst().routing == Edge.Routing.FORWARD) {
            head = plan.getNodes().get(head.edges().getFirst().sourceIndex);
        }
        String table =
                head.template().operator() instanceof ScanSource scan
                        ? scan.getPort().table().label()
                        : "";
        return new ChannelOrigin(jobIndex + "/" + edge, head.getLabel(), subtask, table);
    }
}

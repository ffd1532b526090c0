package dev.tabletestkit.internal.runtime.direct.channel;

import dev.tabletestkit.internal.runtime.direct.graph.Edge;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** One subtask's writer for one edge. It selects the channel for each record. */
final class EdgeWriter {
    private final Edge edge;
    final List<Channel> channels = new ArrayList<>();
    private final @Nullable ToIntFunction<StreamRecord<Object>> partitioner;
    private final ChannelScheduler scheduler;
    private int nextChannel;

    /** Creates a writer. {@code partitioner} is null for round-robin and broadcast edges. */
    EdgeWriter(
            Edge edge,
            int subtask,
            @Nullable ToIntFunction<StreamRecord<Object>> partitioner,
            ChannelScheduler scheduler) {
        this.scheduler = scheduler;
        this.edge = edge;
        this.partitioner = partitioner;
        nextChannel = subtask;
    }

    void send(@Nullable OutputTag<?> sideOutput, StreamRecord<Object> element) throws Exception {
        if (!Objects.equals(sideOutput, edge.sideOutput)) {
            return;
        }
        if (channels.size() == 1) {
            channels.get(0).send(element);
        } else if (edge.routing == Edge.Routing.BROADCAST) {
            for (Channel channel : channels) {
                channel.send(element);
            }
        } else if (partitioner != null) {
            channels.get(partitioner.applyAsInt(element)).send(element);
        } else {
            channels.get(scheduler.selectRebalanceChannel(nextChannel++, channels.size()))
                    .send(element);
        }
    }
}

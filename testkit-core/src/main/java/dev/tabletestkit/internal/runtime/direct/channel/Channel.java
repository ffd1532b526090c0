package dev.tabletestkit.internal.runtime.direct.channel;

import dev.tabletestkit.internal.runtime.direct.graph.TransferMode;
import dev.tabletestkit.internal.runtime.schedule.ChannelQueue;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** A channel between two subtasks. It delivers rows in the same form as a cluster does. */
final class Channel {
    private final TransferMode transferMode;
    private final TypeSerializer<Object> writeSerializer;
    private final TypeSerializer<Object> readSerializer;
    private final SubtaskInput input;
    private final int channelIndex;
    private final @Nullable ChannelQueue queue;
    private final @Nullable RowType type;
    private final DataOutputSerializer bytesOut = new DataOutputSerializer(64);
    private final DataInputDeserializer bytesIn = new DataInputDeserializer();

    /** Creates a channel. If {@code queue} is null, elements are delivered immediately. */
    @SuppressWarnings("unchecked")
    Channel(
            TransferMode transferMode,
            TypeSerializer<?> writeSerializer,
            TypeSerializer<?> readSerializer,
            SubtaskInput input,
            @Nullable ChannelQueue queue) {
        this.transferMode = transferMode;
        this.writeSerializer = (TypeSerializer<Object>) writeSerializer;
        this.readSerializer = (TypeSerializer<Object>) readSerializer;
        this.input = input;
        this.queue = queue;
        channelIndex = input.addChannel();
        var fieldTypes = TransferMode.findFieldTypes(readSerializer);
        type = queue == null ? null : fieldTypes.map(RowType::of).orElse(null);
    }

    void send(StreamRecord<Object> element) throws Exception {
        Object copy = transferValue(element.getValue());
        StreamRecord<Object> record =
                element.hasTimestamp()
                        ? new StreamRecord<>(copy, element.getTimestamp())
                        : new StreamRecord<>(copy);
        if (queue == null) {
            input.processRow(channelIndex, record);
        } else {
            queue.addRow(copy, type, () -> input.processRow(channelIndex, record));
        }
    }

    void send(Watermark watermark) throws Exception {
        if (queue == null) {
            input.processWatermark(channelIndex, watermark);
        } else {
            queue.addControlElement(
                    watermark.getTimestamp() != Long.MAX_VALUE,
                    () -> input.processWatermark(channelIndex, watermark));
        }
    }

    void send(WatermarkStatus status) throws Exception {
        if (queue == null) {
            input.processStatus(channelIndex, status);
        } else {
            queue.addControlElement(true, () -> input.processStatus(channelIndex, status));
        }
    }

    private Object transferValue(Object value) throws IOException {
        if (transferMode != TransferMode.SERIALIZE) {
            return transferMode == TransferMode.COPY ? readSerializer.copy(value) : value;
        }
        // Some operators work only on the binary form, such as the second phase of a window.
        bytesOut.clear();
        writeSerializer.serialize(value, bytesOut);
        bytesIn.setBuffer(bytesOut.getSharedBuffer(), 0, bytesOut.length());
        return readSerializer.deserialize(bytesIn);
    }
}

package dev.tabletestkit.internal.runtime.direct.channel;

import dev.tabletestkit.internal.runtime.plan.UserExceptionExtractor;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** A subtask's output. It synchronously sends each element to all its edges. */
public final class SubtaskOutput extends OutputCompat implements Output<StreamRecord<Object>> {

    private final List<EdgeWriter> writers = new ArrayList<>();
    private final List<Channel> channels = new ArrayList<>();
    private long emittedCount;

    void addWriter(EdgeWriter writer) {
        writers.add(writer);
        channels.addAll(writer.channels);
    }

    /** Disconnects all edges. Later records are only counted. */
    public void disconnect() {
        writers.clear();
        channels.clear();
    }

    public long getEmittedCount() {
        return emittedCount;
    }

    @Override
    public void collect(StreamRecord<Object> element) {
        emittedCount++;
        sendRecord(null, element);
    }

    @Override
    public <X> void collect(OutputTag<X> sideOutput, StreamRecord<X> element) {
        sendRecord(sideOutput, element);
    }

    @SuppressWarnings("unchecked")
    private void sendRecord(@Nullable OutputTag<?> sideOutput, StreamRecord<?> element) {
        try {
            for (int i = 0; i < writers.size(); i++) {
                writers.get(i).send(sideOutput, (StreamRecord<Object>) element);
            }
        } catch (Exception e) {
            throw toUnchecked(e);
        }
    }

    @Override
    public void emitWatermark(Watermark watermark) {
        try {
            for (int i = 0; i < channels.size(); i++) {
                channels.get(i).send(watermark);
            }
        } catch (Exception e) {
            throw toUnchecked(e);
        }
    }

    @Override
    public void emitWatermarkStatus(WatermarkStatus status) {
        try {
            for (Channel channel : channels) {
                channel.send(status);
            }
        } catch (Exception e) {
            throw toUnchecked(e);
        }
    }

    private static RuntimeException toUnchecked(Exception e) {
        return e instanceof RuntimeException unchecked
                ? unchecked
                : new UserExceptionExtractor.CheckedExceptionWrapper(e);
    }

    @Override
    public void emitLatencyMarker(LatencyMarker marker) {}

    @Override
    public void emitRecordAttributes(RecordAttributes attributes) {}

    @Override
    public void close() {}
}

package dev.tabletestkit.internal.runtime.direct.channel;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.io.PushingAsyncDataInput;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.StatusWatermarkValve;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.jspecify.annotations.Nullable;

/** One input of a subtask. Flink's StatusWatermarkValve merges the channels' watermarks. */
public final class SubtaskInput extends OutputCompat
        implements PushingAsyncDataInput.DataOutput<Object> {

    private final Vertex target;
    private final int inputIndex;
    private @Nullable StatusWatermarkValve valve;
    private int channelCount;

    // Replaces the valve for a single channel, since it is slow with per-row watermarks.
    private long lastWatermark = Long.MIN_VALUE;
    private boolean idle;

    private final List<List<StreamRecord<Object>>> bufferedRows = new ArrayList<>();

    SubtaskInput(Vertex target, int inputIndex) {
        this.target = target;
        this.inputIndex = inputIndex;
    }

    /** Adds a channel and returns its index. */
    int addChannel() {
        return channelCount++;
    }

    /** Must be called after all channels are added. */
    void finishSetup() {
        valve = channelCount > 1 ? new StatusWatermarkValve(channelCount) : null;
        // The planner turns VALUES into a union and shares equal branches. Buffering each branch
        // until releaseBufferedRows() restores the declared row order.
        for (int i = 0; channelCount > 1 && i < channelCount; i++) {
            bufferedRows.add(new ArrayList<>());
        }
    }

    /** Emits the buffered rows channel by channel, and stops buffering. */
    public void releaseBufferedRows() throws Exception {
        List<StreamRecord<Object>> rows = bufferedRows.stream().flatMap(List::stream).toList();
        bufferedRows.clear();
        for (StreamRecord<Object> row : rows) {
            emitRecord(row);
        }
    }

    void processRow(int channel, StreamRecord<Object> element) throws Exception {
        if (bufferedRows.isEmpty()) {
            emitRecord(element);
        } else {
            bufferedRows.get(channel).add(element);
        }
    }

    void processWatermark(int channel, Watermark watermark) throws Exception {
        if (valve != null) {
            valve.inputWatermark(watermark, channel, this);
        } else if (!idle && watermark.getTimestamp() > lastWatermark) {
            lastWatermark = watermark.getTimestamp();
            emitWatermark(watermark);
        }
    }

    void processStatus(int channel, WatermarkStatus status) throws Exception {
        if (valve != null) {
            valve.inputWatermarkStatus(status, channel, this);
        } else if (status.isIdle() != idle) {
            idle = status.isIdle();
            emitWatermarkStatus(status);
        }
    }

    @Override
    public void emitRecord(StreamRecord<Object> element) throws Exception {
        target.processRow(inputIndex, element);
    }

    @Override
    public void emitWatermark(Watermark watermark) throws Exception {
        target.processWatermark(inputIndex, watermark);
    }

    @Override
    public void emitWatermarkStatus(WatermarkStatus status) throws Exception {
        target.processStatus(inputIndex, status);
    }

    @Override
    public void emitLatencyMarker(LatencyMarker marker) {}

    @Override
    public void emitRecordAttributes(RecordAttributes attributes) {}
}

package dev.tabletestkit.internal.runtime.direct.task;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.runtime.direct.channel.Vertex;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.Node;
import dev.tabletestkit.internal.runtime.plan.JobIoContext;
import dev.tabletestkit.internal.runtime.plan.ScanSource;
import dev.tabletestkit.internal.runtime.plan.SourceFeed;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import dev.tabletestkit.internal.runtime.plan.SourceRowPartitioner;
import java.util.List;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.table.data.RowData;

/** Drives all subtasks of a stand-in's scan. Its idle timeout uses the virtual clock. */
public final class ScanDriver {
    public final Node node;
    public final SourcePort port;
    public final SourceFeed feed;
    private final ProcessingTimeService timeService;
    private long lastActiveTime;
    private boolean timerPending;

    public ScanDriver(
            List<Vertex> subtasks,
            JobIoContext ioContext,
            SourceRowPartitioner partitioner,
            ProcessingTimeService timeService) {
        this.timeService = timeService;
        node = subtasks.getFirst().node;
        ScanSource scan = (ScanSource) subtasks.getFirst().components.operator();
        port = scan.getPort();
        feed = scan.createFeed(ioContext, partitioner, new FeedOutput(subtasks));
    }

    private record FeedOutput(List<Vertex> subtasks) implements SourceFeed.Listener {
        @Override
        public void onRow(int subtask, RowData row) {
            subtasks.get(subtask).output.collect(new StreamRecord<>(row));
        }

        @Override
        public void getWatermark(long millis) {
            Watermark watermark = new Watermark(millis);
            for (int i = 0; i < subtasks.size(); i++) {
                subtasks.get(i).output.emitWatermark(watermark);
            }
        }

        @Override
        public void onIdleChange(boolean idle) {
            WatermarkStatus status = idle ? WatermarkStatus.IDLE : WatermarkStatus.ACTIVE;
            subtasks.forEach(subtask -> subtask.output.emitWatermarkStatus(status));
        }
    }

    public void accept(Event.TableEvent event) {
        feed.accept(event);
        recordActivity();
    }

    public void recordActivity() {
        lastActiveTime = timeService.getCurrentProcessingTime();
        if (port.idleTimeoutMillis() > 0 && !timerPending) {
            checkIdleTimeout();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The timer is never cancelled.
    private void checkIdleTimeout() {
        long deadline = lastActiveTime + port.idleTimeoutMillis();
        timerPending = deadline > timeService.getCurrentProcessingTime();
        if (timerPending) {
            timeService.registerTimer(deadline, _ -> checkIdleTimeout());
        } else {
            feed.setIdle(true);
        }
    }

    public void emitFinalWatermark() {
        feed.advanceWatermark(Long.MAX_VALUE);
    }
}

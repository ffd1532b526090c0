package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.event.Event;
import java.util.Map;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;

/** Replays the writes that a job made in another run. */
final class RecordedJob extends NonIncrementalJob {
    RecordedJob(RunContext context, RecordedPlan recording) {
        super(context, recording.getPorts(), recording.windows());
        bufferWrites(recording.writes());
    }

    @Override
    void start(Runnable dispatchWrites) {
        input.markEnded();
        publishWrites();
    }

    @Override
    void endInput(Event.EndOfInput end) {}

    @Override
    void cancel() {}

    @Override
    void abort(Throwable cause) {}

    @Override
    boolean isActive() {
        return false;
    }

    @Override
    public JobExecutionResult getExecutionResult(JobID id) {
        return new JobExecutionResult(id, 0, Map.of());
    }
}

package dev.tabletestkit.internal.runtime.direct;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.runtime.listener.ExecutionListener;
import dev.tabletestkit.internal.util.LazyLists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Records late rows and state expiries. A rollback discards late rows, but not expiries. */
public final class ExecutionRecorder implements ExecutionListener {
    private final List<StateExpiry> expiries = new ArrayList<>();
    private List<LateRow> lateRows = new ArrayList<>();
    private int checkpointedCount;

    @Override
    public void onLateRow(
            @Nullable Event cause, long watermark, boolean partial, Set<TableId> sinks) {
        lateRows.add(new LateRow(cause, watermark, partial, sinks));
    }

    @Override
    public void onStateExpiry(long time, boolean changesRetractions, Set<TableId> sinks) {
        expiries.add(new StateExpiry(time, changesRetractions, sinks));
    }

    @Override
    public void onCheckpoint() {
        checkpointedCount = lateRows.size();
    }

    @Override
    public void onRollback() {
        // Copied, because the results of getLateRows() are views of the previous list.
        lateRows = new ArrayList<>(lateRows.subList(0, checkpointedCount));
    }

    public List<LateRow> getLateRows() {
        return LazyLists.currentPrefix(lateRows);
    }

    public List<StateExpiry> getExpiries() {
        return LazyLists.currentPrefix(expiries);
    }
}

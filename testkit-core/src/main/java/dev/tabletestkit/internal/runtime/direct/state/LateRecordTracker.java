package dev.tabletestkit.internal.runtime.direct.state;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.LOCAL_SHIFT_ZONE;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.LOCAL_SLICE_ASSIGNER;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.SORT_ROWTIME_INDEX;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.operators.aggregate.window.LocalSlicingWindowAggOperator;
import org.apache.flink.table.runtime.operators.sort.RowTimeSortOperator;
import org.apache.flink.table.runtime.operators.window.tvf.common.ClockService;
import org.apache.flink.table.runtime.operators.window.tvf.slicing.SliceAssigner;
import org.apache.flink.table.runtime.util.TimeWindowUtil;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which inputs of one operator receive rows, and which rows it drops as late. Like window
 * state, it survives a restart.
 */
public final class LateRecordTracker {

    /** Notified of each dropped row. */
    interface Listener {
        void onDropped(long watermark, boolean partial);
    }

    private final Listener listener;
    private final List<LateRecordTracker> upstream;
    private final List<Counter> counters = new ArrayList<>();
    private final long[] watermarks;
    private final boolean[] receivedRows;
    private final Set<Long> lateSlices = new HashSet<>();
    private final PriorityQueue<Long> pendingSortTimes = new PriorityQueue<>();
    private final JoinHistory joinHistory = new JoinHistory();
    private long lastSortedTime = Long.MIN_VALUE;
    private @Nullable Predicate<RowData> lateCheck;
    private boolean localPhase;
    private long dropCount;

    /** {@code upstream} has the trackers of the operator's only predecessor, or is empty. */
    LateRecordTracker(int inputCount, List<LateRecordTracker> upstream, Listener listener) {
        this.upstream = upstream;
        this.listener = listener;
        receivedRows = new boolean[inputCount];
        watermarks = new long[inputCount];
        Arrays.fill(watermarks, Long.MIN_VALUE);
    }

    public void attachTo(StreamOperator<?> operator) {
        joinHistory.attachOperator(operator);
        counters.clear();
        dropCount = 0;
        if (operator instanceof LocalSlicingWindowAggOperator local) {
            localPhase = true;
            lateCheck = createWindowLateCheck(local);
        } else if (operator instanceof RowTimeSortOperator sort) {
            lateCheck = createSortLateCheck(sort);
        }
    }

    /** Returns an action that restores the tracker to its current state. */
    Runnable createRestorePoint() {
        long[] savedWatermarks = watermarks.clone();
        List<Long> savedSlices = List.copyOf(lateSlices);
        List<Long> savedSortTimes = List.copyOf(pendingSortTimes);
        long savedSortedTime = lastSortedTime;
        Runnable rollback = joinHistory.createRollback();
        return () -> {
            rollback.run();
            System.arraycopy(savedWatermarks, 0, watermarks, 0, savedWatermarks.length);
            lateSlices.retainAll(new HashSet<>(savedSlices));
            pendingSortTimes.clear();
            pendingSortTimes.addAll(savedSortTimes);
            lastSortedTime = savedSortedTime;
        };
    }

    public void registerMetric(String name, Metric metric) {
        if (metric instanceof Counter counter && name.endsWith("umLateRecordsDropped")) {
            counters.add(counter);
        }
    }

    public boolean hasReceivedRows(int input) {
        return receivedRows[input];
    }

    public void checkJoinInput(int input, StreamRecord<Object> element) throws Exception {
        if (joinHistory.isActive() && joinHistory.recordRow(input, element, getMinWatermark())) {
            listener.onDropped(getMinWatermark(), false);
        }
    }

    public void afterRow(int input, Object row) {
        receivedRows[input] = true;
        if (lateCheck != null && lateCheck.test((RowData) row)) {
            listener.onDropped(getMinWatermark(), false);
        } else if (upstream.isEmpty() || !upstream.get(0).localPhase) {
            reportCountedDrops();
        } else if (pollNewDropCount() > 0) {
            RowData partial = (RowData) row;
            long slice = partial.getLong(partial.getArity() - 1);
            if (upstream.stream().noneMatch(tracker -> tracker.lateSlices.contains(slice))) {
                listener.onDropped(getMinWatermark(), true);
            }
        }
    }

    public void afterWatermark(int input, long millis) {
        watermarks[input] = Math.max(watermarks[input], millis);
        while (!pendingSortTimes.isEmpty() && pendingSortTimes.peek() <= millis) {
            lastSortedTime = pendingSortTimes.remove();
        }
        reportCountedDrops();
    }

    private void reportCountedDrops() {
        for (long drops = pollNewDropCount(); drops > 0; drops--) {
            listener.onDropped(getMinWatermark(), false);
        }
    }

    private long pollNewDropCount() {
        long previousCount = dropCount;
        dropCount = 0;
        for (int i = 0; i < counters.size(); i++) {
            dropCount += counters.get(i).getCount();
        }
        return dropCount - previousCount;
    }

    private long getMinWatermark() {
        long minWatermark = Long.MAX_VALUE;
        for (long watermark : watermarks) {
            minWatermark = Math.min(minWatermark, watermark);
        }
        return minWatermark;
    }

    /**
     * The global phase of a window aggregate counts late partial aggregates, not rows, and only at
     * a later flush. Its check is therefore applied to each row in the local phase.
     */
    private Predicate<RowData> createWindowLateCheck(LocalSlicingWindowAggOperator operator) {
        SliceAssigner assigner = LOCAL_SLICE_ASSIGNER.get(operator);
        ZoneId zone = LOCAL_SHIFT_ZONE.get(operator);
        ClockService unusedClock = ClockService.ofSystem();
        return row -> {
            long slice = assigner.assignSliceEnd(row, unusedClock);
            long windowEnd = assigner.getLastWindowEnd(slice);
            boolean late = TimeWindowUtil.isWindowFired(windowEnd, getMinWatermark(), zone);
            if (late) {
                lateSlices.add(slice);
            }
            return late;
        };
    }

    /** ORDER BY rowtime drops rows not later than the last emitted one, without a metric. */
    private Predicate<RowData> createSortLateCheck(RowTimeSortOperator operator) {
        int column = SORT_ROWTIME_INDEX.get(operator);
        return row -> {
            long time = row.getLong(column);
            if (time > lastSortedTime) {
                pendingSortTimes.add(time);
            }
            return time <= lastSortedTime;
        };
    }
}

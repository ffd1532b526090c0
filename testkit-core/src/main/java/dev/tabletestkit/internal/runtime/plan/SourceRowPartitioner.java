package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.data.event.BinaryProjection;
import dev.tabletestkit.internal.data.event.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Assigns the rows of one table to the subtasks of its scan. */
public final class SourceRowPartitioner {
    private final SourcePort port;
    private final int parallelism;
    private final JobIoContext ioContext;

    private final Map<RowData, Integer> subtaskByKey = new HashMap<>();
    private List<String> keyColumns = List.of();
    private @Nullable RowType type;
    private @Nullable Function<Event.Change, RowData> keyExtractor;
    private int nextSubtask;

    public SourceRowPartitioner(SourcePort port, int parallelism, JobIoContext ioContext) {
        this.port = port;
        this.parallelism = parallelism;
        this.ioContext = ioContext;
    }

    /** New keys are also assigned round-robin, so two keys suffice to use two subtasks. */
    public int selectSubtask(Event.Change change) {
        if (parallelism == 1) {
            return 0;
        }
        List<String> declared = ioContext.getPartitionColumns(port.table());
        List<String> key = declared.isEmpty() ? port.readSpec().primaryKey() : declared;
        if (key.isEmpty()) {
            return port.getKinds().equals(Set.of(RowKind.INSERT)) ? nextRoundRobin() : 0;
        }
        if (keyExtractor == null || !key.equals(keyColumns) || !change.type().equals(type)) {
            keyColumns = key;
            type = change.type();
            keyExtractor = BinaryProjection.byName(change.type(), key);
        }
        return subtaskByKey.computeIfAbsent(keyExtractor.apply(change), _ -> nextRoundRobin());
    }

    /** Returns an action that rewinds, so that re-read rows go to the same subtasks. */
    public Runnable createRestorePoint() {
        int savedSubtask = nextSubtask;
        return () -> nextSubtask = savedSubtask;
    }

    private int nextRoundRobin() {
        return ioContext.getScheduler().selectSourceSubtask(nextSubtask++, parallelism);
    }
}

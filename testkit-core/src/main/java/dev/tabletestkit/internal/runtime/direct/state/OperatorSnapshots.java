package dev.tabletestkit.internal.runtime.direct.state;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.RunnableFuture;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.state.CheckpointStorageLocationReference;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.runtime.state.StateObject;
import org.apache.flink.runtime.state.memory.MemCheckpointStreamFactory;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.util.concurrent.FutureUtils;

/** Snapshots an operator's state and timers into memory, as a checkpoint does. */
public final class OperatorSnapshots {

    public enum Format {
        CHECKPOINT,
        SAVEPOINT
    }

    private OperatorSnapshots() {}

    public static OperatorSubtaskState takeSnapshot(
            StreamOperator<?> operator, long id, long timestamp, Format format) throws Exception {
        CheckpointOptions options =
                format == Format.CHECKPOINT
                        ? CheckpointOptions.forCheckpointWithDefaultLocation()
                        : CheckpointOptions.alignedNoTimeout(
                                SavepointType.savepoint(SavepointFormatType.CANONICAL),
                                CheckpointStorageLocationReference.getDefault());
        var storage = new MemCheckpointStreamFactory(Integer.MAX_VALUE);
        OperatorSnapshotFutures futures = operator.snapshotState(id, timestamp, options, storage);
        return OperatorSubtaskState.builder()
                .setManagedKeyedState(awaitSnapshot(futures.getKeyedStateManagedFuture()))
                .setRawKeyedState(awaitSnapshot(futures.getKeyedStateRawFuture()))
                .setManagedOperatorState(awaitSnapshot(futures.getOperatorStateManagedFuture()))
                .setRawOperatorState(awaitSnapshot(futures.getOperatorStateRawFuture()))
                .build();
    }

    private static <T extends StateObject> StateObjectCollection<T> awaitSnapshot(
            RunnableFuture<SnapshotResult<T>> future)
            throws ExecutionException, InterruptedException {
        return StateObjectCollection.singletonOrEmpty(
                FutureUtils.runIfNotDoneAndGet(future).getJobManagerOwnedSnapshot());
    }
}

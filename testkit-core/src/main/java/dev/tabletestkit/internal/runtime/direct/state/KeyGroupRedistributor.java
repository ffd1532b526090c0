package dev.tabletestkit.internal.runtime.direct.state;

import static org.apache.flink.runtime.state.CompositeKeySerializationUtils.computeRequiredBytesInKeyGroupPrefix;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.state.CompositeKeySerializationUtils;
import org.apache.flink.runtime.state.FullSnapshotUtil;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyGroupRangeOffsets;
import org.apache.flink.runtime.state.KeyGroupsSavepointStateHandle;
import org.apache.flink.runtime.state.KeyedBackendSerializationProxy;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.StateSerializerProvider;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;
import org.apache.flink.runtime.state.metainfo.StateMetaInfoSnapshot;
import org.apache.flink.runtime.state.metainfo.StateMetaInfoSnapshot.BackendStateType;
import org.apache.flink.runtime.state.restore.FullSnapshotRestoreOperation;
import org.apache.flink.runtime.state.restore.KeyGroupEntry;
import org.apache.flink.runtime.state.restore.SavepointRestoreResult;
import org.apache.flink.runtime.state.restore.ThrowingIterator;
import org.apache.flink.util.StateMigrationException;

/**
 * Redistributes a savepoint's keyed state to a different number of key groups. Needed because a job
 * with one subtask uses a single key group, which gains 36% on {@code survivesRestart()} with 20
 * rows.
 */
record KeyGroupRedistributor(
        TypeSerializer<?> keySerializer, int oldKeyGroups, int newKeyGroups, ClassLoader loader) {
    @SuppressWarnings("ArrayRecordComponent")
    private record Entry(int stateId, byte[] key, byte[] value) {}

    List<OperatorSubtaskState> redistribute(List<OperatorSubtaskState> subtasks) {
        List<KeyedStateHandle> handles =
                subtasks.stream()
                        .flatMap(subtask -> subtask.getManagedKeyedState().stream())
                        .toList();
        if (handles.isEmpty()) {
            return subtasks;
        }
        try {
            // Each new subtask reads its key group range from any old subtask's handle.
            KeyedStateHandle merged = mergeHandles(handles);
            List<OperatorSubtaskState> result = new ArrayList<>();
            for (OperatorSubtaskState subtask : subtasks) {
                var keyed =
                        StateObjectCollection.singletonOrEmpty(result.isEmpty() ? merged : null);
                result.add(subtask.toBuilder().setManagedKeyedState(keyed).build());
            }
            return result;
        } catch (IOException | StateMigrationException e) {
            throw new IllegalStateException("The savepoint cannot be read.", e);
        }
    }

    private KeyedStateHandle mergeHandles(List<KeyedStateHandle> handles)
            throws IOException, StateMigrationException {
        List<StateMetaInfoSnapshot> states = new ArrayList<>();
        List<List<Entry>> groups =
                Stream.<List<Entry>>generate(ArrayList::new).limit(newKeyGroups).toList();
        KeyGroupRange range = KeyGroupRange.of(0, oldKeyGroups - 1);
        var provider = StateSerializerProvider.fromNewRegisteredSerializer(keySerializer);
        var operation = new FullSnapshotRestoreOperation<>(range, loader, handles, provider);
        try (ThrowingIterator<SavepointRestoreResult> results = operation.restore()) {
            while (results.hasNext()) {
                readEntries(results.next(), states, groups);
            }
        }
        DataOutputSerializer out = new DataOutputSerializer(4096);
        new KeyedBackendSerializationProxy<>(keySerializer, states, false).write(out);
        KeyGroupRangeOffsets offsets = new KeyGroupRangeOffsets(0, newKeyGroups - 1);
        for (int group = 0; group < newKeyGroups; group++) {
            if (!groups.get(group).isEmpty()) {
                offsets.setKeyGroupOffset(group, out.length());
                writeEntries(groups.get(group), out);
            }
        }
        return new KeyGroupsSavepointStateHandle(
                offsets, new ByteStreamStateHandle("regrouped", out.getCopyOfBuffer()));
    }

    /** Entry key layout: key group, timestamp (timers only), key, remaining identifiers. */
    private void readEntries(
            SavepointRestoreResult result,
            List<StateMetaInfoSnapshot> states,
            List<List<Entry>> groups)
            throws IOException, StateMigrationException {
        List<StateMetaInfoSnapshot> handleStates = result.getStateMetaInfoSnapshots();
        handleStates.stream().filter(state -> indexOf(state, states) < 0).forEach(states::add);
        int oldPrefixLength = computeRequiredBytesInKeyGroupPrefix(oldKeyGroups);
        int newPrefixLength = computeRequiredBytesInKeyGroupPrefix(newKeyGroups);
        while (result.getRestoredKeyGroups().hasNext()) {
            try (var entries = result.getRestoredKeyGroups().next().getKeyGroupEntries()) {
                while (entries.hasNext()) {
                    KeyGroupEntry entry = entries.next();
                    StateMetaInfoSnapshot state = handleStates.get(entry.getKvStateId());
                    byte[] oldKey = entry.getKey();
                    boolean isTimer =
                            state.getBackendStateType() == BackendStateType.PRIORITY_QUEUE;
                    int start = oldPrefixLength + (isTimer ? Long.BYTES : 0);
                    var keyBytes = new DataInputDeserializer(oldKey, start, oldKey.length - start);
                    Object key = keySerializer.deserialize(keyBytes);
                    int group = KeyGroupRangeAssignment.assignToKeyGroup(key, newKeyGroups);
                    DataOutputSerializer newKey = new DataOutputSerializer(oldKey.length + 1);
                    CompositeKeySerializationUtils.writeKeyGroup(group, newPrefixLength, newKey);
                    newKey.write(oldKey, oldPrefixLength, oldKey.length - oldPrefixLength);
                    int id = indexOf(state, states);
                    groups.get(group)
                            .add(new Entry(id, newKey.getCopyOfBuffer(), entry.getValue()));
                }
            }
        }
    }

    private static int indexOf(StateMetaInfoSnapshot state, List<StateMetaInfoSnapshot> states) {
        List<String> names = states.stream().map(StateMetaInfoSnapshot::getName).toList();
        return names.indexOf(state.getName());
    }

    private static void writeEntries(List<Entry> entries, DataOutputSerializer out)
            throws IOException {
        for (Entry entry : entries) {
            out.writeShort(entry.stateId());
            FullSnapshotUtil.setMetaDataFollowsFlagInKey(entry.key());
            BytePrimitiveArraySerializer.INSTANCE.serialize(entry.key(), out);
            BytePrimitiveArraySerializer.INSTANCE.serialize(entry.value(), out);
        }
        out.writeShort(FullSnapshotUtil.END_OF_KEY_GROUP_MARK);
    }
}

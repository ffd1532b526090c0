package dev.tabletestkit.internal.runtime.direct.state;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.TTL_AWARE_DELEGATE;

import dev.tabletestkit.internal.flink.access.RuntimeAccess;
import dev.tabletestkit.internal.runtime.direct.graph.TransferMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.CompositeTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** The field types of each state of an operator, used to explain a failed restore. */
public record OperatorStateSchema(Map<String, List<String>> typesByState) {
    private static final String KEY_ENTRY = "";

    public static OperatorStateSchema of(
            @Nullable TypeSerializer<?> keySerializer, List<KeyedStateReader> states) {
        Map<String, List<String>> stateTypes = new TreeMap<>();
        if (keySerializer != null) {
            stateTypes.put(KEY_ENTRY, getLeafTypes(keySerializer));
        }
        for (KeyedStateReader state : states) {
            List<String> types = new ArrayList<>(getLeafTypes(state.table().getStateSerializer()));
            if (state.ttlMillis() > 0) {
                types.set(0, "a TTL timestamp");
            }
            stateTypes.put(state.name(), types);
        }
        return new OperatorStateSchema(stateTypes);
    }

    /** Flattens a serializer into the types of its leaves. */
    private static List<String> getLeafTypes(TypeSerializer<?> serializer) {
        Optional<LogicalType[]> fields = TransferMode.findFieldTypes(serializer);
        if (fields.isPresent()) {
            return Stream.of(fields.get())
                    .map(type -> type.asSummaryString().replaceAll(" \\*\\w+\\*", ""))
                    .toList();
        }
        Optional<TypeSerializer<?>> delegate =
                RuntimeAccess.findValue(TTL_AWARE_DELEGATE, serializer);
        if (delegate.isPresent()) {
            return getLeafTypes(delegate.get());
        }
        return serializer.snapshotConfiguration()
                        instanceof CompositeTypeSerializerSnapshot<?, ?> composite
                ? Stream.of(composite.getNestedSerializerSnapshots())
                        .flatMap(nested -> getLeafTypes(nested.restoreSerializer()).stream())
                        .toList()
                : List.of(serializer.getClass().getSimpleName().replace("Serializer", ""));
    }

    /** Returns a message for each state that exists in {@code next} with different types. */
    List<String> describeChanges(OperatorStateSchema next) {
        List<String> changes = new ArrayList<>();
        typesByState.forEach((name, oldTypes) -> {
            List<String> newTypes = next.typesByState.getOrDefault(name, oldTypes);
            if (!newTypes.equals(oldTypes)) {
                String subject = name.equals(KEY_ENTRY) ? "Its key" : "Its state '" + name + "'";
                String before = String.join(", ", oldTypes);
                String after = String.join(", ", newTypes);
                String difference = describeDifference(oldTypes, newTypes);
                changes.add(
                        "%s was (%s) and is now (%s): %s."
                                .formatted(subject, before, after, difference));
            }
        });
        return changes;
    }

    private static String describeDifference(List<String> oldTypes, List<String> newTypes) {
        if (oldTypes.contains("a TTL timestamp") != newTypes.contains("a TTL timestamp")) {
            return "state TTL was enabled or disabled";
        }
        if (oldTypes.size() != newTypes.size()) {
            return "the field count changed from %d to %d"
                    .formatted(oldTypes.size(), newTypes.size());
        }
        int field = Arrays.mismatch(oldTypes.toArray(), newTypes.toArray());
        return "field %d changed its type from %s to %s"
                .formatted(field + 1, oldTypes.get(field), newTypes.get(field));
    }
}

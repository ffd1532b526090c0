package dev.tabletestkit.internal.session.subject;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import dev.tabletestkit.internal.data.event.TableId;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Checks that a shrunk input is still a valid changelog. */
final class RetractionDependencies {
    private final IdentityHashMap<Event, Event> dependencies = new IdentityHashMap<>();

    /** Maps each retraction to the change that added its row, and each +U to its -U. */
    RetractionDependencies(List<Event> events) {
        Map<List<Object>, Deque<Event>> added = new HashMap<>();
        Map<TableId, Event.Change> previous = new HashMap<>();
        for (Event event : events) {
            if (event instanceof Event.Change change) {
                RowKind kind = change.kind();
                Row values = RowDataConverter.of(change.type()).toExternal(change.toRowData());
                values.setKind(RowKind.INSERT);
                List<Object> key = List.of(change.table(), values);
                Deque<Event> equalRows = added.computeIfAbsent(key, _ -> new ArrayDeque<>());
                Event.Change before = previous.put(change.table(), change);
                if (kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER) {
                    equalRows.push(change);
                    if (kind == RowKind.UPDATE_AFTER
                            && before != null
                            && before.kind() == RowKind.UPDATE_BEFORE) {
                        dependencies.put(change, before);
                    }
                } else if (!equalRows.isEmpty()) {
                    dependencies.put(change, equalRows.pop());
                }
            }
        }
    }

    boolean areSatisfiedBy(List<Event> kept) {
        Set<Event> present = Collections.newSetFromMap(new IdentityHashMap<>());
        present.addAll(kept);
        return kept.stream().allMatch(it -> present.contains(dependencies.getOrDefault(it, it)));
    }
}

package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.connector.storage.TableReadSpec;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.data.event.TopicMessage;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * The events of one run, each with the sink writes that it caused. A job that starts late replays
 * the log, and receives the writes at the positions that they would have if every job had run from
 * the start.
 */
final class RunLog {
    /** The position of writes that precede every event. */
    static final int BEFORE_FIRST_EVENT = -1;

    private final List<@Nullable Event> events = new ArrayList<>();
    private final Map<Integer, List<Event.Change>> writesByPosition = new HashMap<>();
    private final Deque<Event.Change> pendingWrites = new ArrayDeque<>();
    private final Map<TableId, TableLog> tableLogs = new HashMap<>();

    private final Map<TableId, int[]> countsByTable = new HashMap<>();
    private final Map<TopicMessage.Topic, Map<TableId, int[]>> countsByTopic = new HashMap<>();
    private final Set<Event> rolledBack = Collections.newSetFromMap(new IdentityHashMap<>(2));
    private int crashCount;
    private OptionalLong clockTime = OptionalLong.empty();
    private int setUpEnd = Integer.MAX_VALUE;

    int getLastPosition() {
        return events.size() - 1;
    }

    void append(Event event) {
        switch (event) {
            case Event.Change _, Event.SkippedMessage _ -> countChange((Event.TableEvent) event);
            case Event.SetupEnd _ -> setUpEnd = events.size();
            case Event.ClockAdvance(long time) -> clockTime = OptionalLong.of(time);
            case Event.Crash _ -> crashCount++;
            case Event.WatermarkAdvance _, Event.SourceIdle _, Event.EventTimeAdvance _ -> {}
            case Event.Restart _, Event.Checkpoint _, Event.JobEvent _, Event.EndOfInput _ -> {}
        }
        events.add(event);
    }

    /** Records a job's write at {@code position}, and returns it as the table's readers see it. */
    Event.Change appendWrite(SinkPort port, Event.Change change, int position) {
        getTableLog(port.table()).append(change);
        RowKind kind = port.writeSpec().kindMapping().get(change.kind());
        Event.Change readBack = kind == null ? change : change.withKind(kind);
        writesByPosition.computeIfAbsent(position, _ -> new ArrayList<>(2)).add(readBack);
        pendingWrites.add(readBack);
        countChange(change);
        return readBack;
    }

    /** Rolls back uncommitted writes, each given both as written and as readers see it. */
    void rollBack(Collection<Event.Change> uncommitted) {
        rolledBack.addAll(uncommitted);
        for (TableId table : uncommitted.stream().map(Event.Change::table).distinct().toList()) {
            getTableLog(table).rollBack(rolledBack::contains);
        }
    }

    boolean isVisible(Event.TableEvent event, TableReadSpec reader) {
        return rolledBack.isEmpty() || reader.readsUncommitted() || !rolledBack.contains(event);
    }

    /** Excludes the writes so far from the table's output. Its readers still see them. */
    void clearWritesTo(TableId table) {
        getTableLog(table).rollBack(_ -> true);
    }

    int getCrashCount() {
        return crashCount;
    }

    /** Returns the FIFO queue of writes not yet dispatched to the running jobs. */
    Deque<Event.Change> getPendingWrites() {
        return pendingWrites;
    }

    TableLog getTableLog(TableId table) {
        return tableLogs.computeIfAbsent(table, _ -> new TableLog());
    }

    private void countChange(Event.TableEvent change) {
        TopicMessage envelope = change.envelope();
        countsByTable.computeIfAbsent(change.table(), _ -> new int[1])[0]++;
        if (envelope != null && envelope.topic() != null) {
            countsByTopic.computeIfAbsent(envelope.topic(), _ -> new HashMap<>())
                    .computeIfAbsent(change.table(), _ -> new int[1])[0]++;
        }
    }

    /** Returns the time of the last clock advance, if any. */
    OptionalLong findClockTime() {
        return clockTime;
    }

    /** Returns how many changes the table has had, from the test and from jobs. */
    int getChangeCount(TableId table) {
        return countsByTable.getOrDefault(table, new int[1])[0];
    }

    /** Also counts the messages that other tables have written to the reader's topics. */
    int getChangeCount(TableReadSpec readSpec) {
        return getChangeCount(readSpec.table())
                + countsByTopic.entrySet().stream()
                        .filter(topic -> readSpec.topics().contains(topic.getKey()))
                        .flatMap(topic -> topic.getValue().entrySet().stream())
                        .filter(writer -> !writer.getKey().equals(readSpec.table()))
                        .mapToInt(writer -> writer.getValue()[0])
                        .sum();
    }

    /** Returns null for {@link #BEFORE_FIRST_EVENT}, and for a change that was overwritten. */
    @Nullable Event getEventAt(int position) {
        return position == BEFORE_FIRST_EVENT ? null : events.get(position);
    }

    /** Returns the writes at {@code position}, as readers of their tables see them. */
    List<Event.Change> getWritesAt(int position) {
        return List.copyOf(writesByPosition.getOrDefault(position, List.of()));
    }

    /** Returns whether changes at {@code position} are visible to every lookup. */
    boolean isInSetUpPhase(int position) {
        return position < setUpEnd;
    }

    /** Visits the events and the writes in order, each with its position. */
    void forEach(ObjIntConsumer<Event> visitor) {
        for (int position = BEFORE_FIRST_EVENT; position <= getLastPosition(); position++) {
            Event event = getEventAt(position);
            if (event != null) {
                visitor.accept(event, position);
            }
            for (Event.Change write : getWritesAt(position)) {
                visitor.accept(write, position);
            }
        }
    }

    void removeOverwritten(TableId table, Predicate<Event.Change> overwritten) {
        events.replaceAll(event ->
                event instanceof Event.Change change && overwritten.test(change) ? null : event);
        writesByPosition.values().forEach(writes -> writes.removeIf(overwritten));
        getTableLog(table).rollBack(overwritten);
    }
}

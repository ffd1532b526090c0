package dev.tabletestkit.internal.data.event;

import dev.tabletestkit.internal.util.LazyLists;
import java.util.ArrayList;
import java.util.List;

/**
 * The append-only list of a test's events, in order.
 *
 * <p>It also tracks the current clock time and the number of changes. Before the first step that
 * follows a job submission, it inserts a marker for the end of the setup phase.
 */
public final class Timeline {

    private final List<Event> events = new ArrayList<>();
    private long currentTime;
    private int changeCount;
    private boolean anyJobStarted;
    private boolean setUpEnded;

    private boolean ended;

    public Timeline(long clockStart) {
        currentTime = clockStart;
    }

    /** Returns a view of the current events, which excludes those appended later. */
    public List<Event> getEvents() {
        return LazyLists.currentPrefix(events);
    }

    /** Returns a copy of the events from {@code fromIndex} on. */
    public List<Event> copyEventsFrom(int fromIndex) {
        return fromIndex == events.size() - 1
                ? List.of(events.get(fromIndex))
                : new ArrayList<>(events.subList(fromIndex, events.size()));
    }

    public int size() {
        return events.size();
    }

    public long getCurrentTime() {
        return currentTime;
    }

    public int getChangeCount() {
        return changeCount;
    }

    public boolean hasEnded() {
        return ended;
    }

    private static boolean isStep(Event event) {
        return switch (event) {
            case Event.JobSubmission _, Event.JobStop _ -> false;
            case Event.TableEvent _, Event.Recovery _, Event.Savepoint _, Event.SetupEnd _ -> true;
            case Event.ClockAdvance _, Event.EventTimeAdvance _, Event.EndOfInput _ -> true;
        };
    }

    public void append(Event event) {
        if (anyJobStarted && !setUpEnded && isStep(event)) {
            setUpEnded = true;
            events.add(new Event.SetupEnd());
        }
        events.add(event);
        switch (event) {
            case Event.Change _, Event.SkippedMessage _ -> changeCount++;
            case Event.ClockAdvance(long time) -> currentTime = time;
            case Event.JobSubmission _ -> anyJobStarted = true;
            case Event.EndOfInput _ -> ended = true;
            case Event.WatermarkAdvance _, Event.SourceIdle _, Event.EventTimeAdvance _ -> {}
            case Event.Recovery _, Event.Savepoint _, Event.JobStop _, Event.SetupEnd _ -> {}
        }
    }
}

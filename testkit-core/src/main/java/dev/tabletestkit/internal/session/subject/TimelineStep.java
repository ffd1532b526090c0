package dev.tabletestkit.internal.session.subject;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.runtime.job.EventFormatter;
import dev.tabletestkit.internal.verification.Replayable;
import java.time.ZoneId;
import java.util.Optional;

/** An event that can affect a result, with its index in the timeline. */
record TimelineStep(Event event, int index, ZoneId zone) implements Replayable.Step {
    @Override
    public Optional<String> findTable() {
        return event instanceof Event.TableEvent ofTable
                ? Optional.of(ofTable.table().label())
                : Optional.empty();
    }

    @Override
    public boolean isChange() {
        return event instanceof Event.Change;
    }

    @Override
    public boolean isRecovery() {
        return event instanceof Event.Recovery;
    }

    @Override
    public String describe() {
        return EventFormatter.formatEvent(event, zone);
    }
}

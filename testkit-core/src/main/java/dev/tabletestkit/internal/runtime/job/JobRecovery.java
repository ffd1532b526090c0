package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.connector.storage.TableReadSpec;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.runtime.direct.DirectJob;
import dev.tabletestkit.internal.runtime.direct.state.Savepoint;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tracks what one job has read since its last snapshot, and restores the job after a crash or an
 * upgrade.
 */
final class JobRecovery {
    /** The savepoint and log position of a job that was stopped for an upgrade. */
    private record UpgradeSavepoint(Savepoint savepoint, boolean strict, int position) {}

    private final Job job;
    private final DirectJob engine;
    private final JobStepRunner stepRunner;
    private final RunLog log;

    /** Every event that was dispatched to the scans. */
    private final List<Event.TableEvent> readEvents = new ArrayList<>();

    private int readCountAtCheckpoint;

    private @Nullable UpgradeSavepoint upgradeSavepoint;

    JobRecovery(Job job, DirectJob engine, JobStepRunner stepRunner) {
        this.job = job;
        this.engine = engine;
        this.stepRunner = stepRunner;
        log = job.context.log();
    }

    void recordRead(Event.TableEvent event) {
        readEvents.add(event);
    }

    void commit() {
        readCountAtCheckpoint = readEvents.size();
        job.output.commit();
    }

    /** Lookups are restored to the job's log {@code position}. The clock is not rewound. */
    void recoverFromCrash(Event crash, int position) {
        stepRunner.runStep(
                crash,
                () -> {
                    job.input.start();
                    job.input.catchUpLookups(logPosition ->
                            logPosition <= position || log.isInSetUpPhase(logPosition));
                    for (Event.TableEvent event : readEvents.subList(0, readCountAtCheckpoint)) {
                        job.context.thread().reportProgress();
                        job.input.skipRestoredEvent(event, any -> true);
                    }
                    engine.crash();
                });
        replayEvents(readEvents.subList(readCountAtCheckpoint, readEvents.size()), any -> false);
    }

    private void replayEvents(
            List<Event.TableEvent> events, Predicate<TableReadSpec> isInSnapshot) {
        for (Event.TableEvent event : events) {
            job.context.thread().reportProgress();
            stepRunner.runStep(
                    event,
                    () -> {
                        job.input.skipRestoredEvent(event, isInSnapshot);
                        job.input.dispatchToScans(event, isInSnapshot.negate(), engine::accept);
                        engine.fireDueTimers();
                    });
        }
    }

    void stopWithSavepoint(Event.Savepoint request) {
        stepRunner.runStep(
                request,
                () ->
                        upgradeSavepoint =
                                new UpgradeSavepoint(
                                        engine.stopWithSavepoint(),
                                        request.strict(),
                                        log.getLastPosition()));
        job.input.markEnded();
    }

    boolean hasSavepoint() {
        return upgradeSavepoint != null;
    }

    /**
     * Restores the savepoint of {@code predecessor}. A table that is new to the job is read from
     * its start.
     *
     * @return the events that the old version has not processed
     */
    List<Event> restoreFrom(JobRecovery predecessor) {
        predecessor.stopWithSavepoint(new Event.Savepoint(-1, false));
        UpgradeSavepoint source = predecessor.upgradeSavepoint;
        if (source == null) {
            job.fail(
                    "has no savepoint to restore, because its previous version had already ended.",
                    null);
            return List.of();
        }
        stepRunner.runStep(
                null,
                () -> {
                    job.input.catchUpLookups(logPosition -> !log.isInSetUpPhase(logPosition));
                    engine.restore(
                            source.savepoint(),
                            predecessor.engine.getCurrentTime(),
                            source.strict());
                });
        readEvents.addAll(predecessor.readEvents);
        replayEvents(predecessor.readEvents, predecessor::scansTable);
        if (!job.getPorts().scans().stream()
                .map(SourcePort::readSpec)
                .allMatch(predecessor::scansTable)) {
            stepRunner.runStep(null, engine::checkpoint);
        }
        commit();
        Set<Event> seen =
                Collections.newSetFromMap(new IdentityHashMap<>(predecessor.readEvents.size()));
        seen.addAll(predecessor.readEvents);
        List<Event> unseenEvents = new ArrayList<>();
        log.forEach((event, logPosition) -> {
            boolean isUnseen =
                    switch (event) {
                        case Event.TableEvent _ -> !seen.contains(event);
                        case Event.ClockAdvance _ -> logPosition > source.position();
                        case Event.Recovery _, Event.JobEvent _, Event.EventTimeAdvance _ -> false;
                        case Event.SetupEnd _, Event.EndOfInput _ -> false;
                    };
            if (isUnseen) {
                unseenEvents.add(event);
            }
        });
        return List.copyOf(unseenEvents);
    }

    private boolean scansTable(TableReadSpec table) {
        for (SourcePort scan : job.getPorts().scans()) {
            if (scan.table().equals(table.table())
                    || scan.readSpec().topics().overlaps(table.topics())) {
                return true;
            }
        }
        return false;
    }
}

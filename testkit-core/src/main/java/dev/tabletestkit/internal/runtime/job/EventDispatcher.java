package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.scenario.JobDependencies;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;

/** Dispatches events and sink writes to the jobs of a run, on the run's engine thread. */
final class EventDispatcher {
    /** Ample for a converging cycle; a diverging one reaches it in well under a second. */
    private static final int MAX_WRITE_ROUNDS = 10_000;

    private static final int MAX_WRITES_PER_CYCLE = 1_000_000;

    private final List<Job> jobs;
    private final Deque<Event.Change> writes;
    private final EngineThread thread;
    private final ScheduledQueueFlusher flusher;

    EventDispatcher(
            List<Job> jobs,
            Deque<Event.Change> writes,
            EngineThread thread,
            ChannelScheduler scheduler) {
        flusher = new ScheduledQueueFlusher(scheduler, jobs, this::drainWrites);
        this.jobs = jobs;
        this.writes = writes;
        this.thread = thread;
    }

    /** Must be called before {@code event} is appended to the log. */
    void prepareFor(Event event) {
        if (flusher.requiresFlushBefore(event)) {
            flusher.flushAll();
        }
        flusher.scheduler().beginEvent();
    }

    /** Delivers all queued writes that {@code job} reads. */
    void flushInputOf(Job job) {
        flusher.flushWritesTo(job);
    }

    /** Delivers all pending writes and queued elements. */
    void flushAll() {
        drainWrites();
        flusher.flushAll();
    }

    /** Dispatches the newest event of the log to every job. */
    void dispatch(Event event) {
        thread.reportProgress();
        if (event instanceof Event.Crash) {
            jobs.forEach(Job::discardUncommitted);
        }
        for (Job job : jobs) {
            job.processEvent(event);
        }
        if (event instanceof Event.ClockAdvance advance) {
            advanceClocksInLockstep(advance);
        }
        drainWrites();
    }

    /** Advances all jobs timer by timer, so that a reader receives each write at its time. */
    private void advanceClocksInLockstep(Event.ClockAdvance advance) {
        long time;
        do {
            time = advance.epochMillis();
            for (Job job : jobs) {
                time = Math.min(time, job.getNextTimerTime());
            }
            for (Job job : jobs) {
                job.advanceClockTo(time, advance);
            }
            flushAll();
        } while (time < advance.epochMillis());
    }

    /** Dispatches pending writes until they cause no further writes. */
    void drainWrites() {
        long limit = MAX_WRITES_PER_CYCLE + 10L * writes.size();
        long delivered = 0;
        for (int round = 1; !writes.isEmpty(); round++) {
            for (int remaining = writes.size(); remaining > 0; remaining--) {
                Event.Change write = writes.remove();
                if (round > jobs.size() && (round > MAX_WRITE_ROUNDS || ++delivered > limit)) {
                    failCyclicJobs(write.table());
                }
                thread.reportProgress();
                for (Job job : jobs) {
                    job.processEvent(write);
                }
            }
        }
    }

    private void failCyclicJobs(TableId table) {
        List<Job> running = jobs.stream().filter(job -> !job.hasEnded()).toList();
        List<SinkPort> cycle =
                JobDependencies.findCycle(table, running.stream().map(Job::getPorts).toList());
        for (Job job : running) {
            if (!cycle.isEmpty()
                    && job.getPorts().readsOutputOf(cycle.get(0))
                    && job.getPorts().writesTable(cycle.get(1).table())) {
                String path =
                        cycle.stream()
                                .map(sink -> sink.table().label())
                                .collect(Collectors.joining(" -> "));
                job.fail("is part of a write cycle that did not converge: " + path, null);
                job.abort(new CancellationException());
            }
        }
    }
}

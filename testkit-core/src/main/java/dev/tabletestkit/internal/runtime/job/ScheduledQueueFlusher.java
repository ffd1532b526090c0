package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.LookupPort;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.scenario.JobDependencies;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import dev.tabletestkit.internal.runtime.schedule.SimulatedInputGate;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.util.ExceptionUtils;

/** Flushes the queues of a scheduled run at events that must not be reordered. */
record ScheduledQueueFlusher(ChannelScheduler scheduler, List<Job> jobs, Runnable dispatchWrites) {

    /**
     * Rows and watermarks may be reordered. Clock advances, snapshots, idleness and lookup results
     * keep the test's order.
     */
    boolean requiresFlushBefore(Event event) {
        return switch (event) {
            case Event.EndOfInput _ -> false;
            case Event.SourceIdle _ -> true;
            case Event.TableEvent ofTable -> !scheduler.isImmediate() && mayProbeJobOutput(ofTable);
            default -> true;
        };
    }

    private boolean mayProbeJobOutput(Event.TableEvent ofTable) {
        return jobs.stream()
                .map(Job::getPorts)
                .anyMatch(reader ->
                        reader.getReadSpecs().anyMatch(readSpec -> readSpec.matchesEvent(ofTable))
                                && reader.lookups().stream().anyMatch(this::isWrittenByJob));
    }

    private boolean isWrittenByJob(LookupPort lookup) {
        return streamSinks().anyMatch(sink -> JobPorts.isConnected(sink, lookup.readSpec()));
    }

    private Stream<SinkPort> streamSinks() {
        return jobs.stream().flatMap(job -> job.getPorts().sinks().stream());
    }

    void flushAll() {
        if (scheduler.isImmediate()) {
            return;
        }
        do {
            for (Job job : JobDependencies.withUpstream(jobs, jobs, Job::getPorts)) {
                flushWritesTo(job);
                job.flush();
            }
        } while (flushWrites(sink -> true));
    }

    /** Delivers the queued writes to the tables that {@code reader} reads. */
    void flushWritesTo(Job reader) {
        if (!scheduler.isImmediate()) {
            flushWrites(reader.getPorts()::readsOutputOf);
        }
    }

    private boolean flushWrites(Predicate<SinkPort> filter) {
        List<SimulatedInputGate> nonEmptyGates =
                streamSinks()
                        .filter(filter)
                        .map(sink -> scheduler.getTableGate(sink.table().label()))
                        .filter(table -> !table.isEmpty())
                        .toList();
        try {
            for (SimulatedInputGate table : nonEmptyGates) {
                table.drain(dispatchWrites);
            }
        } catch (Exception e) {
            ExceptionUtils.rethrow(e);
        }
        return !nonEmptyGates.isEmpty();
    }
}

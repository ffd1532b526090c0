package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import dev.tabletestkit.internal.runtime.scenario.JobSpec;
import dev.tabletestkit.internal.runtime.scenario.RunSettings;
import java.util.List;
import java.util.Set;
import org.apache.flink.types.RowKind;

/** Computes the watermark that one table's rows produce, even if no job reads the table. */
public final class SourceWatermarkTracker implements AutoCloseable {

    private final Run run;
    private final Job job;
    private final SourcePort scan;
    private int processedCount;

    /** {@code plan} is that of a query that scans only that table. */
    public SourceWatermarkTracker(Plan plan, RunSettings settings) {
        run = new Run(settings);
        run.add(new JobSpec(0, plan, null));
        job = run.getJob(0);
        scan = plan.getPorts().scans().getFirst();
        run.processEvents(List.of(new Event.JobSubmission(0)));
    }

    /** Returns whether the scan was planned for exactly these row kinds. */
    public boolean isPlannedFor(Set<RowKind> kinds) {
        return scan.getKinds().equals(kinds);
    }

    /** Processes the new events of {@code timeline}, and returns the resulting watermark. */
    public long computeWatermark(List<Event> timeline) {
        List<Event> newEvents =
                timeline.subList(processedCount, timeline.size()).stream()
                        .filter(this::affectsScan)
                        .toList();
        processedCount = timeline.size();
        run.processEvents(newEvents);
        job.throwIfFailed();
        return run.findWatermark(scan.table()).orElseThrow();
    }

    private boolean affectsScan(Event event) {
        return event instanceof Event.TableEvent ofTable
                ? scan.readSpec().matchesEvent(ofTable)
                : !(event instanceof Event.JobSubmission || event instanceof Event.JobStop);
    }

    @Override
    public void close() {
        run.close();
    }
}

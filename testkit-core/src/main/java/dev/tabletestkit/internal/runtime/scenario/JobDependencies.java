package dev.tabletestkit.internal.runtime.scenario;

import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Orders jobs by their dependencies through tables, and finds cycles. */
public final class JobDependencies {

    private JobDependencies() {}

    /**
     * Returns a cycle of sinks from {@code table} back to it, or an empty list. Each sink is read
     * by the job that writes the next.
     */
    public static List<SinkPort> findCycle(TableId table, List<JobPorts> jobs) {
        var sinks = jobs.stream().flatMap(job -> job.sinks().stream());
        for (SinkPort start : sinks.filter(sink -> sink.table().equals(table)).toList()) {
            List<SinkPort> path = new ArrayList<>(List.of(start));
            if (extendPath(path, new HashSet<>(), jobs)) {
                return List.copyOf(path);
            }
        }
        return List.of();
    }

    private static boolean extendPath(
            List<SinkPort> path, Set<TableId> visited, List<JobPorts> jobs) {
        SinkPort last = path.getLast();
        for (JobPorts job : jobs) {
            boolean readsLast =
                    job.scans().stream().anyMatch(it -> JobPorts.isConnected(last, it.readSpec()));
            for (SinkPort sink : readsLast ? job.sinks() : List.<SinkPort>of()) {
                path.add(sink);
                if (sink.table().equals(path.get(0).table())
                        || (visited.add(sink.table()) && extendPath(path, visited, jobs))) {
                    return true;
                }
                path.removeLast();
            }
        }
        return false;
    }

    /**
     * Returns {@code jobs} and their upstream jobs in topological order. In a cycle, the order of
     * {@code allJobs} applies.
     */
    public static <J> List<J> withUpstream(
            List<J> jobs, List<J> allJobs, Function<J, JobPorts> ports) {
        Set<J> visited = Collections.newSetFromMap(new IdentityHashMap<>());
        List<J> ordered = new ArrayList<>();
        jobs.forEach(job -> visitUpstream(job, allJobs, ports, visited, ordered));
        return ordered;
    }

    /** Like {@link #withUpstream}, and adds the old versions whose savepoints they restore. */
    public static List<JobSpec> withUpstreamAndPredecessors(
            List<JobSpec> jobs, List<JobSpec> allJobs) {
        List<JobSpec> found = withUpstream(jobs, allJobs, JobSpec::getPorts);
        List<JobSpec> missing =
                allJobs.stream()
                        .filter(old -> !found.contains(old) && old.isPredecessorOfAny(found))
                        .toList();
        return missing.isEmpty()
                ? found
                : withUpstreamAndPredecessors(
                        Stream.concat(missing.stream(), found.stream()).toList(), allJobs);
    }

    private static <J> void visitUpstream(
            J job, List<J> allJobs, Function<J, JobPorts> ports, Set<J> visited, List<J> ordered) {
        if (visited.add(job)) {
            for (J writer : allJobs) {
                if (ports.apply(writer).isUpstreamOf(ports.apply(job))) {
                    visitUpstream(writer, allJobs, ports, visited, ordered);
                }
            }
            ordered.add(job);
        }
    }
}

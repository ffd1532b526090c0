package dev.tabletestkit.internal.runtime.scenario;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.runtime.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An immutable description of a run: jobs, input events, and the output to check.
 *
 * <p>A replay check derives variants of the test's scenario, runs each, and compares the outputs.
 *
 * @param jobs the output's writers and their upstream jobs, in topological order. A job's plan
 *     determines its engine
 * @param events the input, including job starts and stops. Events for other jobs are ignored
 */
public record Scenario(
        RunSettings settings, List<JobSpec> jobs, List<Event> events, OutputSpec output) {
    public Scenario withEvents(List<Event> newEvents) {
        return new Scenario(settings, jobs, newEvents, output);
    }

    public Scenario withPlans(Function<JobSpec, Plan> plans) {
        List<JobSpec> planned = jobs.stream().map(job -> job.withPlan(plans.apply(job))).toList();
        return new Scenario(settings, planned, events, output);
    }

    public Scenario withAppended(Event... extraEvents) {
        return withEvents(Stream.concat(events.stream(), Stream.of(extraEvents)).toList());
    }

    /** Appends {@code end}. A query that has not been submitted starts after it. */
    public Scenario withEndOfInput(Event.EndOfInput end) {
        JobSpec query = output.query();
        return query == null || events.contains(new Event.JobSubmission(query.number()))
                ? withAppended(end)
                : withAppended(end, new Event.JobSubmission(query.number()));
    }

    /**
     * Starts all jobs between {@code setUp} and {@code steps}, unless a step starts them. No job
     * ends before the input.
     */
    public Scenario withConcurrentJobs(List<Event> setUp, List<Event> steps) {
        List<Event> allEvents = new ArrayList<>(setUp);
        // A snapshot reader sees no later changes, so it starts after its writers.
        Predicate<JobSpec> startsLast =
                job ->
                        job.getPorts().scans().stream()
                                        .anyMatch(scan -> scan.readSpec().isSnapshot())
                                && !job.isPredecessorOfAny(jobs);
        Predicate<JobSpec> needsStart =
                job ->
                        job.predecessor().isEmpty()
                                && !steps.contains(new Event.JobSubmission(job.number()));
        allEvents.addAll(createSubmissions(needsStart.and(startsLast.negate())));
        allEvents.add(new Event.SetupEnd());
        allEvents.addAll(steps);
        allEvents.add(Event.END);
        allEvents.addAll(createSubmissions(needsStart.and(startsLast)));
        return withEvents(allEvents);
    }

    /** Runs the jobs sequentially, after all input events. */
    public Scenario withSequentialJobs() {
        List<Event> allEvents = new ArrayList<>(events);
        allEvents.removeIf(
                event -> event instanceof Event.JobSubmission || event instanceof Event.JobStop);
        allEvents.add(Event.END);
        allEvents.addAll(createSubmissions(job -> true));
        return withEvents(allEvents);
    }

    private List<Event> createSubmissions(Predicate<JobSpec> filter) {
        return jobs.stream()
                .filter(filter)
                .<Event>map(job -> new Event.JobSubmission(job.number()))
                .toList();
    }

    /** Removes the end-of-input and stop events, so that more events can follow. */
    public Scenario withOpenInput() {
        List<Event> open = new ArrayList<>(events);
        open.removeIf(event -> event instanceof Event.EndOfInput || event instanceof Event.JobStop);
        return withEvents(open);
    }

    /** Returns whether every job can process events one at a time. */
    public boolean isIncremental() {
        return jobs.stream().allMatch(job -> job.plan().isIncremental());
    }
}

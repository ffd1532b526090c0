package dev.tabletestkit.internal.runtime.guard;

import dev.tabletestkit.internal.data.changelog.CompletenessCheck;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.data.state.OperatorStateSummary;
import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.direct.DirectJob;
import dev.tabletestkit.internal.runtime.job.Job;
import dev.tabletestkit.internal.runtime.job.OutputReader;
import dev.tabletestkit.internal.runtime.job.OutputSnapshot;
import dev.tabletestkit.internal.runtime.job.Run;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.OpenWindow;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.scenario.OutputSpec;
import dev.tabletestkit.internal.runtime.scenario.RunSettings;
import dev.tabletestkit.internal.runtime.scenario.Scenario;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Reads the result of a run, and rejects one on which a check could pass vacuously.
 *
 * <p>Every check obtains its result here. A result is rejected if no job writes the output, no
 * source is a fixture, a job ended before its rows arrived, or a processing-time window was open at
 * the end of input.
 */
public final class ResultGuards {
    private ResultGuards() {}

    /** Runs a scenario whose input ends, and returns its output. */
    public static RecordedChangelog runToCompletion(Scenario scenario) {
        return runToCompletion(scenario, ChannelScheduler.IMMEDIATE);
    }

    /** Like {@link #runToCompletion(Scenario)}, with channels driven by {@code scheduler}. */
    public static RecordedChangelog runToCompletion(Scenario scenario, ChannelScheduler scheduler) {
        try (Run run = Run.of(scenario, scheduler)) {
            return readResult(run, scenario);
        }
    }

    /**
     * Runs {@code start} and then {@code laterEvents}, and returns the changes that the latter
     * cause.
     */
    public static RecordedChangelog collectChangesAfter(Scenario start, List<Event> laterEvents) {
        try (Run run = Run.of(start, ChannelScheduler.IMMEDIATE)) {
            run.clearWritesTo(start.output().table());
            run.processEvents(laterEvents);
            return readResult(run, start);
        }
    }

    private static RecordedChangelog readResult(Run run, Scenario scenario) {
        return validateObservation(
                readObservation(run, scenario), scenario.settings(), Optional::empty);
    }

    private static OutputSnapshot readObservation(Run run, Scenario scenario) {
        OutputSpec output = scenario.output();
        return readObservation(new OutputReader(run, output), run, output, false);
    }

    /**
     * Runs a scenario whose input stays open, and returns the state of the operators upstream of
     * the output.
     */
    public static List<OperatorStateSummary> collectStateAfter(Scenario scenario) {
        try (Run run = Run.of(scenario, ChannelScheduler.IMMEDIATE)) {
            OutputSnapshot observation = readObservation(run, scenario);
            new MissingFixtureGuard(observation, scenario.settings()).requireSomeInput();
            return run.collectState(observation.involvedJobs(), observation.sinksToOutput());
        }
    }

    /**
     * Returns all changes of a live output.
     *
     * @param currentScenario supplies the scenario that produced the changes
     */
    public static RecordedChangelog readChangelog(
            OutputReader reader, Run run, OutputSpec output, Supplier<Scenario> currentScenario) {
        OutputSnapshot observation = readObservation(reader, run, output, false);
        Scenario scenario = currentScenario.get();
        boolean mayBufferRows =
                observation.involvedJobs().stream()
                        .flatMap(job -> job.findDirectJob().stream())
                        .anyMatch(DirectJob::mayBufferRows);
        Supplier<RecordedChangelog> flush =
                () -> runToCompletion(scenario.withEndOfInput(new Event.EndOfInput(true)));
        return validateObservation(
                observation,
                scenario.settings(),
                () -> mayBufferRows ? Optional.of(flush.get()) : Optional.empty());
    }

    /** Returns the changes since the last drain. Rows still buffered are not considered. */
    public static RecordedChangelog drain(
            OutputReader reader, Run run, OutputSpec output, RunSettings settings) {
        OutputSnapshot observation = readObservation(reader, run, output, true);
        RecordedChangelog changes = validateObservation(observation, settings, Optional::empty);
        reader.markDrained(observation);
        return changes;
    }

    private static OutputSnapshot readObservation(
            OutputReader reader, Run run, OutputSpec output, boolean sinceDrain) {
        requireWriter(
                output,
                reader.getWriters().size(),
                run.getStartedJobs().stream().map(Job::getPorts).toList());
        return reader.read(sinceDrain);
    }

    /** Fails for an output that none of the test's jobs writes. */
    public static void requireWriter(OutputSpec output, int writerCount, List<JobPorts> jobs) {
        if (writerCount > 0) {
            return;
        }
        String sinkNames =
                jobs.stream()
                        .flatMap(job -> job.sinks().stream())
                        .map(SinkPort::table)
                        .filter(sink -> !sink.equals(TableId.QUERY_RESULT))
                        .map(TableId::label)
                        .distinct()
                        .collect(Collectors.joining(", "));
        throw Failure.of(
                        FailureKind.NO_WRITER,
                        "No job writes to `{table}`, so there is no output to check. {writtenTables}",
                        output.table(),
                        sinkNames.isEmpty()
                                ? "No INSERT has run in this test."
                                : "Jobs write to: " + sinkNames + ".")
                .toError();
    }

    private static RecordedChangelog validateObservation(
            OutputSnapshot observation,
            RunSettings settings,
            Supplier<Optional<RecordedChangelog>> flushedResult) {
        MissingFixtureGuard fixtureGuard = new MissingFixtureGuard(observation, settings);
        fixtureGuard.requireSomeInput();
        MissedRowsGuard.requireNone(observation.involvedJobs());
        requireNoOpenWindow(observation);
        return observation
                .changelog()
                .withCompleteness(new Completeness(fixtureGuard, flushedResult));
    }

    private record Completeness(
            MissingFixtureGuard guard, Supplier<Optional<RecordedChangelog>> flushedResult)
            implements CompletenessCheck {
        @Override
        public void requireAllInputs() {
            guard.requireAllInputs();
        }

        @Override
        public Optional<RecordedChangelog> findFlushedChangelog() {
            return flushedResult.get();
        }
    }

    private static void requireNoOpenWindow(OutputSnapshot observation) {
        for (Job job : observation.involvedJobs()) {
            for (OpenWindow window : job.getOpenWindows()) {
                if (!Collections.disjoint(window.sinks(), observation.sinksToOutput().apply(job))) {
                    String advice =
                            job.findDirectJob().isPresent()
                                    ? "Call {clockCall} first."
                                    : "This job ran on the MiniCluster, whose timers use the system clock. Test it on the direct engine, with {clockCall}.";
                    throw Failure.of(
                                    FailureKind.PENDING_OUTPUT,
                                    "The input ended while a processing-time window was still open ({operator}), so its rows are missing. As in Flink, the end of input fires no processing-time timer. "
                                            + advice,
                                    window.operator(),
                                    ApiName.ADVANCE_CLOCK)
                            .toError();
                }
            }
        }
    }
}

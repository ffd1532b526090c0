package dev.tabletestkit.internal.runtime.guard;

import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.job.Job;
import dev.tabletestkit.internal.runtime.job.OutputSnapshot;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import dev.tabletestkit.internal.runtime.scenario.FixtureDeclarations;
import dev.tabletestkit.internal.runtime.scenario.RunSettings;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Detects tables that jobs read, but that are neither fixtures nor written by a job. */
final class MissingFixtureGuard {
    private final Set<TableId> missingFixtures = new LinkedHashSet<>();
    private final Set<TableId> scannedTables = new LinkedHashSet<>();
    private final boolean hasInput;

    MissingFixtureGuard(OutputSnapshot observation, RunSettings settings) {
        FixtureDeclarations declarations = settings.declarations();
        List<JobPorts> jobs = observation.involvedJobs().stream().map(Job::getPorts).toList();
        List<SinkPort> sinks = jobs.stream().flatMap(job -> job.sinks().stream()).toList();
        List<SourcePort> scans = jobs.stream().flatMap(job -> job.scans().stream()).toList();
        scans.forEach(scan -> scannedTables.add(scan.table()));
        jobs.stream()
                .flatMap(JobPorts::getReadSpecs)
                .filter(spec -> !declarations.isFixture(spec))
                .filter(spec -> sinks.stream().noneMatch(sink -> JobPorts.isConnected(sink, spec)))
                .forEach(spec -> missingFixtures.add(spec.table()));
        hasInput =
                jobs.stream().anyMatch(JobPorts::hasOtherSources)
                        || scans.stream()
                                .map(SourcePort::readSpec)
                                .anyMatch(declarations::isFixture);
    }

    void requireSomeInput() {
        if (!hasInput) {
            List<TableId> sources =
                    missingFixtures.stream().filter(scannedTables::contains).toList();
            throw Failure.of(
                            FailureKind.NO_INPUT,
                            "No fixture was declared for {tables}, so this check has no input. Every table uses a stand-in (a fake connector) by default: add rows with kit.table(...) or {fixtureCall}, or list the connector in realConnectors.",
                            sources.isEmpty() ? "any source" : formatTables(sources),
                            ApiName.FIXTURE)
                    .toError();
        }
    }

    void requireAllInputs() {
        if (!missingFixtures.isEmpty()) {
            throw Failure.of(
                            FailureKind.NO_INPUT,
                            "No fixture was declared for {tables}, which may be the only reason that rows are missing. Add its rows, or declare it empty with kit.table(...) or a {fixtureCall} with no rows.",
                            formatTables(missingFixtures),
                            ApiName.FIXTURE)
                    .toError();
        }
    }

    private static String formatTables(Collection<TableId> tables) {
        return tables.stream().map(table -> "`" + table + "`").collect(Collectors.joining(" or "));
    }
}

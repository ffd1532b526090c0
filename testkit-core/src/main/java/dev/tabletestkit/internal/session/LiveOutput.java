package dev.tabletestkit.internal.session;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.Message;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.guard.ResultGuards;
import dev.tabletestkit.internal.runtime.job.OutputReader;
import dev.tabletestkit.internal.runtime.scenario.OutputSpec;
import dev.tabletestkit.internal.runtime.scenario.PlanningTarget;
import dev.tabletestkit.internal.session.job.LiveJobs;
import dev.tabletestkit.internal.session.subject.ScenarioReplayer;
import dev.tabletestkit.internal.session.subject.UpgradeScenarios;
import dev.tabletestkit.internal.verification.Upgradable;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link TableOutput}, which reads from the kit's live run. */
final class LiveOutput implements TableOutput {
    private final KitLock lock;
    private final LiveJobs jobs;
    private final PlanningTarget target;
    private final OutputSpec output;
    private final OutputReader reader;

    private final Session session;

    /** {@code previous} is the table's output from before a schema change, if any. */
    LiveOutput(
            Session session,
            KitLock lock,
            PlanningTarget target,
            OutputSpec output,
            @Nullable LiveOutput previous) {
        this.session = session;
        this.lock = lock;
        jobs = session.getJobs();
        this.target = target;
        this.output = output;
        reader = new OutputReader(jobs.getRun(), output);
        if (previous != null) {
            reader.copyDrainPosition(previous.reader);
        }
    }

    boolean isFor(OutputSpec other) {
        return output.equals(other);
    }

    /** Runs {@code oldVersion} in a separate kit with no rows, to obtain its jobs' plans. */
    void runUpgradeCheck(Consumer<TableKit> oldVersion, Consumer<Upgradable> check) {
        ScenarioReplayer replayable = createReplayable();
        if (output.query() != null) {
            throw Failure.of(
                            FailureKind.INVALID_CALL,
                            "An observed query does not support upgrade checks. Check the output of a table that an INSERT writes.")
                    .toError();
        }
        replayable.requireDirectEngine();
        try (TableKit oldKit = session.getSettings().newKit()) {
            Session old = Session.of(oldKit);
            session.copyDefinitionsTo(old);
            oldVersion.accept(oldKit);
            check.accept(new UpgradeScenarios(replayable, old.getJobs().getStartedJobs(), target));
        }
    }

    @Override
    public Changelog changelog() {
        return lock.callAllowingClosed(() ->
                ResultGuards.readChangelog(
                        reader,
                        jobs.getRun(),
                        output,
                        () -> jobs.substituteRecordedJobs(jobs.createScenario(output))));
    }

    @Override
    public Changelog drain() {
        return lock.callAllowingClosed(
                () -> ResultGuards.drain(reader, jobs.getRun(), output, jobs.getSettings()));
    }

    @Override
    public List<Message> messages() {
        return lock.callAllowingClosed(() -> {
            Changelog validated = changelog();
            if (validated.changes().isEmpty()) {
                ((RecordedChangelog) validated).completeness().requireAllInputs();
            }
            return reader.getMessages();
        });
    }

    ScenarioReplayer createReplayable() {
        return lock.callWithoutFixtures(
                () -> new ScenarioReplayer(jobs.createScenario(output), target));
    }

    @Override
    public String toString() {
        return "TableOutput of " + output.table();
    }
}

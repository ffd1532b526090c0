package dev.tabletestkit.internal.session.job;

import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.planner.standin.StandInRegistry;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.job.CollectRowQueue;
import dev.tabletestkit.internal.runtime.job.Job;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.scenario.JobDefinition;
import dev.tabletestkit.internal.runtime.scenario.JobSpec;
import dev.tabletestkit.internal.runtime.scenario.PlanningTarget;
import dev.tabletestkit.internal.runtime.scenario.PredecessorMatcher;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.JobStatus;
import org.jspecify.annotations.Nullable;

/** Starts the jobs that a test submits, immediately or at the end of {@code holdInserts}. */
public final class JobSubmitter {
    /** A submitted job, which may not have started yet. */
    public static final class PendingJob {
        private final Supplier<JobSpec> plan;
        private final UnaryOperator<RuntimeException> addLocation;
        private @Nullable JobSpec startedJob;

        private PendingJob(Supplier<JobSpec> plan, UnaryOperator<RuntimeException> addLocation) {
            this.plan = plan;
            this.addLocation = addLocation;
        }

        public Optional<JobSpec> findStartedJob() {
            return Optional.ofNullable(startedJob);
        }
    }

    private final LiveJobs jobs;
    private final StandInRegistry standIns;
    private PlanningTarget target;
    private @Nullable PredecessorMatcher predecessors;
    private final Deque<PendingJob> heldJobs = new ArrayDeque<>();
    private UnaryOperator<RuntimeException> addLocation = UnaryOperator.identity();
    private int holdDepth;

    public JobSubmitter(LiveJobs jobs, StandInRegistry standIns, PlanningTarget target) {
        this.jobs = jobs;
        this.standIns = standIns;
        this.target = target;
    }

    /** Defers each INSERT until the matching call of {@link #endHold}. Calls may nest. */
    public void beginHold() {
        holdDepth++;
        standIns.setRulesSuspended(true);
    }

    /** Starts the deferred jobs in order, or discards them, if this is the outermost hold. */
    public void endHold(boolean startJobs) {
        if (--holdDepth > 0) {
            return;
        }
        try {
            if (startJobs) {
                startHeldJobs();
            }
        } finally {
            standIns.setRulesSuspended(false);
            heldJobs.clear();
        }
    }

    /** Starts the jobs that have been deferred so far. */
    public void startHeldJobs() {
        standIns.setRulesSuspended(false);
        try {
            while (!heldJobs.isEmpty()) {
                PendingJob next = heldJobs.remove();
                try {
                    start(next);
                } catch (RuntimeException e) {
                    throw next.addLocation.apply(e);
                }
            }
        } finally {
            standIns.setRulesSuspended(holdDepth > 0);
        }
    }

    /** Stops the jobs. Jobs that start before {@link #endUpgrade} restore their savepoints. */
    public void beginUpgrade(OptionalInt parallelism) {
        if (predecessors != null) {
            throw Failure.of(FailureKind.INVALID_CALL, "Calls of upgrade(...) cannot be nested.")
                    .toException(IllegalStateException::new);
        }
        startHeldJobs();
        predecessors = new PredecessorMatcher(jobs.stopForUpgrade());
        target = target.withParallelism(parallelism.orElse(target.parallelism()));
    }

    /** Returns whether any job has restored a savepoint. */
    public boolean endUpgrade() {
        boolean restored = predecessors != null && predecessors.hasMatch();
        predecessors = null;
        return restored;
    }

    /** Returns the planning target for new jobs. */
    public PlanningTarget getTarget() {
        return target;
    }

    /** Runs a script statement, so that a deferred planning error still gets its location. */
    public void runWithErrorLocation(UnaryOperator<RuntimeException> locator, Runnable action) {
        addLocation = locator;
        try {
            action.run();
        } finally {
            addLocation = UnaryOperator.identity();
        }
    }

    public PendingJob submitInserts(JobDefinition inserts) {
        PendingJob pending = createPendingJob(inserts);
        if (holdDepth > 0) {
            heldJobs.add(pending);
        } else {
            start(pending);
        }
        return pending;
    }

    public PendingJob startNow(JobDefinition job) {
        return start(createPendingJob(job));
    }

    /** Starts a query whose failure is thrown by the reader of its rows, not by this call. */
    public PendingJob startForCollect(JobDefinition query, Consumer<CollectRowQueue> reader) {
        PendingJob pending = createPendingJob(query);
        JobSpec spec = register(pending);
        Job job = jobs.getRun().getJob(spec.number());
        reader.accept(job.redirectToQueue());
        Optional<RuntimeException> failure = LiveJobs.findJobFailure(() -> jobs.start(spec));
        if (failure.isPresent() && job.getStatus() != JobStatus.FAILED) {
            throw failure.get();
        }
        return pending;
    }

    public PendingJob startNow(Plan plan) {
        return start(new PendingJob(() -> jobs.createJobSpec(plan, null), addLocation));
    }

    private PendingJob createPendingJob(JobDefinition job) {
        return new PendingJob(() -> jobs.createJobSpec(job.planFor(target), job), addLocation);
    }

    private PendingJob start(PendingJob pending) {
        jobs.start(register(pending));
        return pending;
    }

    private JobSpec register(PendingJob pending) {
        JobSpec job =
                predecessors == null
                        ? pending.plan.get()
                        : predecessors.assignPredecessor(pending.plan.get());
        if (job.predecessor().isPresent()) {
            jobs.requireConclusiveRestore(job, target);
        }
        jobs.register(job);
        pending.startedJob = job;
        for (SinkPort sink : job.getPorts().sinks()) {
            if (!sink.table().equals(TableId.QUERY_RESULT)) {
                sink.kinds().forEach(standIns.getOrCreate(sink.table())::addRowKind);
            }
        }
        return job;
    }
}

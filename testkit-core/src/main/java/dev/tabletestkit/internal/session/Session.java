package dev.tabletestkit.internal.session;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.Watermarks;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.data.state.OperatorStateSummary;
import dev.tabletestkit.internal.planner.JobRequest;
import dev.tabletestkit.internal.planner.PlanningService;
import dev.tabletestkit.internal.planner.QueryResultFetcher;
import dev.tabletestkit.internal.planner.ResultTable;
import dev.tabletestkit.internal.planner.environment.EnvironmentComponents;
import dev.tabletestkit.internal.planner.environment.KitExecutionEnvironment;
import dev.tabletestkit.internal.planner.environment.SandboxContext;
import dev.tabletestkit.internal.planner.launch.LaunchManager;
import dev.tabletestkit.internal.planner.launch.LaunchedMain;
import dev.tabletestkit.internal.planner.standin.StandIn;
import dev.tabletestkit.internal.planner.standin.StandInRegistry;
import dev.tabletestkit.internal.planner.standin.TableColumns;
import dev.tabletestkit.internal.runtime.job.CollectRowQueue;
import dev.tabletestkit.internal.runtime.plan.Timeout;
import dev.tabletestkit.internal.runtime.scenario.JobSpec;
import dev.tabletestkit.internal.runtime.scenario.OutputSpec;
import dev.tabletestkit.internal.runtime.scenario.PlanningTarget;
import dev.tabletestkit.internal.runtime.scenario.RunSettings;
import dev.tabletestkit.internal.session.fixture.PendingFixtures;
import dev.tabletestkit.internal.session.fixture.WatermarkEventFactory;
import dev.tabletestkit.internal.session.fixture.WorkspaceRegistry;
import dev.tabletestkit.internal.session.job.JobSubmitter;
import dev.tabletestkit.internal.session.job.LiveJobs;
import dev.tabletestkit.internal.session.subject.KitQuerySubject;
import dev.tabletestkit.internal.util.sql.ReproducedException;
import dev.tabletestkit.internal.verification.QuerySubject;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.types.Row;
import org.apache.flink.util.function.RunnableWithException;

/**
 * The implementation behind one {@link TableKit}.
 *
 * <p>It connects the kit's table environments to its timeline and live jobs, and creates the public
 * table and output handles. Flink's environments call back through {@link PlanningService.Owner} to
 * submit jobs and to acquire the {@link KitLock}, which serializes all access.
 */
public final class Session implements PlanningService.Owner {
    private final KitLock lock = new KitLock(this::applyPendingFixtures);
    private final PlanningTarget target;
    private final EnvironmentRegistry environments;
    private final WorkspaceRegistry workspaces;
    private final LiveJobs jobs;
    private final JobSubmitter submitter;
    private final PendingFixtures pendingFixtures;
    private final WatermarkEventFactory watermarks;
    private final TableHandles tables;
    private final LaunchManager launches;
    private final Map<TableId, LiveOutput> outputs = new HashMap<>();

    public Session(KitSettings settings) {
        target = PlanningTarget.of(settings.engine(), settings.parallelism());
        environments = new EnvironmentRegistry(settings, this, lock, this::runWithErrorLocation);
        workspaces = environments.getWorkspaces();
        StandInRegistry standIns = environments.getSandbox().standIns();
        Timeout timeout = Timeout.of(settings.timeout());
        boolean watermarkPerRow = settings.watermarks() == Watermarks.AFTER_EACH_ROW;
        long startMillis = settings.clock().toEpochMilli();
        Supplier<ZoneId> zone =
                () -> workspaces.getCurrent().getComponents().getConfig().getLocalTimeZone();
        jobs = new LiveJobs(new RunSettings(watermarkPerRow, startMillis, timeout, zone, standIns));
        submitter = new JobSubmitter(jobs, standIns, target);
        pendingFixtures = new PendingFixtures(workspaces, jobs, target);
        watermarks = new WatermarkEventFactory(jobs);
        tables = new TableHandles(lock, environments, jobs, pendingFixtures, watermarks);
        launches = new LaunchManager(timeout);
    }

    public static Session of(TableKit kit) {
        return of(((KitExecutionEnvironment) kit.executionEnvironment()).getOwner());
    }

    /** The planner layer refers to a session only as its owner. */
    static Session of(KitExecutionEnvironment.Owner owner) {
        return (Session) owner;
    }

    private void applyPendingFixtures() {
        pendingFixtures.applyPending();
    }

    public StreamTableEnvironment getTableEnvironment() {
        return workspaces.getCurrent().planning().getEnvironment();
    }

    public StreamExecutionEnvironment getExecutionEnvironment() {
        return workspaces.getCurrent().getComponents().getExecutionEnv();
    }

    public TableHandles getTables() {
        return tables;
    }

    public void executeScript(String origin, String text) {
        lock.runWithoutFixtures(() -> {
            workspaces.getCurrent().initialState().captureBeforeFirstScript();
            workspaces.getCurrent().scripts().execute(origin, text);
        });
    }

    private void runWithErrorLocation(UnaryOperator<RuntimeException> locator, Runnable action) {
        submitter.runWithErrorLocation(locator, action);
    }

    public void launch(RunnableWithException main) {
        SandboxContext sandbox = lock.callWithoutFixtures(environments::getSandbox);
        try {
            launches.start(new LaunchedMain(main, environments, sandbox));
        } finally {
            lock.runWithoutFixtures(pendingFixtures::throwIfFailed);
        }
        beforePlanning();
    }

    public void holdInserts(Runnable action) {
        lock.runWithoutFixtures(submitter::beginHold);
        try {
            action.run();
        } catch (RuntimeException | Error e) {
            lock.runWithoutFixtures(() -> submitter.endHold(false));
            throw e;
        }
        lock.runWithoutFixtures(() -> submitter.endHold(true));
    }

    public TableOutput observe(Table table) {
        return lock.callWithoutFixtures(() -> {
            PlanningService planning = PlanningService.of(table).orElse(null);
            if (planning == null || !planning.getOwner().equals(this)) {
                throw new IllegalArgumentException(
                        "observe(...) requires a Table from this kit's environment, kit.env().");
            }
            QueryOperation query = table.getQueryOperation();
            JobRequest request = planning.createQueryRequest(query, List.of());
            JobSpec job = submitter.startNow(request).findStartedJob().orElseThrow();
            OutputSpec output = OutputSpec.ofQuery(job, ResultTable.getResultSchema(query));
            return new LiveOutput(this, lock, target, output, null);
        });
    }

    public TableOutput getOutput(String name) {
        return lock.call(() -> {
            OutputSpec output = createOutputSpec(workspaces.requireStandIn(name).table());
            LiveOutput live = outputs.get(output.table());
            if (live == null || !live.isFor(output)) {
                live = new LiveOutput(this, lock, target, output, live);
                outputs.put(output.table(), live);
            }
            return live;
        });
    }

    private OutputSpec createOutputSpec(ContextResolvedTable table) {
        StandInRegistry standIns = environments.getSandbox().standIns();
        StandIn standIn = standIns.getOrCreate(table.getIdentifier(), table.isTemporary());
        var columns = TableColumns.getOutputColumns(table.getResolvedSchema());
        return OutputSpec.ofTable(
                standIn.getId(), ResolvedSchema.of(TableColumns.asPhysical(columns)));
    }

    public void upgrade(OptionalInt parallelism, Runnable newVersion) {
        lock.run(() -> submitter.beginUpgrade(parallelism));
        boolean restored;
        try {
            launches.stopAll();
            lock.runWithoutFixtures(
                    () -> workspaces.getAll().forEach(it -> it.initialState().restoreInto(it)));
            newVersion.run();
        } finally {
            restored = lock.callWithoutFixtures(submitter::endUpgrade);
        }
        if (!restored) {
            throw new JobFailedException(
                    "The new version starts no job that writes a sink of the old one, so no operator claims the old state.",
                    new ReproducedException("no operator claims the old state"));
        }
    }

    /** Copies the tables, functions and settings that a job version starts with to a new kit. */
    void copyDefinitionsTo(Session other) {
        lock.runWithoutFixtures(() -> environments.copyDefinitionsTo(other.environments));
    }

    KitSettings getSettings() {
        return environments.getSettings();
    }

    public List<OperatorStateSummary> collectState() {
        return lock.call(jobs::collectState);
    }

    /** Calls {@code reader} under the lock, after the pending fixtures are applied. */
    public <T> T inspectJobs(BiFunction<LiveJobs, StandInRegistry, T> reader) {
        return lock.call(() -> reader.apply(jobs, environments.getSandbox().standIns()));
    }

    QuerySubject createSubject(PlanningService planning, Table table) {
        return new KitQuerySubject(planning, jobs, target, table.getQueryOperation());
    }

    RecordedChangelog collectChangelog(DataStream<Row> stream) {
        return lock.call(() -> {
            PlanningService planning = environments.findPlanning(stream.getExecutionEnvironment());
            return KitQuerySubject.collectChangelog(stream, planning, jobs, target);
        });
    }

    public void advanceClock(Duration duration) {
        if (duration.isNegative() || duration.toNanosPart() % 1_000_000 != 0) {
            throw new IllegalArgumentException(
                    "The duration must be a non-negative whole number of milliseconds, but is "
                            + duration
                            + ".");
        }
        appendEvent(
                "advanceClock(...)",
                () ->
                        new Event.ClockAdvance(
                                Math.addExact(currentTimeMillis(), duration.toMillis())));
    }

    public void restart() {
        appendEvent("restart()", () -> new Event.Restart(false));
    }

    public void checkpoint() {
        appendEvent("checkpoint()", Event.Checkpoint::new);
    }

    public void crash() {
        appendEvent("crash()", () -> new Event.Crash(false));
    }

    private void appendEvent(String call, Supplier<Event> event) {
        lock.run(() -> jobs.appendStep(call, List.of(event.get())));
    }

    public void endInput() {
        launches.runAndResume(() -> lock.run(jobs::endInput));
    }

    @Override
    public <T> T callLocked(Supplier<T> action) {
        return lock.callAllowingClosed(action);
    }

    @Override
    public JobClient submit(JobRequest inserts) {
        return lock.callWithoutFixtures(() -> {
            workspaces.getCurrent().initialState().freeze();
            return createClient(submitter.submitInserts(inserts)).getPublicClient();
        });
    }

    @Override
    public JobClient submit(StreamGraph graph) {
        return lock.call(() -> {
            PlanningService planning = workspaces.getCurrent().planning();
            var plan = planning.createPlan(graph, submitter.getTarget());
            return createClient(submitter.startNow(plan)).getPublicClient();
        });
    }

    @Override
    public QueryResultFetcher startQuery(JobRequest query) {
        return lock.callWithoutFixtures(() -> {
            AtomicReference<CollectRowQueue> rows = new AtomicReference<>();
            return createClient(submitter.startForCollect(query, rows::set))
                    .createFetch(Objects.requireNonNull(rows.get()));
        });
    }

    private KitJobClient createClient(JobSubmitter.PendingJob pendingJob) {
        return new KitJobClient(lock, jobs, submitter, pendingJob);
    }

    @Override
    public void beforePlanning() {
        lock.run(() -> {});
    }

    @Override
    public void onCatalogCreated(EnvironmentComponents environment) {
        lock.runWithoutFixtures(() ->
                workspaces.getAll().stream()
                        .filter(workspace -> workspace.getComponents().equals(environment))
                        .forEach(environments.getDeclaredTables()::createMissingTables));
    }

    @Override
    public long currentTimeMillis() {
        return jobs.getTimeline().getCurrentTime();
    }

    public LiveJobs getJobs() {
        return jobs;
    }

    public void close() {
        launches.stopAll();
        lock.close(() -> {
            try (watermarks;
                    jobs) {
                applyPendingFixtures();
            } finally {
                environments.detachAll();
            }
            pendingFixtures.requireAllApplied();
        });
    }
}

package dev.tabletestkit.internal.session;

import dev.tabletestkit.internal.planner.InterceptingExecutor;
import dev.tabletestkit.internal.planner.PlanCache;
import dev.tabletestkit.internal.planner.PlanningService;
import dev.tabletestkit.internal.planner.cache.InMemoryPlanCache;
import dev.tabletestkit.internal.planner.environment.EnvironmentComponents;
import dev.tabletestkit.internal.planner.environment.KitExecutionEnvironment;
import dev.tabletestkit.internal.planner.environment.SandboxContext;
import dev.tabletestkit.internal.planner.launch.LaunchedMain;
import dev.tabletestkit.internal.planner.script.ScriptRunner;
import dev.tabletestkit.internal.session.fixture.DeclaredTables;
import dev.tabletestkit.internal.session.fixture.InitialEnvironmentState;
import dev.tabletestkit.internal.session.fixture.TableResolver;
import dev.tabletestkit.internal.session.fixture.TableWorkspace;
import dev.tabletestkit.internal.session.fixture.WorkspaceRegistry;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.delegation.PlannerFactory;

/** Creates the table environments of a kit, and keeps them attached until it closes. */
final class EnvironmentRegistry implements LaunchedMain.LaunchHost {
    private final KitSettings settings;
    private final SandboxContext sandbox;
    private final PlanningService.Owner owner;
    private final KitLock lock;
    private final ScriptRunner.LocatingExecutor errorLocator;
    private final WorkspaceRegistry workspaces = new WorkspaceRegistry();
    private final DeclaredTables declaredTables = new DeclaredTables();
    private final List<KitExecutionEnvironment> executions = new ArrayList<>();

    EnvironmentRegistry(
            KitSettings settings,
            PlanningService.Owner owner,
            KitLock lock,
            ScriptRunner.LocatingExecutor errorLocator) {
        this.settings = settings;
        this.owner = owner;
        this.lock = lock;
        this.errorLocator = errorLocator;
        sandbox =
                SandboxContext.of(
                        settings.config(), settings.runtimeMode(), settings.realConnectors());
        EnvironmentComponents components = new EnvironmentComponents(sandbox);
        attachOwner(components.getExecutionEnv());
        addWorkspace(components, new InterceptingExecutor(components.getExecutionEnv()));
    }

    KitSettings getSettings() {
        return settings;
    }

    /** Copies the test's and the job's definitions to the new kit {@code other}. */
    void copyDefinitionsTo(EnvironmentRegistry other) {
        TableWorkspace target = other.workspaces.getCurrent();
        other.declaredTables.copyFrom(declaredTables, target);
        workspaces.getAll().reversed().forEach(source -> source.initialState().restoreInto(target));
        other.sandbox.standIns().copyViewsFrom(sandbox.standIns());
    }

    SandboxContext getSandbox() {
        return sandbox;
    }

    WorkspaceRegistry getWorkspaces() {
        return workspaces;
    }

    DeclaredTables getDeclaredTables() {
        return declaredTables;
    }

    private KitExecutionEnvironment attachOwner(KitExecutionEnvironment execution) {
        execution.setOwner(owner);
        executions.add(execution);
        return execution;
    }

    private TableWorkspace addWorkspace(
            EnvironmentComponents components, InterceptingExecutor executor) {
        PlanCache cache = settings.reuse() ? new InMemoryPlanCache(components) : PlanCache.NONE;
        PlanningService planning = new PlanningService(components, executor, cache);
        var environment = planning.getEnvironment();
        var scripts =
                new ScriptRunner(
                        settings.config().keySet(),
                        settings.variables(),
                        components,
                        environment,
                        errorLocator);
        var tables = new TableResolver(environment, sandbox.standIns());
        var workspace =
                new TableWorkspace(
                        planning, scripts, tables, new InitialEnvironmentState(components));
        workspaces.add(workspace);
        declaredTables.createMissingTables(workspace);
        return workspace;
    }

    @Override
    public KitExecutionEnvironment newExecutionEnvironment(Configuration requested) {
        return lock.callWithoutFixtures(() -> {
            KitExecutionEnvironment execution = sandbox.newExecutionEnvironment(requested);
            execution.enableStreamValidation(settings.realConnectors());
            return attachOwner(execution);
        });
    }

    @Override
    public Planner adoptEnvironment(PlannerFactory.Context context, ClassLoader catalogFactories) {
        InterceptingExecutor executor = (InterceptingExecutor) context.getExecutor();
        return lock.callWithoutFixtures(() -> {
            var components =
                    new EnvironmentComponents(
                            sandbox, executor.getExecutionEnv(), context, catalogFactories);
            return addWorkspace(components, executor).planning().getPlanner();
        });
    }

    @Override
    public long getActivityCounter() {
        return lock.getActivityCount();
    }

    /**
     * Returns the planning of the workspace that uses {@code execution}, or else the current one.
     */
    PlanningService findPlanning(StreamExecutionEnvironment execution) {
        return workspaces.getAll().stream()
                .filter(candidate -> candidate.getComponents().getExecutionEnv().equals(execution))
                .findFirst()
                .orElseGet(workspaces::getCurrent)
                .planning();
    }

    void detachAll() {
        executions.forEach(execution -> execution.setOwner(null));
    }
}

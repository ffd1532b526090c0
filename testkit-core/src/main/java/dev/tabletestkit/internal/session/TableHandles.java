package dev.tabletestkit.internal.session;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.internal.session.fixture.FixtureWriter;
import dev.tabletestkit.internal.session.fixture.PendingFixtures;
import dev.tabletestkit.internal.session.fixture.TableWorkspace;
import dev.tabletestkit.internal.session.fixture.WatermarkEventFactory;
import dev.tabletestkit.internal.session.fixture.WorkspaceRegistry;
import dev.tabletestkit.internal.session.job.LiveJobs;
import java.util.Optional;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.operations.SourceQueryOperation;

/** Creates and looks up a test's table handles by name. */
public final class TableHandles {
    private final KitLock lock;
    private final EnvironmentRegistry environments;
    private final WorkspaceRegistry workspaces;
    private final LiveJobs jobs;
    private final PendingFixtures pendingFixtures;
    private final WatermarkEventFactory watermarks;

    TableHandles(
            KitLock lock,
            EnvironmentRegistry environments,
            LiveJobs jobs,
            PendingFixtures pendingFixtures,
            WatermarkEventFactory watermarks) {
        this.lock = lock;
        this.environments = environments;
        this.jobs = jobs;
        this.pendingFixtures = pendingFixtures;
        this.watermarks = watermarks;
        workspaces = environments.getWorkspaces();
    }

    public FixtureTable create(String name, String columnsDdl) {
        return lock.callWithoutFixtures(() -> {
            TableWorkspace workspace = workspaces.getCurrent();
            var declared = environments.getDeclaredTables().declare(name, columnsDdl, workspace);
            return declared.isPresent()
                    ? createHandle(
                            name, new WorkspaceRegistry.TableMatch(workspace, declared.get()))
                    : getDeferred(name);
        });
    }

    public FixtureTable getExisting(String name) {
        return lock.call(() -> createHandle(name, workspaces.requireStandIn(name)));
    }

    private FixtureTable createHandle(String name, WorkspaceRegistry.TableMatch found) {
        FixtureWriter writer = new FixtureWriter(found.workspace().planning(), jobs, found.table());
        return new DefaultFixtureTable(lock, pendingFixtures, watermarks, name, writer);
    }

    public FixtureTable getDeferred(String name) {
        return new DefaultFixtureTable(lock, pendingFixtures, watermarks, name, null)
                .applyOrDefer(table -> {});
    }

    /**
     * Attributes the fixture operations that {@code action} defers to {@code location}, instead of
     * the caller's line.
     */
    public void runWithSourceLocation(String location, Runnable action) {
        lock.runWithoutFixtures(() -> pendingFixtures.setSourceLocation(location));
        try {
            action.run();
        } finally {
            lock.runWithoutFixtures(() -> pendingFixtures.setSourceLocation(null));
        }
    }

    public Table getTable(String name) {
        return lock.call(() -> {
            WorkspaceRegistry.TableMatch found = workspaces.requireTable(name);
            var environment = found.workspace().planning().getEnvironment();
            return environment.createTable(new SourceQueryOperation(found.table()));
        });
    }

    public Optional<ContextResolvedTable> findTable(String name) {
        return lock.call(() -> workspaces.findTable(name).map(WorkspaceRegistry.TableMatch::table));
    }
}

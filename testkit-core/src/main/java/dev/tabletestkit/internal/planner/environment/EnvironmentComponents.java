package dev.tabletestkit.internal.planner.environment;

import dev.tabletestkit.internal.flink.access.PlannerAccess;
import dev.tabletestkit.internal.planner.standin.StandInRegistry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.bridge.java.internal.StreamTableEnvironmentImpl;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogStore;
import org.apache.flink.table.catalog.CatalogStoreHolder;
import org.apache.flink.table.catalog.FunctionCatalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalogStore;
import org.apache.flink.table.delegation.Executor;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.delegation.PlannerFactory;
import org.apache.flink.table.module.ModuleManager;

/**
 * The parts of a kit's table environment other than the planner: configuration, catalogs, modules,
 * functions and the execution environment.
 *
 * <p>They are either created for the kit's own environment or taken over from one that a launched
 * job is creating. In both cases connectors resolve to stand-ins, and catalogs and resources stay
 * in memory.
 */
public final class EnvironmentComponents {

    private final SandboxContext sandbox;
    private final KitExecutionEnvironment executionEnv;
    private final TableConfig config;
    private final ConstantFoldingDetector foldingDetector;
    private final ModuleManager modules;
    private final CatalogManager catalogs;
    private final FunctionCatalog functions;
    private final Map<String, String> overrides;

    /** Creates the components of the kit's own environment. */
    public EnvironmentComponents(SandboxContext sandbox) {
        this.sandbox = sandbox;
        overrides = Map.of();
        executionEnv = sandbox.newExecutionEnvironment(new Configuration());
        config = TableConfig.getDefault();
        foldingDetector = initTableConfig(config);
        modules = new SandboxModuleManager(sandbox.standIns(), sandbox.realConnectors());
        String catalog = getSetting(TableConfigOptions.TABLE_CATALOG_NAME);
        String database = getSetting(TableConfigOptions.TABLE_DATABASE_NAME);
        var builtIn = new MemoryCatalog(catalog, database, null, sandbox.standIns());
        catalogs =
                CatalogManager.newBuilder()
                        .classLoader(sandbox.loader())
                        .config(config)
                        .defaultCatalog(catalog, builtIn)
                        .executionConfig(executionEnv.getConfig())
                        .catalogStoreHolder(createStoreHolder(sandbox.loader()))
                        .build();
        functions =
                new FunctionCatalog(
                        config, sandbox.loader().getResourceManager(), catalogs, modules);
    }

    /**
     * Takes over the components of an environment that a launched job is creating, before the job
     * receives it.
     *
     * @param catalogFactories the class loader that exposes the catalog types which Java code may
     *     create
     */
    public EnvironmentComponents(
            SandboxContext sandbox,
            KitExecutionEnvironment executionEnv,
            PlannerFactory.Context context,
            ClassLoader catalogFactories) {
        this.sandbox = sandbox;
        this.executionEnv = executionEnv;
        overrides = sandbox.settings();
        config = context.getTableConfig();
        foldingDetector = initTableConfig(config);
        modules = new SandboxModuleManager(sandbox.standIns(), sandbox.realConnectors());
        catalogs = context.getCatalogManager();
        functions = context.getFunctionCatalog();
        // The environment keeps its own ModuleManager, so both share the module lists.
        for (var field : List.of(PlannerAccess.LOADED_MODULES, PlannerAccess.USED_MODULES)) {
            field.set(modules, field.get(context.getModuleManager()));
        }
        String catalog = catalogs.getBuiltInCatalogName();
        var builtIn =
                new MemoryCatalog(catalog, catalogs.getBuiltInDatabaseName(), null, getStandIns());
        PlannerAccess.CATALOGS.set(
                catalogs, new ValidatingCatalogMap(builtIn, getRealConnectors()));
        PlannerAccess.CATALOG_STORE.set(catalogs, createStoreHolder(catalogFactories));
        PlannerAccess.CATALOG_LISTENERS.set(catalogs, List.of());
        PlannerAccess.FUNCTION_RESOURCES.set(functions, sandbox.loader().getResourceManager());
    }

    private String getSetting(ConfigOption<String> option) {
        return sandbox.settings().getOrDefault(option.key(), option.defaultValue());
    }

    private ConstantFoldingDetector initTableConfig(TableConfig tableConfig) {
        ConstantFoldingDetector detector = new ConstantFoldingDetector(executionEnv.getSettings());
        tableConfig.setRootConfiguration(detector);
        if (tableConfig.getOptional(TableConfigOptions.LOCAL_TIME_ZONE).isEmpty()) {
            tableConfig.set(TableConfigOptions.LOCAL_TIME_ZONE, "UTC");
        }
        sandbox.settings().forEach(tableConfig::set);
        return detector;
    }

    private CatalogStoreHolder createStoreHolder(ClassLoader factories) {
        CatalogStore store = new GenericInMemoryCatalogStore();
        store.open();
        return CatalogStoreHolder.newBuilder()
                .classloader(factories)
                .config(config)
                .catalogStore(store)
                .build();
    }

    /** Returns the test's options, which override those set by the job's code. */
    public Map<String, String> getOverrides() {
        return overrides;
    }

    /** Creates an environment. This also makes the catalogs resolve schemas for its mode. */
    public StreamTableEnvironmentImpl createEnvironment(Planner planner, Executor executor) {
        return new StreamTableEnvironmentImpl(
                catalogs,
                modules,
                sandbox.loader().getResourceManager(),
                functions,
                config,
                executionEnv,
                planner,
                executor,
                getRuntimeMode() == RuntimeExecutionMode.STREAMING);
    }

    public RuntimeExecutionMode getRuntimeMode() {
        return config.get(ExecutionOptions.RUNTIME_MODE);
    }

    /** Returns a counter that increases whenever the planner may have folded a constant. */
    public long getFoldingCount() {
        // Job parameters in the table configuration keep the read from reaching the detector.
        if (config.getConfiguration().contains(PipelineOptions.GLOBAL_JOB_PARAMETERS)) {

            foldingDetector.recordUndetectedEvaluation();
        }
        return foldingDetector.getFoldingCount();
    }

    /** Returns whether constant folding may have called the given function. */
    public boolean mayHaveFolded(Class<?> function) {
        return foldingDetector.mayHaveCalled(function);
    }

    public Set<String> getRealConnectors() {
        return sandbox.realConnectors();
    }

    public PlanFileStore getPlanFiles() {
        return sandbox.planFiles();
    }

    public StandInRegistry getStandIns() {
        return sandbox.standIns();
    }

    public ClassLoader getClassLoader() {
        return sandbox.loader();
    }

    public KitExecutionEnvironment getExecutionEnv() {
        return executionEnv;
    }

    public Configuration getExecutionSettings() {
        return executionEnv.getSettings();
    }

    public TableConfig getConfig() {
        return config;
    }

    public ModuleManager getModuleManager() {
        return modules;
    }

    public CatalogManager getCatalogManager() {
        return catalogs;
    }

    public FunctionCatalog getFunctionCatalog() {
        return functions;
    }
}

package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.flink.access.PlannerAccess;
import dev.tabletestkit.internal.planner.environment.EnvironmentComponents;
import dev.tabletestkit.internal.planner.standin.StandInRegistry;
import dev.tabletestkit.internal.util.LruCache;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.delegation.Executor;
import org.apache.flink.table.delegation.ExecutorFactory;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.delegation.PlannerFactory;
import org.apache.flink.table.delegation.StreamExecutorFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.functions.SpecializedFunction.ExpressionEvaluatorFactory;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/** Lazily creates Flink's real planners for one environment, one per runtime mode. */
final class PlannerProvider {

    private static final LruCache<ClassLoader, DelegateFactories> FACTORY_CACHE = new LruCache<>(2);

    private record DelegateFactories(StreamExecutorFactory executor, PlannerFactory planner) {}

    /** The runtime mode for which the catalogs resolve schemas. Included in snapshots. */
    private static final class SchemaMode {
        RuntimeExecutionMode mode;

        SchemaMode(RuntimeExecutionMode mode) {
            this.mode = mode;
        }
    }

    private final EnvironmentComponents components;
    private final Runnable rebuildEnvironment;
    private final SchemaMode schemaMode;
    private final List<Object> stateRoots;
    private final Map<RuntimeExecutionMode, Planner> plannersByMode =
            new EnumMap<>(RuntimeExecutionMode.class);

    /** True while Flink derives a job name from a query, which must not trigger parsing. */
    boolean derivingJobName;

    private @Nullable Executor executor;
    private @Nullable Object metadataProvider;

    /** {@code rebuildEnvironment} makes the catalogs resolve schemas for the current mode. */
    PlannerProvider(EnvironmentComponents components, Runnable rebuildEnvironment) {
        this.components = components;
        this.rebuildEnvironment = rebuildEnvironment;
        schemaMode = new SchemaMode(components.getRuntimeMode());
        stateRoots =
                List.of(
                        schemaMode,
                        components.getConfig(),
                        components.getConfig().getConfiguration(),
                        components.getExecutionSettings(),
                        components.getModuleManager(),
                        components.getFunctionCatalog(),
                        components.getStandIns().getNames());
    }

    EnvironmentComponents getComponents() {
        return components;
    }

    EnvironmentSnapshot takeSnapshot() {
        return new EnvironmentSnapshot(stateRoots, components.getCatalogManager());
    }

    /** Runs the action with the planner for the current runtime mode. */
    @SuppressWarnings("try")
    <T> T withPlanner(Function<Planner, T> action) {
        // The planner discovers legacy connectors through the context class loader.
        try (TemporaryClassLoaderContext _ =
                TemporaryClassLoaderContext.of(components.getClassLoader())) {
            RuntimeExecutionMode mode = components.getRuntimeMode();
            if (mode != schemaMode.mode) {
                schemaMode.mode = mode;
                rebuildEnvironment.run();
                takeSnapshot().unresolveLiveTables();
            }
            Planner planner = plannersByMode.computeIfAbsent(mode, _ -> createPlanner());
            // Flink sets Calcite's provider only on the thread that creates a planner. A test may
            // plan on another thread, such as under JUnit's preemptive timeouts.
            PlannerAccess.METADATA_PROVIDERS.get(planner).set(metadataProvider);
            StandInRegistry standIns = components.getStandIns();
            standIns.setEvaluatorFactory(() -> createEvaluatorFactory(planner));
            Supplier<T> call = () -> NestingLimit.translateOverflow(() -> action.apply(planner));
            CatalogManager catalogs = components.getCatalogManager();
            return components
                    .getExecutionEnv()
                    .runPlanner(() -> standIns.getViews().runWithReplacements(catalogs, call));
        }
    }

    private Planner createPlanner() {
        var context =
                new PlannerFactory.DefaultPlannerContext(
                        getExecutor(),
                        components.getConfig(),
                        components.getClassLoader(),
                        components.getModuleManager(),
                        components.getCatalogManager(),
                        components.getFunctionCatalog());
        Planner planner = getFactories().planner().create(context);
        metadataProvider = PlannerAccess.METADATA_PROVIDERS.get(planner).get();
        return planner;
    }

    /** Creates the expression evaluator factory, which Flink exposes only to functions. */
    private ExpressionEvaluatorFactory createEvaluatorFactory(Planner planner) {
        Object context = PlannerAccess.GET_FLINK_CONTEXT.invoke(planner);
        return PlannerAccess.NEW_EVALUATOR_FACTORY.newInstance(
                planner.getClass().getClassLoader(),
                components.getConfig(),
                components.getClassLoader(),
                PlannerAccess.GET_REX_FACTORY.invoke(context));
    }

    Executor getExecutor() {
        if (executor == null) {
            executor = getFactories().executor().create(components.getExecutionEnv());
        }
        return executor;
    }

    private DelegateFactories getFactories() {
        ClassLoader loader = components.getClassLoader();
        return FACTORY_CACHE.getOrCompute(loader, () -> discoverFactories(loader));
    }

    private static DelegateFactories discoverFactories(ClassLoader loader) {
        ExecutorFactory executors =
                FactoryUtil.discoverFactory(
                        loader, ExecutorFactory.class, ExecutorFactory.DEFAULT_IDENTIFIER);
        return new DelegateFactories(
                (StreamExecutorFactory) executors,
                FactoryUtil.discoverFactory(
                        loader, PlannerFactory.class, PlannerFactory.DEFAULT_IDENTIFIER));
    }
}

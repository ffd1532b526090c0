package dev.tabletestkit.internal.planner;

import dev.tabletestkit.Engine;
import dev.tabletestkit.internal.planner.environment.EnvironmentComponents;
import dev.tabletestkit.internal.planner.environment.KitExecutionEnvironment;
import dev.tabletestkit.internal.planner.environment.OptionKeyValidator;
import dev.tabletestkit.internal.planner.standin.PlanningOptions;
import dev.tabletestkit.internal.runtime.cluster.ClusterPlan;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan;
import dev.tabletestkit.internal.runtime.plan.JobIoContextHandle;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.plan.StreamGraphAnalysis;
import dev.tabletestkit.internal.runtime.scenario.PlanningTarget;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.bridge.java.internal.StreamTableEnvironmentImpl;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.api.internal.TableImpl;
import org.apache.flink.table.delegation.Executor;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.operations.ExternalModifyOperation;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.QueryOperation;

/**
 * Owns one table environment of a kit and turns its jobs into plans for an engine.
 *
 * <p>The environment's parser, planner and executor are proxies that capture each job as a {@link
 * JobRequest}. To plan a request, this class applies its environment snapshot, has Flink build the
 * stream graph, and prepares the graph for the direct engine or the MiniCluster. Plans are cached
 * through {@link PlanCache}.
 */
public final class PlanningService {
    /** Callbacks from the table environment to its kit. */
    public interface Owner extends KitExecutionEnvironment.Owner {
        /**
         * Runs {@code action} under the kit's reentrant lock, which also guards the environment.
         */
        <T> T callLocked(Supplier<T> action);

        JobClient submit(JobRequest inserts);

        QueryResultFetcher startQuery(JobRequest query);

        /** Lets the kit fill newly created tables, because their rows can affect a plan. */
        void beforePlanning();
    }

    private final EnvironmentComponents components;
    private final PlanCache cache;
    private final PlannerProvider planners;
    private final CompiledPlanManager compiledPlans;
    private final DeferringPlanner deferringPlanner;
    private final InterceptingExecutor executor;
    private final StreamTableEnvironmentImpl env;

    public PlanningService(
            EnvironmentComponents components, InterceptingExecutor executor, PlanCache cache) {
        this.executor = executor;
        executor.setPlanning(this);
        this.components = components;
        this.cache = cache;
        planners = new PlannerProvider(components, this::createEnvironment);
        compiledPlans = new CompiledPlanManager(planners);
        deferringPlanner = new DeferringPlanner(this, planners, cache);
        env = createEnvironment();
    }

    /** Returns the service of a table's environment, if a kit created that environment. */
    public static Optional<PlanningService> of(Table table) {
        return table instanceof TableImpl tableImpl
                        && tableImpl.getTableEnvironment() instanceof TableEnvironmentImpl env
                        && env.getPlanner() instanceof DeferringPlanner deferringPlanner
                ? Optional.of(deferringPlanner.planning)
                : Optional.empty();
    }

    private StreamTableEnvironmentImpl createEnvironment() {
        return components.createEnvironment(deferringPlanner, executor);
    }

    public Planner getPlanner() {
        return deferringPlanner;
    }

    PlannerProvider getPlanners() {
        return planners;
    }

    public StreamTableEnvironmentImpl getEnvironment() {
        return env;
    }

    public EnvironmentComponents getComponents() {
        return components;
    }

    public Owner getOwner() {
        return (Owner) components.getExecutionEnv().getOwner();
    }

    /** Returns a job that writes the query's result, as upserts if {@code key} is not empty. */
    public JobRequest createQueryRequest(QueryOperation query, List<String> key) {
        Supplier<List<ModifyOperation>> insert =
                () -> List.of(ResultTable.createInsert(query, key, new JobIoContextHandle()));
        return new JobRequest(
                this, List.of(query, key), insert, ResultTable.SETTINGS, "query", List.of());
    }

    /** Returns the table-to-stream conversion that produced this stream, if any. */
    public Optional<ExternalModifyOperation> findConversion(DataStream<?> stream) {
        return deferringPlanner.findConversion(stream.getTransformation());
    }

    Plan createPlan(JobRequest request, PlanningTarget target) {
        Supplier<Plan> build = () -> createPlan(buildStreamGraph(request), target);
        Supplier<Plan> buildInState = () -> runInRequestState(request, target, build);
        Owner owner = getOwner();
        return owner.callLocked(() -> {
            owner.beforePlanning();
            Plan plan = cache.getOrPlan(request, target, buildInState);
            // Anonymous tables are discovered only during planning.
            owner.beforePlanning();
            return plan;
        });
    }

    private StreamGraph buildStreamGraph(JobRequest request) {
        Configuration settings = components.getConfig().getConfiguration();
        OptionKeyValidator.validateKeys(settings.keySet());
        List<Transformation<?>> transformations =
                request.findCompiledPlan()
                        .map(compiledPlans::translate)
                        .orElseGet(() -> deferringPlanner.translateNow(request.operations.get()));
        Executor real = planners.getExecutor();
        return (StreamGraph)
                real.createPipeline(transformations, settings, request.name, request.hooks);
    }

    /** Prepares a graph for the engine that can run it. */
    public Plan createPlan(StreamGraph graph, PlanningTarget target) {
        StreamGraphAnalysis analysis = new StreamGraphAnalysis(graph);
        Optional<String> clusterReason =
                analysis.findClusterReason(!components.getRealConnectors().isEmpty());
        if (clusterReason.isEmpty() && target.engine() != Engine.MINI_CLUSTER) {
            return new DirectPlan(analysis, components.getClassLoader(), target.parallelism());
        }
        if (target.engine() == Engine.DIRECT) {
            throw ClusterRequiredException.of(clusterReason.orElseThrow());
        }
        return new ClusterPlan(
                analysis,
                components.getClassLoader(),
                getOwner().currentTimeMillis(),
                target.parallelism(),
                clusterReason.orElse(target.clusterReason()));
    }

    OptimizedQuery optimize(JobRequest query) {
        PlanningTarget target = PlanningTarget.of(Engine.AUTO, 1);
        Function<Planner, OptimizedQuery> optimize =
                planner -> OptimizedQuery.of(planner, query.operations.get().getFirst());
        return getOwner().callLocked(() -> runPlanner(query, target, optimize));
    }

    List<String> getPlanWarnings(JobRequest request) {
        PlanningTarget target = PlanningTarget.of(Engine.AUTO, 1).withStreamingMode(Engine.AUTO);
        Function<Planner, List<String>> explain =
                planner ->
                        PlanAdvice.getWarnings(
                                planner, DeferredStatement.resolve(request.operations.get()));
        Owner owner = getOwner();
        return owner.callLocked(() -> {
            owner.beforePlanning();
            return runPlanner(request, target, explain);
        });
    }

    private <T> T runPlanner(
            JobRequest request, PlanningTarget target, Function<Planner, T> action) {
        return runInRequestState(request, target, () -> planners.withPlanner(action));
    }

    CompiledPlanManager getCompiledPlans() {
        return compiledPlans;
    }

    private <T> T runInRequestState(JobRequest request, PlanningTarget target, Supplier<T> action) {
        TableConfig config = components.getConfig();
        boolean isBatch = target.mode() == RuntimeExecutionMode.BATCH;
        var options = new PlanningOptions(request.isQuery(), isBatch, target.pushDowns());
        return request.getState()
                .runWith(() -> {
                    components.getOverrides().forEach(config::set);
                    request.settings.forEach(config::set);
                    target.getConfigOverrides(config).forEach(config::set);
                    return components.getStandIns().runWithOptions(options, action);
                });
    }
}

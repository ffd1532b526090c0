package dev.tabletestkit.internal.planner.environment;

import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.jspecify.annotations.Nullable;

/** Submits each job to the kit and removes settings that apply only to a real cluster. */
@SuppressWarnings("try") // The warning is inherited from the superclass.
public final class KitExecutionEnvironment extends StreamExecutionEnvironment {

    /** Callbacks from the environment to its kit. */
    public interface Owner {
        JobClient submit(StreamGraph graph);

        /** Lets the kit add the test's declared tables to a newly created catalog. */
        void onCatalogCreated(EnvironmentComponents environment);

        /** Returns the virtual time, in epoch milliseconds. */
        long currentTimeMillis();
    }

    private static final List<String> JOB_SETTING_PREFIXES =
            List.of(
                    "table.",
                    "pipeline.",
                    "parallelism.",
                    "execution.runtime-mode",
                    "execution.buffer-timeout",
                    "execution.batch",
                    "execution.sorted-inputs",
                    "collect-sink.",
                    "execution.state-recovery.ignore-unclaimed-state",
                    "execution.savepoint.ignore-unclaimed-state");
    private static final Set<String> EXTERNAL_FILE_KEYS =
            Set.of("pipeline.jars", "pipeline.classpaths", "pipeline.cached-files");

    // Batch mode reads NOW() from these, which the planner sets just before configure().
    private static final ConfigOption<Long> QUERY_START =
            ConfigOptions.key("__table.query-start.epoch-time__").longType().noDefaultValue();
    private static final ConfigOption<Long> QUERY_START_LOCAL =
            ConfigOptions.key("__table.query-start.local-time__").longType().noDefaultValue();

    // These select an operator at runtime, which a fixed job graph cannot. Results are equal.
    private static final List<String> ADAPTIVE_JOINS =
            List.of(
                    "table.optimizer.adaptive-broadcast-join.strategy",
                    "table.optimizer.skewed-join-optimization.strategy");

    // Async state targets remote backends. Here it would only vary the order of keys.
    private static final String ASYNC_STATE = "table.exec.async-state.enabled";

    private final OwnerExecutorFactory executorFactory;
    private @Nullable ExternalConnectorValidator connectorValidator;

    KitExecutionEnvironment(Configuration settings, ClassLoader loader) {
        this(new OwnerExecutorFactory(), settings, loader);
    }

    private KitExecutionEnvironment(
            OwnerExecutorFactory executorFactory, Configuration settings, ClassLoader loader) {
        super(executorFactory, settings, loader);
        this.executorFactory = executorFactory;
    }

    /** Sets the kit, or clears it with null, since a cached statement can outlive its kit. */
    public void setOwner(@Nullable Owner owner) {
        executorFactory.owner = owner;
    }

    public Owner getOwner() {
        return executorFactory.getOwner();
    }

    /**
     * Rejects the creation of a table environment on this one, which calls this method first. It
     * would use real connectors that the kit cannot replace.
     */
    @Override
    public ReadableConfig getConfiguration() {
        Predicate<StackWalker.StackFrame> createsTableEnvironment =
                frame ->
                        frame.getMethodName().equals("create")
                                && frame.getClassName().contains("TableEnvironmentImpl");
        if (StackWalker.getInstance().walk(s -> s.limit(3).anyMatch(createsTableEnvironment))) {
            throw new IllegalStateException(
                    "A table environment that is created on the kit's execution environment would use real connectors. Use kit.env(), or create it inside kit.launch(...). Inside kit.launch(...), its class loader must be the thread's context class loader or a descendant of it.");
        }
        return super.getConfiguration();
    }

    /**
     * Starts rejecting DataStream sources and sinks that are neither in-memory nor in
     * realConnectors.
     */
    public void enableStreamValidation(Set<String> realConnectors) {
        connectorValidator = new ExternalConnectorValidator(realConnectors);
    }

    /** Runs the planner. The table sources and sinks that it creates are not validated. */
    public <T> T runPlanner(Supplier<T> planner) {
        return connectorValidator == null ? planner.get() : connectorValidator.runPlanner(planner);
    }

    public Configuration getSettings() {
        return configuration;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void configure(ReadableConfig settings, ClassLoader loader) {
        if (settings == configuration) {
            // The superclass constructor passes the environment's own configuration.
            return;
        }
        if (settings instanceof Configuration liveSettings && liveSettings.contains(QUERY_START)) {
            long now = getOwner().currentTimeMillis();
            String zone = liveSettings.get(TableConfigOptions.LOCAL_TIME_ZONE);
            liveSettings.set(QUERY_START, now);
            liveSettings.set(QUERY_START_LOCAL, now + TimeZone.getTimeZone(zone).getOffset(now));
            liveSettings.removeKey(ASYNC_STATE);
            configuration.removeKey(ASYNC_STATE);
            var mode = liveSettings.getOptional(ExecutionOptions.RUNTIME_MODE);
            if (mode.orElse(configuration.get(ExecutionOptions.RUNTIME_MODE))
                    == RuntimeExecutionMode.BATCH) {
                ADAPTIVE_JOINS.forEach(key -> liveSettings.setString(key, "none"));
            }
        }
        // Avoids toMap() where possible, which is slow because it formats values as YAML.
        Configuration retained =
                settings instanceof Configuration other
                        ? new Configuration(other)
                        : Configuration.fromMap(settings.toMap());
        retainJobSettings(retained);
        if (retained.keySet().stream().allMatch(key -> key.startsWith("table."))) {
            // Fast path: super.configure reads dozens of options, but no table option.
            configuration.addAll(retained);
        } else {
            super.configure(retained, loader);
        }
    }

    @Override
    public StreamGraph getStreamGraph(boolean clearTransformations) {
        sanitizeConfig(transformations);
        return super.getStreamGraph(clearTransformations);
    }

    @Override
    public StreamGraph generateStreamGraph(List<Transformation<?>> transformations) {
        sanitizeConfig(transformations);
        return super.generateStreamGraph(transformations);
    }

    @Override
    public JobClient executeAsync(StreamGraph graph) throws Exception {
        configuration.set(DeploymentOptions.TARGET, OwnerExecutorFactory.NAME);
        configuration.set(DeploymentOptions.ATTACHED, true);
        return super.executeAsync(graph);
    }

    /** Removes settings that Java code set bypassing {@link #configure}, such as checkpointing. */
    private void sanitizeConfig(List<Transformation<?>> roots) {
        if (connectorValidator != null) {
            connectorValidator.validate(roots);
        }
        retainJobSettings(configuration);
    }

    private static void retainJobSettings(Configuration settings) {
        for (String key : settings.keySet()) {
            if (!isJobSetting(key) || EXTERNAL_FILE_KEYS.contains(key)) {
                settings.removeKey(key);
            }
        }
    }

    private static boolean isJobSetting(String key) {
        // Stable operator uids are only for savepoints, and stand-in operators have none.
        return JOB_SETTING_PREFIXES.stream().anyMatch(key::startsWith)
                && !key.equals(PipelineOptions.AUTO_GENERATE_UIDS.key());
    }

    private static final class OwnerExecutorFactory
            implements PipelineExecutorServiceLoader, PipelineExecutorFactory {
        static final String NAME = "table-testkit";

        volatile @Nullable Owner owner;

        Owner getOwner() {
            Owner current = owner;
            if (current == null) {
                throw new IllegalStateException("The TableKit of this environment is closed.");
            }
            return current;
        }

        @Override
        public PipelineExecutor getExecutor(Configuration settings) {
            return (graph, _, loader) ->
                    CompletableFuture.completedFuture(getOwner().submit((StreamGraph) graph));
        }

        @Override
        public PipelineExecutorFactory getExecutorFactory(Configuration settings) {
            return this;
        }

        @Override
        public Stream<String> getExecutorNames() {
            return Stream.of(NAME);
        }

        @Override
        public String getName() {
            return NAME;
        }

        @Override
        public boolean isCompatibleWith(Configuration settings) {
            return true;
        }
    }
}

package dev.tabletestkit.internal.planner.environment;

import dev.tabletestkit.internal.planner.standin.StandInRegistry;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;

/**
 * The state that all environments of one kit share.
 *
 * @param settings the test's options, which override a job's
 */
public record SandboxContext(
        Map<String, String> settings,
        RuntimeExecutionMode mode,
        Set<String> realConnectors,
        StandInRegistry standIns,
        SharedClassLoader loader,
        PlanFileStore planFiles) {
    public static SandboxContext of(
            Map<String, String> settings, RuntimeExecutionMode mode, Set<String> realConnectors) {
        OptionKeyValidator.validateKeys(settings.keySet());
        return new SandboxContext(
                settings,
                mode,
                realConnectors,
                new StandInRegistry(realConnectors),
                SharedClassLoader.getInstance(realConnectors.isEmpty()),
                new PlanFileStore());
    }

    /** Creates an execution environment with the options that a job requests. */
    public KitExecutionEnvironment newExecutionEnvironment(Configuration requested) {
        Configuration defaults = new Configuration();
        defaults.set(CoreOptions.DEFAULT_PARALLELISM, 1);
        defaults.set(ExecutionOptions.RUNTIME_MODE, mode);
        KitExecutionEnvironment executionEnv = new KitExecutionEnvironment(defaults, loader);
        if (!requested.keySet().isEmpty() || !settings.isEmpty()) {
            Configuration merged = new Configuration(requested);
            settings.forEach(merged::setString);
            executionEnv.configure(merged, loader);
        }
        return executionEnv;
    }
}

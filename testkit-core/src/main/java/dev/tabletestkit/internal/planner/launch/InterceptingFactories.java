package dev.tabletestkit.internal.planner.launch;

import dev.tabletestkit.internal.planner.InterceptingExecutor;
import dev.tabletestkit.internal.planner.environment.KitExecutionEnvironment;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.delegation.Executor;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.delegation.PlannerFactory;
import org.apache.flink.table.delegation.StreamExecutorFactory;
import org.apache.flink.table.factories.Factory;

/** Factories that replace Flink's own when a launched job creates an environment. */
public final class InterceptingFactories {
    private static final String FOREIGN_ENV_MESSAGE =
            "The launched job uses an execution environment that the kit did not create, so it would not be sandboxed. Call StreamExecutionEnvironment.getExecutionEnvironment() on the thread that runs the main method.";

    private InterceptingFactories() {}

    private static LaunchedMain getCurrentLaunch() {
        return LaunchedMain.findCurrent()
                .orElseThrow(() -> new IllegalStateException(FOREIGN_ENV_MESSAGE));
    }

    /** Base class with the default identifier, by which Flink discovers its factories. */
    public abstract static class DefaultIdFactory implements Factory {
        DefaultIdFactory() {}

        @Override
        public String factoryIdentifier() {
            return PlannerFactory.DEFAULT_IDENTIFIER;
        }

        @Override
        public Set<ConfigOption<?>> requiredOptions() {
            return Set.of();
        }

        @Override
        public Set<ConfigOption<?>> optionalOptions() {
            return Set.of();
        }
    }

    /** Gives each new environment the kit's executor. */
    public static final class KitExecutorFactory extends DefaultIdFactory
            implements StreamExecutorFactory {
        @Override
        public Executor create(Configuration settings) {
            return create(getCurrentLaunch().host.newExecutionEnvironment(settings));
        }

        @Override
        public Executor create(StreamExecutionEnvironment env) {
            if (!(env instanceof KitExecutionEnvironment kitEnv)) {
                throw new IllegalStateException(FOREIGN_ENV_MESSAGE);
            }
            return new InterceptingExecutor(kitEnv);
        }
    }

    /** Passes the components of each new environment to the kit. */
    public static final class KitPlannerFactory extends DefaultIdFactory implements PlannerFactory {
        @Override
        public Planner create(PlannerFactory.Context context) {
            LaunchedMain launch = getCurrentLaunch();
            return launch.host.adoptEnvironment(context, launch.catalogFactories);
        }
    }

    /** Prevents a job's own local or remote environment from submitting to a cluster. */
    public static final class RejectingExecutorFactory implements PipelineExecutorFactory {
        @Override
        public String getName() {
            return "table-testkit";
        }

        @Override
        public boolean isCompatibleWith(Configuration settings) {
            return true;
        }

        @Override
        public PipelineExecutor getExecutor(Configuration settings) {
            return (pipeline, _, loader) -> {
                throw new IllegalStateException(FOREIGN_ENV_MESSAGE);
            };
        }
    }
}

package dev.tabletestkit.internal.planner.environment;

import dev.tabletestkit.internal.planner.standin.StandInRegistry;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.module.Module;
import org.apache.flink.table.module.ModuleManager;

/** Gives stand-ins precedence over all connectors, even after UNLOAD MODULE. */
final class SandboxModuleManager extends ModuleManager {

    private final Set<String> realConnectors;
    private final Module standInModule;

    SandboxModuleManager(StandInRegistry factory, Set<String> realConnectors) {
        this.realConnectors = realConnectors;
        standInModule =
                new Module() {
                    @Override
                    public Optional<DynamicTableSourceFactory> getTableSourceFactory() {
                        return Optional.of(factory);
                    }

                    @Override
                    public Optional<DynamicTableSinkFactory> getTableSinkFactory() {
                        return Optional.of(factory);
                    }
                };
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T extends Factory> Optional<T> getFactory(Function<Module, Optional<T>> selector) {
        return selector.apply(standInModule)
                .or(() -> super.getFactory(selector))
                .or(() -> Optional.of((T) ModelProviderGuard.create(realConnectors)));
    }
}

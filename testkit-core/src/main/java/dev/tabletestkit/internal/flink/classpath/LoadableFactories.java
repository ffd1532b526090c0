package dev.tabletestkit.internal.flink.classpath;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.flink.table.factories.Factory;

/** Discovers Flink factories as Flink does, skipping those with missing dependencies. */
public final class LoadableFactories {
    private LoadableFactories() {}

    public static List<ServiceLoader.Provider<Factory>> discover(ClassLoader loader) {
        List<ServiceLoader.Provider<Factory>> loadable = new ArrayList<>();
        Iterator<ServiceLoader.Provider<Factory>> providers =
                ServiceLoader.load(Factory.class, loader).stream().iterator();
        while (true) {
            try {
                if (!providers.hasNext()) {
                    return loadable;
                }
                loadable.add(providers.next());
            } catch (NoClassDefFoundError missingDependency) {
                // A jar may contain a factory for a library that the job does not use.
            }
        }
    }
}

package dev.tabletestkit.internal.planner.launch;

import dev.tabletestkit.internal.flink.classpath.LoadableFactories;
import dev.tabletestkit.internal.util.LruCache;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.table.catalog.GenericInMemoryCatalogFactory;
import org.apache.flink.table.factories.CatalogFactory;
import org.apache.flink.table.factories.Factory;

/** A class loader that overrides the service files through which Flink finds factories. */
final class ServiceOverrideClassLoader extends ClassLoader {
    private static final String FACTORY_SERVICE = "META-INF/services/" + Factory.class.getName();
    private static final String EXECUTOR_SERVICE =
            "META-INF/services/" + PipelineExecutorFactory.class.getName();
    private static final Pattern FLINK_FACTORY_PATTERN =
            Pattern.compile(
                    "org\\.apache\\.flink\\.table\\.planner\\.\\w+\\.\\w+(Planner|Executor)Factory");
    private static final LruCache<ClassLoader, ClassLoader> LOADER_CACHE = new LruCache<>(2);

    static {
        registerAsParallelCapable();
    }

    private final Map<String, Supplier<List<String>>> services;
    private final Map<String, URL> files = new ConcurrentHashMap<>();

    private ServiceOverrideClassLoader(
            ClassLoader parent, Map<String, Supplier<List<String>>> services) {
        super(parent);
        this.services = services;
    }

    /** Returns a loader under which new environments use the kit's planner and executor. */
    static ClassLoader withKitFactories(ClassLoader parent) {
        Supplier<List<String>> executors =
                () -> List.of(InterceptingFactories.RejectingExecutorFactory.class.getName());
        Supplier<List<String>> factories = () -> listFactoriesWithKitPlanner(parent);
        var services = Map.of(FACTORY_SERVICE, factories, EXECUTOR_SERVICE, executors);
        return LOADER_CACHE.getOrCompute(
                parent, () -> new ServiceOverrideClassLoader(parent, services));
    }

    private static List<String> listFactoriesWithKitPlanner(ClassLoader parent) {
        List<String> names = new ArrayList<>(listFactoryNames(parent, _ -> true));
        names.removeIf(FLINK_FACTORY_PATTERN.asMatchPredicate());
        names.add(InterceptingFactories.KitPlannerFactory.class.getName());
        names.add(InterceptingFactories.KitExecutorFactory.class.getName());
        return names;
    }

    /** Returns a loader that exposes only the in-memory catalog factory and the given types. */
    static ClassLoader withCatalogTypes(ClassLoader parent, Set<String> types) {
        Predicate<ServiceLoader.Provider<Factory>> allowed =
                provider ->
                        !CatalogFactory.class.isAssignableFrom(provider.type())
                                || provider.type() == GenericInMemoryCatalogFactory.class
                                || types.contains(provider.get().factoryIdentifier());
        return new ServiceOverrideClassLoader(
                parent, Map.of(FACTORY_SERVICE, () -> listFactoryNames(parent, allowed)));
    }

    private static List<String> listFactoryNames(
            ClassLoader loader, Predicate<ServiceLoader.Provider<Factory>> filter) {
        return LoadableFactories.discover(loader).stream()
                .filter(filter)
                .map(provider -> provider.type().getName())
                .toList();
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        Supplier<List<String>> classes = services.get(name);
        if (classes == null) {
            return super.getResources(name);
        }
        URL file = files.computeIfAbsent(name, _ -> createInMemoryUrl(classes.get()));
        return Collections.enumeration(List.of(file));
    }

    private static URL createInMemoryUrl(List<String> lines) {
        byte[] content = String.join("\n", lines).getBytes(StandardCharsets.UTF_8);
        URLStreamHandler handler =
                new URLStreamHandler() {
                    @Override
                    protected URLConnection openConnection(URL url) {
                        return new URLConnection(url) {
                            @Override
                            public void connect() {}

                            @Override
                            public InputStream getInputStream() {
                                return new ByteArrayInputStream(content);
                            }
                        };
                    }
                };
        try {
            return URL.of(URI.create("table-testkit:/services"), handler);
        } catch (MalformedURLException e) {
            throw new IllegalStateException(e);
        }
    }
}

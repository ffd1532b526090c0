package dev.tabletestkit.internal.planner.environment;

import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.table.resource.ResourceManager;
import org.apache.flink.util.MutableURLClassLoader;

/**
 * The user class loader of all kits. Flink caches compiled code per class loader, so tests share
 * that code. No jar is ever added, so lookup results can be cached.
 */
public final class SharedClassLoader extends MutableURLClassLoader {

    private static final int MAX_MISSING_NAMES = 10_000;
    private static final String SERVICES_PREFIX = "META-INF/services/";
    private static final String LEGACY_FACTORIES = ".factories.TableFactory";
    private static final Map<Boolean, SharedClassLoader> INSTANCES = new ConcurrentHashMap<>();

    static {
        registerAsParallelCapable();
    }

    private final boolean hidesLegacyConnectors;
    private final ResourceManager resources = new SandboxResourceManager(this);
    private final Map<String, Class<?>> loadedClasses = new ConcurrentHashMap<>();
    private final Set<String> missingNames = ConcurrentHashMap.newKeySet();
    private final Map<String, List<URL>> serviceUrls = new ConcurrentHashMap<>();

    private SharedClassLoader(ClassLoader parent, boolean hidesLegacyConnectors) {
        super(new URL[0], parent);
        this.hidesLegacyConnectors = hidesLegacyConnectors;
    }

    /**
     * Returns the shared child of the thread's context class loader.
     *
     * @param hidesLegacyConnectors true keeps legacy connectors from bypassing the stand-ins: the
     *     planner looks for one before it asks a module
     */
    @SuppressWarnings("ReferenceEquality")
    static SharedClassLoader getInstance(boolean hidesLegacyConnectors) {
        ClassLoader parent = Thread.currentThread().getContextClassLoader();
        return INSTANCES.compute(
                hidesLegacyConnectors,
                (hides, loader) ->
                        loader != null && loader.getParent() == parent
                                ? loader
                                : new SharedClassLoader(parent, hides));
    }

    /**
     * Caches hits and misses. Janino requests hundreds of classes per compilation, including each
     * prefix of a qualified name, and a miss scans every jar.
     */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> cached = loadedClasses.get(name);
        if (cached != null) {
            return cached;
        }
        if (missingNames.contains(name)) {
            throw new CachedNotFoundException(name);
        }
        try {
            Class<?> found = super.loadClass(name, resolve);
            loadedClasses.put(name, found);
            return found;
        } catch (ClassNotFoundException e) {
            if (missingNames.size() >= MAX_MISSING_NAMES) {
                missingNames.clear();
            }
            missingNames.add(name);
            throw e;
        }
    }

    /** Returns the resource manager that exposes this loader. It is stateless and shared. */
    ResourceManager getResourceManager() {
        return resources;
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        if (!name.startsWith(SERVICES_PREFIX)) {
            return super.getResources(name);
        }
        if (hidesLegacyConnectors && name.endsWith(LEGACY_FACTORIES)) {
            return Collections.emptyEnumeration();
        }
        List<URL> found = serviceUrls.get(name);
        if (found == null) {
            found = Collections.list(super.getResources(name));
            serviceUrls.put(name, found);
        }
        return Collections.enumeration(found);
    }

    @Override
    public void addURL(URL url) {
        throw new UnsupportedOperationException(
                "Adding a jar is not supported; classes are loaded from the test classpath.");
    }

    @Override
    public MutableURLClassLoader copy() {
        return this;
    }

    /** Does nothing, because other kits still use this loader. */
    @Override
    public void close() {}

    private static final class CachedNotFoundException extends ClassNotFoundException {
        private static final long serialVersionUID = 1L;

        CachedNotFoundException(String name) {
            super(name);
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}

package dev.tabletestkit.internal.flink.classpath;

import dev.tabletestkit.internal.flink.access.ConnectorAccess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Loads and verifies the classes that the first test needs on a background thread, since class
 * loading dominates that test's time. It initializes no class, because two threads that run
 * Calcite's static initializers in different orders can deadlock.
 */
public final class ClassPreloader {

    /** Class names in order of first use. Planner classes are prefixed with a space. */
    private static final String CLASS_LIST = "startup-classes.txt";

    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private ClassPreloader() {}

    /** Starts preloading, at most once per JVM. */
    public static void start() {
        if (Runtime.getRuntime().availableProcessors() > 1 && STARTED.compareAndSet(false, true)) {
            Thread.ofPlatform()
                    .name("table-testkit-class-preloader")
                    .daemon()
                    .start(ClassPreloader::preloadClasses);
        }
    }

    private static void preloadClasses() {
        ClassLoader appLoader = ClassPreloader.class.getClassLoader();
        try (InputStream list =
                Objects.requireNonNull(ClassPreloader.class.getResourceAsStream(CLASS_LIST))) {
            ClassLoader plannerLoader = getPlannerLoader(appLoader);
            for (String line :
                    new String(list.readAllBytes(), StandardCharsets.UTF_8).lines().toList()) {
                loadAndVerify(line.strip(), line.startsWith(" ") ? plannerLoader : appLoader);
            }
        } catch (IOException | RuntimeException | LinkageError ignored) {
            // The first test hits the same error and reports it to the user.
        }
    }

    /** If flink-table-planner-loader is used, this also unpacks the planner's jar. */
    private static ClassLoader getPlannerLoader(ClassLoader appLoader) {
        if (appLoader.getResource(ConnectorAccess.PLANNER_MODULE.replace('.', '/') + ".class")
                == null) {
            return appLoader;
        }
        Object module = ConnectorAccess.GET_PLANNER_MODULE.invokeStatic(appLoader);
        return ConnectorAccess.PLANNER_CLASS_LOADER.get(module);
    }

    private static void loadAndVerify(String name, ClassLoader loader) {
        try {
            // Reflecting on the members forces the JVM to verify the class.
            var _ = Class.forName(name, false, loader).getFields();
        } catch (ClassNotFoundException | LinkageError ignored) {
            // The list is from one Flink minor version; others lack some of its classes.
        }
    }
}

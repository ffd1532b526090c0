package dev.tabletestkit.internal.planner.environment;

import java.net.URLClassLoader;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.resource.ResourceManager;
import org.apache.flink.table.resource.ResourceUri;
import org.apache.flink.util.MutableURLClassLoader;

/** A resource manager that never downloads a jar or accesses a file. */
@SuppressWarnings({
    "MissingOverride",
    "EffectivelyPrivate"
}) // The jar methods differ by Flink version.
final class SandboxResourceManager extends ResourceManager {

    SandboxResourceManager(MutableURLClassLoader loader) {
        super(new Configuration(), loader);
    }

    public void registerJarResources(List<ResourceUri> jars) {}

    public void registerResources(List<ResourceUri> jars) {}

    @Override
    public void declareFunctionResources(Set<ResourceUri> jars) {}

    @Override
    public URLClassLoader createUserClassLoader(List<ResourceUri> jars) {
        return getUserClassLoader();
    }

    @Override
    public void registerPythonResources() {
        throw new ValidationException(
                "Python functions are not supported, because they require a process outside the JVM. Register a Java function with the same name in the test.");
    }

    @Override
    public String registerFileResource(ResourceUri file) {
        throw createFileAccessError();
    }

    @Override
    public boolean exists(org.apache.flink.core.fs.Path file) {
        throw createFileAccessError();
    }

    @Override
    public void syncFileResource(ResourceUri file, Consumer<String> writer) {
        throw createFileAccessError();
    }

    private static ValidationException createFileAccessError() {
        return new ValidationException("Statements cannot download or write files in a test.");
    }
}

package dev.tabletestkit.internal.data.file;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Maps a resource in the build output to its source, so that an update is not lost. */
public final class ResourceSourceResolver {
    private static final Path RESOURCE_DIRECTORY = Path.of("src", "test", "resources");
    private static final List<String> BUILD_FILES =
            List.of("pom.xml", "build.gradle", "build.gradle.kts");

    /** The directories to which Maven, Gradle, IntelliJ and Eclipse copy test resources. */
    private static final List<String> OUTPUT_DIRECTORIES =
            List.of(
                    "target/test-classes",
                    "build/resources/test",
                    "out/test/resources",
                    "bin/test");

    private ResourceSourceResolver() {}

    /** Returns the file to write for {@code path}. Fails for build output with no known source. */
    public static Path resolveSource(Path path) {
        Path file = path.toAbsolutePath().normalize();
        for (Path module = file.getParent(); module != null; module = module.getParent()) {
            if (!isModule(module)) {
                continue;
            }
            for (String output : OUTPUT_DIRECTORIES) {
                Path root = module.resolve(output);
                if (file.startsWith(root)) {
                    Path source = module.resolve(RESOURCE_DIRECTORY).resolve(root.relativize(file));
                    if (Files.exists(file) && !Files.exists(source)) {
                        throw createBuildOutputError(file);
                    }
                    return source;
                }
            }
            if (Stream.of("target", "build").map(module::resolve).anyMatch(file::startsWith)) {
                throw createBuildOutputError(file);
            }
        }
        if (listClasspathDirectories()
                .filter(file::startsWith)
                .anyMatch(r -> !containsSources(r))) {
            throw createBuildOutputError(file);
        }
        return path;
    }

    private static boolean isModule(Path directory) {
        return BUILD_FILES.stream().anyMatch(name -> Files.exists(directory.resolve(name)));
    }

    private static boolean containsSources(Path root) {
        return root.endsWith(RESOURCE_DIRECTORY)
                || isModule(root)
                || Path.of("").toAbsolutePath().startsWith(root);
    }

    private static Stream<Path> listClasspathDirectories() {
        return Thread.currentThread()
                .getContextClassLoader()
                .resources("")
                .filter(url -> url.getProtocol().equals("file"))
                .map(url -> Path.of(URI.create(url.toString())).normalize());
    }

    private static AssertionError createBuildOutputError(Path file) {
        return new AssertionError(
                "Cannot update %s, which the next clean build deletes. Keep the file under %s, or give matchesFile the path of its source"
                        .formatted(file, RESOURCE_DIRECTORY));
    }
}

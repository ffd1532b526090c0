package dev.tabletestkit.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipFile;

/** Sets a loader of the user's classes as the context class loader until closed. */
final class UserClassLoaderScope implements AutoCloseable {
    private final ClassLoader previousLoader = Thread.currentThread().getContextClassLoader();
    private final List<Path> jarCopies = new ArrayList<>();
    private final URLClassLoader loader;

    /**
     * Set {@code copyJars} if a build may overwrite the jars while they are in use. The JVM caches
     * a jar's content by path, and Windows locks the file.
     */
    UserClassLoaderScope(List<Path> entries, boolean copyJars) {
        List<URL> urls = new ArrayList<>();
        for (Path entry : entries) {
            try {
                boolean isJar = !Files.isDirectory(entry);
                Path source = isJar && copyJars ? copyToTempFile(entry) : entry;
                if (isJar) {
                    // A class loader would silently skip a corrupt jar.
                    new ZipFile(source.toFile()).close();
                }
                urls.add(source.toUri().toURL());
            } catch (IOException e) {
                deleteJarCopies();
                throw new InvalidInputException(
                        "Cannot read " + entry + " as a jar: " + e.getMessage());
            }
        }
        loader = new URLClassLoader(urls.toArray(URL[]::new), previousLoader);
        Thread.currentThread().setContextClassLoader(urls.isEmpty() ? previousLoader : loader);
    }

    private Path copyToTempFile(Path jar) throws IOException {
        Path copy = Files.createTempFile("tabletestkit", ".jar");
        copy.toFile().deleteOnExit();
        jarCopies.add(copy);
        return Files.copy(jar, copy, StandardCopyOption.REPLACE_EXISTING);
    }

    private void deleteJarCopies() {
        jarCopies.forEach(copy -> copy.toFile().delete());
    }

    @Override
    public void close() {
        Thread.currentThread().setContextClassLoader(previousLoader);
        try {
            loader.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        deleteJarCopies();
    }
}

package dev.tabletestkit.internal.flink.classpath;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A module of Flink's main release, identified by its Maven or Gradle file name. */
record FlinkJar(String artifact, String version) {
    // Shaded libraries and most connectors are also flink-*, but versioned separately.
    private static final Pattern FILE_NAME =
            Pattern.compile(
                    "/(flink-(?:core|runtime|streaming-java|clients|cep|test-utils|json|csv"
                            + "|connector-files|table-(?:common|runtime|planner-loader|planner_2\\.12"
                            + "|api-java|api-java-bridge|api-bridge-base)))"
                            + "-(\\d+\\.\\d+[^/]*?)(?<!-tests)\\.jar!/");

    static List<FlinkJar> findAll(ClassLoader loader) {
        try {
            return Collections.list(loader.getResources(JarFile.MANIFEST_NAME)).stream()
                    .map(url -> FILE_NAME.matcher(url.toString()))
                    .filter(Matcher::find)
                    .map(name -> new FlinkJar(name.group(1), name.group(2)))
                    .distinct()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns 1.20 for 1.20.3. */
    static String getMinorVersion(String version) {
        return version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
    }
}

package dev.tabletestkit.internal.flink.classpath;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlinkClasspathTest {
    @TempDir Path directory;

    @Test
    void connectorsAndShadedLibrariesMayHaveTheirOwnVersions() throws IOException {
        assertThat(
                        findProblem(
                                "flink-core-2.1.1",
                                "flink-core-2.1.1-tests",
                                "flink-table-planner-loader-2.1.1",
                                "flink-connector-kafka-4.0.1-2.0",
                                "flink-cdc-runtime-3.5.0",
                                "flink-shaded-guava-33.5.0-jre-21.0"))
                .isEmpty();
    }

    @Test
    void acceptsConsistentOtherPatchVersion() throws IOException {
        assertThat(findProblem("flink-core-2.1.0", "flink-runtime-2.1.0")).isEmpty();
    }

    @Test
    void otherMinorVersionSuggestsMatchingKit() throws IOException {
        assertThat(
                        findProblem(
                                        "flink-runtime-2.1.1",
                                        "flink-core-1.20.3",
                                        "flink-clients-1.20.3")
                                .orElseThrow())
                .contains(
                        "1.20.3: flink-core, flink-clients",
                        "2.1.1: flink-runtime",
                        "<version>0.1.0-1.20</version>",
                        "testkit-junit5:0.1.0-1.20");
    }

    @Test
    void mixedPatchVersionsSuggestProjectVersion() throws IOException {
        assertThat(findProblem("flink-core-2.1.0", "flink-runtime-2.1.1").orElseThrow())
                .contains(
                        "<artifactId>flink-runtime</artifactId><version>2.1.0</version>",
                        "org.apache.flink:flink-runtime:2.1.0!!")
                .doesNotContain("<artifactId>flink-core<");
    }

    @Test
    void twoPlannersSuggestExclusion() throws IOException {
        assertThat(
                        findProblem(
                                        "flink-table-planner_2.12-2.1.1",
                                        "flink-table-planner-loader-2.1.1")
                                .orElseThrow())
                .contains("two planners", "<artifactId>flink-table-planner-loader</artifactId>");
    }

    private Optional<String> findProblem(String... jarNames) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String name : jarNames) {
            Path jar = directory.resolve(name + ".jar");
            new JarOutputStream(Files.newOutputStream(jar), new Manifest()).close();
            urls.add(jar.toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null)) {
            return FlinkClasspath.findProblem(FlinkJar.findAll(loader), "0.1.0-2.1", "2.1.1");
        }
    }
}

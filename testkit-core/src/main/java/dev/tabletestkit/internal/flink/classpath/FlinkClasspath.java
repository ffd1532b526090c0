package dev.tabletestkit.internal.flink.classpath;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** Validates the classpath at startup. Loads no Flink class, as those may not link. */
public final class FlinkClasspath {
    private static final Optional<String> PROBLEM = inspectClasspath();

    private FlinkClasspath() {}

    /** Throws if Flink's jars conflict with each other or the kit. The result is cached. */
    public static void verify() {
        if (PROBLEM.isPresent()) {
            throw new IllegalStateException(PROBLEM.get());
        }
    }

    // Only the packaged jar has a manifest; the kit's build uses one Flink version.
    private static Optional<String> inspectClasspath() {
        Package kitPackage = FlinkClasspath.class.getPackage();
        return Optional.ofNullable(kitPackage.getSpecificationVersion())
                .flatMap(buildVersion ->
                        findProblem(
                                FlinkJar.findAll(FlinkClasspath.class.getClassLoader()),
                                kitPackage.getImplementationVersion(),
                                buildVersion));
    }

    static Optional<String> findProblem(
            List<FlinkJar> jars, String kitVersion, String buildVersion) {
        // The kit depends on buildVersion, so any other version was set by the project.
        String projectVersion =
                jars.stream()
                        .map(FlinkJar::version)
                        .filter(version -> !version.equals(buildVersion))
                        .findFirst()
                        .orElse(buildVersion);
        String minorVersion = FlinkJar.getMinorVersion(projectVersion);
        if (!minorVersion.equals(FlinkJar.getMinorVersion(buildVersion))) {
            return Optional.of(describeMinorMismatch(jars, kitVersion, minorVersion));
        }
        List<String> mismatched =
                jars.stream()
                        .filter(jar -> !jar.version().equals(projectVersion))
                        .map(FlinkJar::artifact)
                        .toList();
        if (!mismatched.isEmpty()) {
            return Optional.of(describePatchMismatch(jars, mismatched, projectVersion));
        }
        List<String> artifacts = jars.stream().map(FlinkJar::artifact).toList();
        return artifacts.containsAll(
                        List.of("flink-table-planner-loader", "flink-table-planner_2.12"))
                ? Optional.of(describePlannerConflict(kitVersion))
                : Optional.empty();
    }

    private static String describeMinorMismatch(
            List<FlinkJar> jars, String kitVersion, String minorVersion) {
        return """
        Table Testkit %s is incompatible with the Flink versions on the test classpath:
        %s
        Use one version for all Flink dependencies, and the kit for that minor version.

        Maven:
          <dependency>
            <groupId>dev.tabletestkit</groupId>
            <artifactId>testkit-junit5</artifactId>
            <version>%3$s</version>
            <scope>test</scope>
          </dependency>

        Gradle:
          testImplementation("dev.tabletestkit:testkit-junit5:%3$s")
        """
                .formatted(
                        kitVersion,
                        formatByVersion(jars),
                        kitVersion.replaceFirst("[^-]+$", minorVersion));
    }

    private static String describePatchMismatch(
            List<FlinkJar> jars, List<String> mismatched, String version) {
        String maven =
                "  <dependency><groupId>org.apache.flink</groupId><artifactId>%s</artifactId><version>%s</version></dependency>\n";
        String gradle = "  testImplementation(\"org.apache.flink:%s:%s!!\")\n";
        return """
        The test classpath mixes Flink versions:
        %s
        Pin the other artifacts to %s.

        Maven, under <dependencyManagement><dependencies>:
        %s
        Gradle, under dependencies:
        %s\
        """
                .formatted(
                        formatByVersion(jars),
                        version,
                        formatEach(mismatched, version, maven),
                        formatEach(mismatched, version, gradle));
    }

    private static String describePlannerConflict(String kitVersion) {
        return """
        The test classpath contains two planners, flink-table-planner_2.12 and \
        flink-table-planner-loader, and Flink supports only one. To keep \
        flink-table-planner_2.12, exclude the loader, here and wherever else you declare it.

        Maven, in the testkit-junit5 dependency:
          <exclusions>
            <exclusion>
              <groupId>org.apache.flink</groupId>
              <artifactId>flink-table-planner-loader</artifactId>
            </exclusion>
          </exclusions>

        Gradle:
          testImplementation("dev.tabletestkit:testkit-junit5:%s") {
              exclude(module = "flink-table-planner-loader")
          }
        """
                .formatted(kitVersion);
    }

    private static String formatEach(List<String> artifacts, String version, String template) {
        return artifacts.stream()
                .map(artifact -> template.formatted(artifact, version))
                .collect(joining());
    }

    private static String formatByVersion(List<FlinkJar> jars) {
        var artifacts = mapping(FlinkJar::artifact, joining(", "));
        var byVersion =
                jars.stream().collect(groupingBy(FlinkJar::version, TreeMap::new, artifacts));
        return byVersion.entrySet().stream()
                .map(group -> "  " + group.getKey() + ": " + group.getValue() + "\n")
                .collect(joining());
    }
}

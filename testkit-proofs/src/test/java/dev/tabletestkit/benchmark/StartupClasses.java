package dev.tabletestkit.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.util.FileUtils;

/**
 * Regenerates the list of classes that the kit preloads, from those that the simplest query loads.
 * A longer list would take a core from the JIT compiler for classes that the first test may not
 * need.
 */
public final class StartupClasses {

    private static final String LIST =
            "dev/tabletestkit/internal/flink/classpath/startup-classes.txt";
    private static final Pattern LOADED = Pattern.compile("(\\S+) source: file:(.*)");
    private static final Pattern VERIFIED = Pattern.compile("Start class verification for: (\\S+)");

    private StartupClasses() {}

    /** Must run in the testkit-proofs directory. */
    public static void main(String[] arguments) throws Exception {
        Path tempDirectory = Files.createTempDirectory("startup-classes");
        Path rowDirectory = Files.createDirectory(tempDirectory.resolve("rows"));
        Path log = tempDirectory.resolve("log");
        Benchmark.launchJvm(List.of(), "plain", "startup", "0", rowDirectory.toString());
        // On one core the kit preloads nothing, so the old list cannot affect the new one.
        Benchmark.launchJvm(
                List.of(
                        "-XX:ActiveProcessorCount=1",
                        "-Xlog:class+load,class+init:file=" + log + ":none"),
                "kit",
                "startup",
                "0",
                rowDirectory.toString());

        Set<String> plannerClasses = new HashSet<>();
        Set<String> classpathClasses = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (String line : Files.readAllLines(log)) {
            Matcher loaded = LOADED.matcher(line);
            Matcher verified = VERIFIED.matcher(line);
            if (loaded.matches()
                    && !line.matches("(org\\.junit|dev\\.tabletestkit\\.benchmark).*")) {
                (loaded.group(2).contains("flink-table-planner_")
                                ? plannerClasses
                                : classpathClasses)
                        .add(loaded.group(1));
            } else if (verified.matches() && plannerClasses.contains(verified.group(1))) {
                names.add(" " + verified.group(1));
            } else if (verified.matches() && classpathClasses.contains(verified.group(1))) {
                names.add(verified.group(1));
            }
        }
        Path list = Path.of("../testkit-core/src/main/resources", LIST);
        Files.createDirectories(list.getParent());
        Files.write(list, names);
        FileUtils.deleteDirectory(tempDirectory.toFile());
    }
}

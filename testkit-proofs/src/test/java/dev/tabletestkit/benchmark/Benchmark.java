package dev.tabletestkit.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/**
 * Times the kit against plain Flink, each in fresh JVMs with default flags, and prints the medians.
 */
public final class Benchmark {

    private static final List<String> GROUPS =
            List.of(
                    "new",
                    "repeated",
                    "collect",
                    "launch",
                    "function",
                    "first",
                    "first-junit",
                    "million",
                    "memory",
                    "upgrade",
                    "command",
                    "growth",
                    "views",
                    "ways-small",
                    "ways-large");
    static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final Set<String> PLANNING_GROUPS = Set.of("new", "first", "upgrade");

    private Benchmark() {}

    /** Arguments: the number of rounds, then comma-separated groups or {@code all}. */
    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        List<String> groups =
                arguments[1].equals("all") ? GROUPS : List.of(arguments[1].split(",", -1));
        System.out.println(BenchmarkResults.HEADER);
        for (String group : groups) {
            BenchmarkResults results = new BenchmarkResults();
            for (int round = 0; round < rounds; round++) {
                measureGroup(group, results);
            }
            results.printTable();
        }
    }

    private static void measureGroup(String group, BenchmarkResults results) throws Exception {
        // A new seed in each round, so that results cannot be tuned to specific rows.
        long seed = new SplittableRandom().nextInt();
        if (group.equals("command")) {
            CommandLineCases.measureCases(seed, results);
            return;
        }
        Path rowDirectory = Files.createTempDirectory("benchmark");
        try {
            for (String side :
                    PLANNING_GROUPS.contains(group)
                            ? List.of("plain", "kit", "floor")
                            : List.of("plain", "kit")) {
                for (String line :
                        launchJvm(
                                List.of(),
                                side,
                                group,
                                Long.toString(seed),
                                rowDirectory.toString())) {
                    String[] cells = line.split("\t", -1);
                    results.addSample(cells[0], side, Double.parseDouble(cells[1]));
                }
            }
        } finally {
            FileUtils.deleteDirectory(rowDirectory.toFile());
        }
    }

    static List<String> buildCommand(List<String> flags, String classpath, String... arguments) {
        return Stream.of(
                        List.of(JAVA),
                        flags,
                        List.of("-cp", classpath, Side.class.getName()),
                        List.of(arguments))
                .flatMap(List::stream)
                .toList();
    }

    static List<String> launchJvm(List<String> flags, String... arguments) throws Exception {
        Process process =
                new ProcessBuilder(
                                buildCommand(
                                        flags, System.getProperty("java.class.path"), arguments))
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start();
        List<String> lines = process.inputReader().lines().toList();
        if (process.waitFor() != 0) {
            throw new IllegalStateException(
                    "This side failed, or its rows differ: " + List.of(arguments));
        }
        return lines;
    }
}

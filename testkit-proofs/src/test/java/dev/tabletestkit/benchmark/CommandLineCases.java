package dev.tabletestkit.benchmark;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.util.FileUtils;

/** Times processes of the packaged CLI against a plain Flink process with one result. */
final class CommandLineCases {
    private static final Path HOME = Path.of("../testkit-cli/target/tabletestkit").toAbsolutePath();
    private static final Path JAR = HOME.resolve("lib/testkit-cli.jar");
    private static final List<String> FLAGS =
            List.of(
                    "-XX:TieredStopAtLevel=1",
                    "-XX:ReservedCodeCacheSize=240m",
                    "-XX:+UseSerialGC",
                    "-Xms256m",
                    "-XX:-UsePerfData");
    private static final int SAVE_COUNT = 15;

    private final Path directory;
    private final long seed;
    private final Workload workload;

    private CommandLineCases(Path directory, long seed) {
        this.directory = directory;
        this.seed = seed;
        workload = Workload.of(Workload.Shape.AGGREGATE, 0, 20, seed);
    }

    static void measureCases(long seed, BenchmarkResults results) throws Exception {
        Path directory = Files.createTempDirectory("command");
        try {
            new CommandLineCases(directory, seed).measureCases(results);
        } finally {
            FileUtils.deleteDirectory(directory.toFile());
        }
    }

    private void measureCases(BenchmarkResults results) throws Exception {
        double plain =
                timeCommand(buildFlinkCommand(List.of(), System.getProperty("java.class.path")));
        writeTest();
        String launcher = HOME.resolve("bin/tabletestkit").toString();
        results.addSample("The command, first use", plain, timeCommand(List.of(launcher, "test")));
        double cold = timeCommand(List.of(launcher, "test"));
        results.addSample("The command, cold", plain, cold);
        results.addSample(
                "The command, cold, default flags on both sides",
                plain,
                timeCommand(List.of(Benchmark.JAVA, "-jar", JAR.toString(), "test")));
        results.addSample(
                "The command, cold, its flags, planner and an archive on both sides",
                timeFlinkWithCds(),
                cold);
        List<Double> saves = timeWatchSaves(launcher);
        results.addSample("--watch, the first save to its verdict", plain, saves.get(0));
        results.addSample(
                "--watch, a save to its verdict", plain, BenchmarkResults.computeMedian(saves));
    }

    private List<String> buildFlinkCommand(List<String> flags, String classpath) {
        return Benchmark.buildCommand(
                flags, classpath, "plain", "first", Long.toString(seed), directory.toString());
    }

    /** A class data sharing (CDS) archive accepts classes only from jars. */
    private double timeFlinkWithCds() throws Exception {
        Path benchmarkJar = directory.resolve("benchmark.jar");
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "cf",
                        benchmarkJar.toString(),
                        "-C",
                        getCodeLocation(Side.class),
                        ".");
        String classpath =
                String.join(
                        File.pathSeparator,
                        JAR.toString(),
                        benchmarkJar.toString(),
                        getCodeLocation(TestStreamEnvironment.class));
        timeCommand(buildFlinkCommand(withFlags("-XX:DumpLoadedClassList=plain.list"), classpath));
        timeCommand(
                buildFlinkCommand(
                        withFlags(
                                "-Xshare:dump",
                                "-XX:SharedClassListFile=plain.list",
                                "-XX:SharedArchiveFile=plain.jsa"),
                        classpath));
        return timeCommand(
                buildFlinkCommand(
                        withFlags("-Xshare:on", "-XX:SharedArchiveFile=plain.jsa"), classpath));
    }

    private static String getCodeLocation(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    }

    private static List<String> withFlags(String... extraFlags) {
        return Stream.concat(FLAGS.stream(), Stream.of(extraFlags)).toList();
    }

    /** Each save writes a query that is new to the process but has the same result. */
    private List<Double> timeWatchSaves(String launcher) throws Exception {
        Process watch = newProcessBuilder(List.of(launcher, "test", "--watch")).start();
        try (BufferedReader out = watch.inputReader()) {
            awaitPass(out);
            List<Double> millis = new ArrayList<>();
            for (int save = 1; save <= SAVE_COUNT; save++) {
                long start = System.nanoTime();
                writeScript(save);
                awaitPass(out);
                millis.add((System.nanoTime() - start) / 1e6);
            }
            return millis;
        } finally {
            watch.destroy();
        }
    }

    private static void awaitPass(BufferedReader out) {
        String summary =
                out.lines().filter(line -> line.contains(" passed, ")).findFirst().orElseThrow();
        if (!summary.equals("1 passed, 0 failed")) {
            throw new IllegalStateException(summary);
        }
    }

    private void writeScript(int save) throws IOException {
        Path tempFile =
                Files.writeString(
                        directory.resolve("draft"),
                        """
                        CREATE TABLE orders (%s) WITH ('connector' = 'kafka', 'format' = 'json');
                        CREATE TABLE totals (name STRING, v BIGINT, n BIGINT) WITH ('connector' = 'print');
                        INSERT INTO totals %s;
                        """
                                .formatted(
                                        Workload.ORDERS,
                                        workload.queries()
                                                .get(0)
                                                .replace(
                                                        "GROUP BY",
                                                        "WHERE id >= -" + save + " GROUP BY")));
        Files.move(tempFile, directory.resolve("job.sql"), StandardCopyOption.ATOMIC_MOVE);
    }

    private void writeTest() throws Exception {
        writeScript(0);
        Files.writeString(
                directory.resolve("job.test.yaml"),
                TestFileInput.formatTestFile(
                        "job.sql", workload, Side.readRows(directory.resolve("0"))));
    }

    private ProcessBuilder newProcessBuilder(List<String> command) {
        ProcessBuilder process =
                new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
        process.environment().put("XDG_CACHE_HOME", directory.resolve(".cache").toString());
        return process;
    }

    private double timeCommand(List<String> command) throws Exception {
        long start = System.nanoTime();
        Process process = newProcessBuilder(command).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(output);
        }
        return (System.nanoTime() - start) / 1e6;
    }
}

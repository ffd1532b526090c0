package dev.tabletestkit.benchmark;

import dev.tabletestkit.proofs.upgrade.JobUpgradeCase;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.flink.types.Row;

/**
 * Runs one variant of one group in a fresh JVM. Plain Flink runs first and stores its rows, which
 * the kit then asserts. Prints the name and measurement of each case, and peak memory.
 */
public final class Side {

    static final String PEAK_MEMORY = "Peak memory (MiB)";

    private Side() {}

    /** Arguments: {@code plain}, {@code kit} or {@code floor}; group; seed; row directory. */
    public static void main(String[] arguments) {
        try {
            runGroup(
                    arguments[0],
                    arguments[1],
                    Long.parseLong(arguments[2]),
                    Path.of(arguments[3]));
            System.exit(0);
        } catch (Throwable failure) {
            Thread.currentThread()
                    .getThreadGroup()
                    .uncaughtException(Thread.currentThread(), failure);
            // The MiniCluster's threads would keep the JVM alive.
            System.exit(1);
        }
    }

    /** Rows are passed through files, so that the heap never holds those of other tests. */
    private static void runGroup(String variant, String group, long seed, Path directory)
            throws Exception {
        int fileIndex = 0;
        for (BenchmarkCase scenario : BenchmarkGroups.of(group, seed)) {
            long nanos = 0;
            for (int test = 0; test < scenario.testCount(); test++) {
                Workload workload = scenario.workloads().apply(test);
                if (group.equals("million")) {
                    // Warm up the planner and the cluster, so that only row processing is timed.
                    timeTest(
                            variant,
                            scenario,
                            Workload.of(Workload.Shape.AGGREGATE, 1, 20, seed),
                            directory.resolve("warm-up"));
                }
                long elapsed =
                        timeTest(
                                variant,
                                scenario,
                                workload,
                                directory.resolve(Integer.toString(fileIndex++)));
                nanos += test >= scenario.warmUpCount() ? elapsed : 0;
            }
            if (scenario.warmUpCount() == scenario.testCount()) {
                continue;
            }
            double millis =
                    group.startsWith("first")
                            ? (double) ManagementFactory.getRuntimeMXBean().getUptime()
                            : nanos / 1e6 / (scenario.testCount() - scenario.warmUpCount());
            System.out.println(scenario.name() + "\t" + millis);
        }
        if (group.equals("memory")) {
            readPeakMemory()
                    .ifPresent(mebibytes -> System.out.println(PEAK_MEMORY + "\t" + mebibytes));
        }
    }

    private static long timeTest(
            String variant, BenchmarkCase scenario, Workload workload, Path file) throws Exception {
        List<List<Row>> rows = variant.equals("kit") ? readRows(file) : List.of();
        long start = System.nanoTime();
        switch (variant) {
            case "plain" -> rows = scenario.plain().run(workload);
            case "kit" -> scenario.kit().run(workload, rows);
            default -> planOnly(scenario, workload);
        }
        long nanos = System.nanoTime() - start;
        if (variant.equals("plain")) {
            Files.write(file, SerializationUtils.serialize(new ArrayList<>(rows)));
        }
        return nanos;
    }

    private static void planOnly(BenchmarkCase scenario, Workload workload) {
        if (scenario.name().startsWith("Upgrade")) {
            BenchmarkGroups.createChange(workload, scenario.name().contains("new"))
                    .planOnly(JobUpgradeCase.ConnectorOptions.BUILT_IN);
        } else {
            PlainFlink.planOnly(workload);
        }
    }

    static List<List<Row>> readRows(Path file) throws IOException {
        return SerializationUtils.deserialize(Files.readAllBytes(file));
    }

    /** Returns the peak resident memory of the process in MiB, on Linux only. */
    private static Optional<Long> readPeakMemory() throws IOException {
        Path status = Path.of("/proc/self/status");
        return !Files.exists(status)
                ? Optional.empty()
                : Files.readAllLines(status).stream()
                        .filter(line -> line.startsWith("VmHWM"))
                        .findFirst()
                        .map(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024);
    }
}

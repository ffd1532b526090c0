package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.TableKit;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.Table;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

/** Runs with {@code -Psoak}. Timings are printed; only counts and sizes are asserted. */
class LongRunsSoak {

    private static final long MEBIBYTE = 1 << 20;

    private record ResourceUsage(
            int threads, long temporaryFiles, long heapMebibytes, long metaspaceMebibytes) {}

    @Test
    void fiveThousandKitsLeakNoResources() throws Exception {
        // By the first measurement, new queries have filled every bounded cache.
        IntStream.range(0, 2500).forEach(LongRunsSoak::runKit);
        ResourceUsage before = measureUsage();
        IntStream.range(2500, 5000).forEach(LongRunsSoak::runKit);
        ResourceUsage after = measureUsage();
        System.out.println("After 2,500 kits: " + before + "\nAfter 5,000 kits: " + after);

        assertThat(after.threads()).isLessThanOrEqualTo(before.threads());
        assertThat(after.temporaryFiles()).isLessThanOrEqualTo(before.temporaryFiles());
        assertThat(after.heapMebibytes()).isLessThanOrEqualTo(before.heapMebibytes() + 5);
        assertThat(after.metaspaceMebibytes()).isLessThanOrEqualTo(before.metaspaceMebibytes() + 5);
    }

    /**
     * Every fifth query is new, and the others repeat. Each kit is closed with a job still live.
     */
    private static void runKit(int index) {
        int offset = index % 5 == 0 ? index : 0;
        try (TableKit kit = TableKit.create()) {
            kit.createTable("t", KitTestBase.EVENTS)
                    .add(insert("a", index, KitTestBase.at("10:00:00")));
            Table totals =
                    kit.env()
                            .sqlQuery(
                                    KitTestBase.PER_MINUTE
                                            .formatted("t")
                                            .replace("SUM(v)", "SUM(v + " + offset + ")"));
            kit.observe(totals);

            assertThat(totals)
                    .rows()
                    .containsExactly(rowOf(KitTestBase.at("10:00:00"), index + offset));
        }
    }

    @Test
    void memoryGrowsLinearlyWithRowCount() throws Exception {
        measureBytesPerRow(50_000);
        long baseline = measureBytesPerRow(250_000);
        measureBytesPerRow(500_000);

        assertThat(measureBytesPerRow(1_000_000)).isLessThanOrEqualTo(baseline * 5 / 4);
    }

    private static long measureBytesPerRow(int count) {
        long heapBefore = measureLiveHeap();
        long start = System.nanoTime();
        try (TableKit kit = TableKit.create()) {
            kit.createTable("t", "k INT, v BIGINT")
                    .add(
                            IntStream.range(0, count)
                                    .mapToObj(i -> insert(i % 1000, (long) i))
                                    .toArray(Row[]::new));
            assertThat(kit.env().sqlQuery("SELECT k, SUM(v) FROM t GROUP BY k"))
                    .rows()
                    .hasSize(1000);
            long millis = (System.nanoTime() - start) / 1_000_000;
            long retainedBytes = measureLiveHeap() - heapBefore;
            System.out.printf(
                    "%d rows: %d ms, %d MiB held%n", count, millis, retainedBytes / MEBIBYTE);
            return retainedBytes / count;
        }
    }

    /** Flink's task has a finalizer, so a finished run survives one or two collections. */
    private static long measureLiveHeap() {
        long minUsed = Long.MAX_VALUE;
        for (int round = 0; round < 4; round++) {
            ManagementFactory.getMemoryMXBean().gc();
            minUsed =
                    Math.min(
                            minUsed,
                            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        }
        return minUsed;
    }

    private static ResourceUsage measureUsage() throws Exception {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            // An idle engine thread exits shortly; a leaked one is counted below.
            if (thread.getName().equals("table-testkit-engine")) {
                thread.join(5000);
            }
        }
        long heap = measureLiveHeap();
        long metaspace =
                ManagementFactory.getMemoryPoolMXBeans().stream()
                        .filter(pool -> pool.getName().equals("Metaspace"))
                        .mapToLong(pool -> pool.getUsage().getUsed())
                        .sum();
        try (Stream<Path> files = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
            return new ResourceUsage(
                    ManagementFactory.getThreadMXBean().getThreadCount(),
                    files.count(),
                    heap / MEBIBYTE,
                    metaspace / MEBIBYTE);
        }
    }
}

package dev.tabletestkit.benchmark;

import dev.tabletestkit.TableKit;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.flink.types.Row;

/** One benchmark case, implemented once with plain Flink and once with the kit. */
record BenchmarkCase(
        String name,
        IntFunction<Workload> workloads,
        int testCount,
        int warmUpCount,
        PlainRunner plain,
        KitRunner kit) {

    /** Runs the workload with plain Flink, and returns the rows that the kit must match. */
    interface PlainRunner {
        List<List<Row>> run(Workload workload) throws Exception;
    }

    /** Runs the workload with the kit, and throws unless it produces the expected rows. */
    interface KitRunner {
        void run(Workload workload, List<List<Row>> expected) throws Exception;
    }

    /** A test body that receives a kit with the default settings. */
    interface KitTest {
        void run(TableKit kit, Workload workload, List<List<Row>> expected) throws Exception;
    }

    static KitRunner withKit(KitTest test) {
        return (workload, expected) -> {
            try (TableKit kit = TableKit.create()) {
                test.run(kit, workload, expected);
            }
        };
    }
}

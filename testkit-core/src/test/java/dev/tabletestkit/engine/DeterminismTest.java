package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

class DeterminismTest {

    @Test
    void leftJoinChangelogIsDeterministicUnderLoad() throws Exception {
        // More threads than cores, so that runs compete for CPU while sharing one plan.
        ExecutorService executor =
                Executors.newFixedThreadPool(2 * Runtime.getRuntime().availableProcessors());
        try {
            Set<List<Row>> changelogs = new HashSet<>(Set.of(runLeftJoin()));
            for (Future<List<Row>> run :
                    executor.invokeAll(
                            Collections.<Callable<List<Row>>>nCopies(
                                    1000, DeterminismTest::runLeftJoin))) {
                changelogs.add(run.get());
            }

            assertThat(changelogs)
                    .singleElement()
                    .hasToString(
                            "[+I[1, null], +I[2, null], -D[1, null], +I[1, x], +I[1, y], +I[3, z]]");
        } finally {
            executor.shutdown();
        }
    }

    private static List<Row> runLeftJoin() {
        try (TableKit kit = TableKit.create()) {
            FixtureTable left = kit.createTable("l", "id INT").add(insert(1), insert(2));
            kit.createTable("r", "id INT, name STRING")
                    .add(insert(1, "x"), insert(3, "z"), insert(1, "y"));
            left.add(insert(3));
            return kit.observe("SELECT l.id, name FROM l LEFT JOIN r ON l.id = r.id")
                    .changelog()
                    .changes();
        }
    }
}

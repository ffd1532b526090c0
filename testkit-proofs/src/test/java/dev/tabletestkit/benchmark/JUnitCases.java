package dev.tabletestkit.benchmark;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import dev.tabletestkit.junit5.InjectTable;
import java.util.List;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs one test of each variant through JUnit, from discovery to the result. */
final class JUnitCases {

    private static Launcher launcher;
    private static Workload currentWorkload;
    private static List<List<Row>> rows;

    private JUnitCases() {}

    static class PlainCase {
        @Test
        void collectsRows() throws Exception {
            rows = PlainFlink.runQueries(currentWorkload);
        }
    }

    @FlinkTableTest
    @Fixture(name = "orders", schema = Workload.ORDERS)
    static class KitCase {
        @Test
        void assertsRows(TableEnvironment env, @InjectTable("orders") FixtureTable orders) {
            orders.add(KitVariant.toArray(currentWorkload.orders()));

            KitVariant.assertRows(env.sqlQuery(currentWorkload.queries().get(0)), rows);
        }
    }

    static List<List<Row>> runPlain(Workload workload) {
        launchTest(PlainCase.class, workload);
        return rows;
    }

    static void runKit(Workload workload, List<List<Row>> expected) {
        rows = expected;
        launchTest(KitCase.class, workload);
    }

    private static void launchTest(Class<?> test, Workload workload) {
        currentWorkload = workload;
        if (launcher == null) {
            launcher = LauncherFactory.create();
        }
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        launcher.execute(
                LauncherDiscoveryRequestBuilder.request()
                        .selectors(DiscoverySelectors.selectClass(test))
                        .build(),
                listener);
        TestExecutionSummary summary = listener.getSummary();
        if (summary.getTestsSucceededCount() != 1) {
            throw new AssertionError(
                    test + " did not pass.",
                    summary.getFailures().isEmpty()
                            ? null
                            : summary.getFailures().get(0).getException());
        }
    }
}

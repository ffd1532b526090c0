package dev.tabletestkit.benchmark;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.benchmark.Workload.Shape;
import dev.tabletestkit.proofs.upgrade.JobUpgradeCase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.FileUtils;

/** The groups of benchmark cases. Each variant runs a group in a separate JVM. */
final class BenchmarkGroups {

    private static final int SMALL_ROW_COUNT = 20;
    private static final int LARGE_ROW_COUNT = 100_000;
    private static final RuntimeExecutionMode STREAMING = RuntimeExecutionMode.STREAMING;

    private BenchmarkGroups() {}

    static List<BenchmarkCase> of(String group, long seed) {
        return switch (group) {
            case "new" -> List.of(createSuiteCase("New query, tests 65 to 128", true, 128, seed));
            case "repeated" ->
                    List.of(createSuiteCase("Repeated query, tests 65 to 128", false, 128, seed));
            case "collect" ->
                    List.of(
                            createRepeatedCase(
                                    "Repeated query, ending in collect()",
                                    seed,
                                    PlainFlink::runQueries,
                                    ApiUsages::runCollect));
            case "launch" ->
                    List.of(
                            createRepeatedCase(
                                    "Repeated query, launched from its main",
                                    seed,
                                    PlainFlink::runQueries,
                                    ApiUsages::runLaunch));
            case "function" ->
                    List.of(
                            createRepeatedCase(
                                    "Repeated query, with a function",
                                    seed,
                                    ApiUsages::runPlainWithFunction,
                                    ApiUsages::runWithFunction));
            case "growth" ->
                    List.of(
                            createGrowthCase(10_000, seed),
                            createGrowthCase(LARGE_ROW_COUNT, seed));
            case "views" -> List.of(createViewsCase(10, seed), createViewsCase(100, seed));
            case "memory" ->
                    List.of(createSuiteCase("New query, tests 65 to 200", true, 200, seed));
            case "first" ->
                    List.of(
                            createSingleRunCase(
                                    "First result, TableKit",
                                    SMALL_ROW_COUNT,
                                    seed,
                                    PlainFlink::runQueries,
                                    KitVariant::runWorkload));
            case "first-junit" ->
                    List.of(
                            createSingleRunCase(
                                    "First result, JUnit",
                                    SMALL_ROW_COUNT,
                                    seed,
                                    JUnitCases::runPlain,
                                    JUnitCases::runKit));
            case "million" ->
                    List.of(
                            createSingleRunCase(
                                    "1,000,000 rows, GROUP BY",
                                    1_000_000,
                                    seed,
                                    PlainFlink::runQueries,
                                    KitVariant::runWorkload));
            case "startup" ->
                    List.of(
                            new BenchmarkCase(
                                    "What each query needs",
                                    test -> Workload.of(Shape.FILTER, 0, SMALL_ROW_COUNT, seed),
                                    1,
                                    0,
                                    PlainFlink::runQueries,
                                    KitVariant::runWorkload));
            case "upgrade" ->
                    List.of(
                            createUpgradeCase("Upgrade verdict, new queries", true),
                            createUpgradeCase("Upgrade verdict, repeated queries", false));
            case "ways-small" -> new ApiBenchmarkCases(SMALL_ROW_COUNT, 24, seed).createCases(true);
            case "ways-large" -> new ApiBenchmarkCases(LARGE_ROW_COUNT, 8, seed).createCases(false);
            default ->
                    throw new IllegalArgumentException(
                            "There is no group of scenarios named " + group);
        };
    }

    private static BenchmarkCase createSuiteCase(
            String name, boolean newQuery, int testCount, long seed) {
        return new BenchmarkCase(
                name,
                test -> Workload.of(test, newQuery, SMALL_ROW_COUNT, seed),
                testCount,
                64,
                PlainFlink::runQueries,
                KitVariant::runWorkload);
    }

    private static BenchmarkCase createRepeatedCase(
            String name, long seed, BenchmarkCase.PlainRunner plain, BenchmarkCase.KitTest kit) {
        return new BenchmarkCase(
                name,
                test -> Workload.of(test, false, SMALL_ROW_COUNT, seed),
                128,
                64,
                plain,
                BenchmarkCase.withKit(kit));
    }

    private static BenchmarkCase createGrowthCase(int rowCount, long seed) {
        return new BenchmarkCase(
                "drain().rows() after each of " + rowCount + " rows",
                test -> Workload.of(Shape.AGGREGATE, 1, rowCount, seed + test),
                6,
                3,
                PlainFlink::runQueries,
                BenchmarkCase.withKit(ApiUsages::drainEachRow));
    }

    private static BenchmarkCase createViewsCase(int depth, long seed) {
        BenchmarkCase.PlainRunner plain =
                workload ->
                        List.of(
                                PlainFlink.collectFinalRows(
                                        createNestedViews(
                                                PlainFlink.createEnvironment(
                                                        workload, STREAMING, 1),
                                                workload,
                                                depth)));
        BenchmarkCase.KitTest test =
                (kit, workload, expected) -> {
                    KitVariant.createTables(kit, workload);
                    KitVariant.assertRows(createNestedViews(kit.env(), workload, depth), expected);
                };
        return new BenchmarkCase(
                depth + " nested views",
                number -> Workload.of(Shape.FILTER, number, SMALL_ROW_COUNT, seed),
                6,
                3,
                plain,
                BenchmarkCase.withKit(test));
    }

    private static Table createNestedViews(TableEnvironment env, Workload workload, int depth) {
        env.executeSql("CREATE TEMPORARY VIEW v0 AS " + workload.queries().get(0));
        for (int i = 1; i <= depth; i++) {
            env.executeSql(
                    "CREATE TEMPORARY VIEW v%d AS SELECT id, name, v + 1 AS v FROM v%d"
                            .formatted(i, i - 1));
        }
        return env.sqlQuery("SELECT * FROM v" + depth);
    }

    /** Derives a distinct job change for each test from the workload's query. */
    static JobUpgradeCase createChange(Workload workload, boolean newQueries) {
        int number = newQueries ? Math.floorMod(workload.queries().hashCode(), 1_000_000) : 0;
        String sum = "SELECT k, SUM(x) AS n%s FROM a WHERE y > " + number + " GROUP BY k";
        return JobUpgradeCase.of(
                "benchmark",
                sum.formatted(""),
                sum.formatted(number % 2 == 0 ? ", MAX(y) AS m" : "2"));
    }

    /** The result (rejected or not) is passed between the variants as a single row. */
    private static BenchmarkCase createUpgradeCase(String name, boolean newQueries) {
        Function<Workload, JobUpgradeCase> change = workload -> createChange(workload, newQueries);
        return new BenchmarkCase(
                name,
                test -> Workload.of(test, true, SMALL_ROW_COUNT, 0),
                40,
                20,
                workload -> {
                    Path directory = Files.createTempDirectory("savepoint");
                    try {
                        return List.of(
                                List.of(
                                        Row.of(
                                                change.apply(workload)
                                                        .findFlinkRejection(
                                                                JobUpgradeCase.ConnectorOptions
                                                                        .BUILT_IN,
                                                                directory)
                                                        .isPresent())));
                    } finally {
                        FileUtils.deleteDirectory(directory.toFile());
                    }
                },
                (workload, expected) ->
                        assertThat(
                                        Row.of(
                                                change.apply(workload)
                                                        .findKitRejection(
                                                                JobUpgradeCase.ConnectorOptions
                                                                        .BUILT_IN,
                                                                Path.of("plans"))
                                                        .isPresent()))
                                .isEqualTo(expected.get(0).get(0)));
    }

    private static BenchmarkCase createSingleRunCase(
            String name,
            int rowCount,
            long seed,
            BenchmarkCase.PlainRunner plain,
            BenchmarkCase.KitRunner kit) {
        return new BenchmarkCase(
                name, test -> Workload.of(Shape.AGGREGATE, 0, rowCount, seed), 1, 0, plain, kit);
    }
}

package dev.tabletestkit.benchmark;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.benchmark.BenchmarkCase.withKit;
import static org.apache.flink.api.common.RuntimeExecutionMode.BATCH;
import static org.apache.flink.api.common.RuntimeExecutionMode.STREAMING;

import dev.tabletestkit.Engine;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.assertions.TableAssert;
import dev.tabletestkit.benchmark.Workload.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.Table;
import org.apache.flink.types.Row;

/** One case per API, with a repeated query and new rows. Half of the tests are warm-up. */
final class ApiBenchmarkCases {
    private static final int WARM_UP_TESTS = 4;

    private final int rowCount;
    private final int testCount;
    private final long seed;
    private final List<BenchmarkCase> cases = new ArrayList<>();

    ApiBenchmarkCases(int rowCount, int testCount, long seed) {
        this.rowCount = rowCount;
        this.testCount = testCount;
        this.seed = seed;
    }

    List<BenchmarkCase> createCases(boolean withReplayChecks) {
        // Otherwise the first cases alone would include the JIT compilation of common code and heap
        // growth.
        for (Shape shape : Shape.values()) {
            cases.add(
                    new BenchmarkCase(
                            "Warm-up",
                            test -> Workload.of(shape, 0, rowCount, seed - 1 - test),
                            WARM_UP_TESTS,
                            WARM_UP_TESTS,
                            PlainFlink::runQueries,
                            KitVariant::runWorkload));
        }
        for (Shape shape : Shape.values()) {
            addCase(
                    "SQL: " + formatShape(shape),
                    shape,
                    PlainFlink::runQueries,
                    KitVariant::runWorkload);
        }
        addDirectEngineCases();
        addClusterCases();
        if (withReplayChecks) {
            addReplayCheckCases();
        }
        return cases.stream()
                .filter(benchmark ->
                        benchmark.name().matches(System.getenv().getOrDefault("WAYS", ".*")))
                .toList();
    }

    private void addDirectEngineCases() {
        addCase("Annotations", Shape.AGGREGATE, JUnitCases::runPlain, JUnitCases::runKit);
        addCase(
                "Table API",
                Shape.AGGREGATE,
                ApiUsages::runPlainTableApi,
                withKit(ApiUsages::runTableApi));
        addAggregate("Live job, row by row", ApiUsages::addRowByRow);
        addCase(
                "parallelism(4)",
                Shape.AGGREGATE,
                workload -> PlainFlink.runQueries(workload, STREAMING, 4),
                withSettings(builder -> builder.parallelism(4)));
        addText("CSV fixture", CsvInput::runKit);
        addText("Test file", TestFileInput::runKit);
        addText("Text table", withKit(ApiUsages::addTextTable));
        addText("addMessages", withKit(ApiUsages::addMessages));
        addAggregate("addObjects", ApiUsages::addObjects);
        addAggregate("collect()", ApiUsages::runCollect);
        addAggregate("launch", ApiUsages::runLaunch);
        addCase(
                "With a function",
                Shape.FILTER,
                ApiUsages::runPlainWithFunction,
                withKit(ApiUsages::runWithFunction));
        addAggregate("checkpoint(), crash() and state() halfway", ApiUsages::crashHalfway);
        addAggregate("upgrade halfway", ApiUsages::upgradeHalfway);
        addCase(
                "Failing assertion",
                Shape.FILTER,
                PlainFlink::runQueries,
                withKit(ApiUsages::failAssertion));
    }

    private void addClusterCases() {
        addCase(
                "Batch mode",
                Shape.AGGREGATE,
                workload -> PlainFlink.runQueries(workload, BATCH, 1),
                withSettings(builder -> builder.runtimeMode(BATCH)));
        addCase(
                "MiniCluster engine",
                Shape.AGGREGATE,
                PlainFlink::runQueries,
                withSettings(builder -> builder.engine(Engine.MINI_CLUSTER)));
        addCase(
                "matchesBatchResult",
                Shape.AGGREGATE,
                withSecondRun(BATCH, 1),
                withReplayCheck(TableAssert::matchesBatchResult));
        addCase(
                "matchesClusterResult(2)",
                Shape.AGGREGATE,
                withSecondRun(STREAMING, 2),
                withReplayCheck(table -> table.matchesClusterResult(2)));
    }

    /** Plain Flink has no equivalent of these checks, so their baseline is a single run. */
    private void addReplayCheckCases() {
        for (Shape shape : List.of(Shape.AGGREGATE, Shape.JOIN, Shape.WINDOW)) {
            addCase(
                    "isIndependentOfParallelism, " + formatShape(shape),
                    shape,
                    PlainFlink::runQueries,
                    withReplayCheck(TableAssert::isIndependentOfParallelism));
            addCase(
                    "survivesCrash, " + formatShape(shape),
                    shape,
                    PlainFlink::runQueries,
                    withKit((kit, workload, expected) ->
                            assertThat(kit.observe(KitVariant.prepareQuery(kit, workload)))
                                    .survivesCrash()));
        }
        addCase(
                "survivesRestart",
                Shape.AGGREGATE,
                PlainFlink::runQueries,
                withReplayCheck(TableAssert::survivesRestart));
        addCase(
                "isIndependentOfArrivalOrder, 200 orders",
                Shape.JOIN,
                PlainFlink::runQueries,
                withReplayCheck(
                        table -> table.withReplayBudget(200).isIndependentOfArrivalOrder()));
    }

    private static String formatShape(Shape shape) {
        return shape.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private void addCase(
            String name,
            Shape shape,
            BenchmarkCase.PlainRunner plain,
            BenchmarkCase.KitRunner kit) {
        addCase(name, test -> Workload.of(shape, 1, rowCount, seed + test), plain, kit);
    }

    private void addAggregate(String name, BenchmarkCase.KitTest kit) {
        addCase(name, Shape.AGGREGATE, PlainFlink::runQueries, withKit(kit));
    }

    private void addText(String name, BenchmarkCase.KitRunner kit) {
        addCase(
                name,
                test -> Workload.of(Shape.AGGREGATE, 1, rowCount, seed + test).withCsvLines(),
                CsvInput::runPlain,
                kit);
    }

    private void addCase(
            String name,
            IntFunction<Workload> workloads,
            BenchmarkCase.PlainRunner plain,
            BenchmarkCase.KitRunner kit) {
        cases.add(
                new BenchmarkCase(
                        name + ", " + rowCount + " rows",
                        workloads,
                        testCount,
                        testCount / 2,
                        plain,
                        kit));
    }

    private static BenchmarkCase.KitRunner withSettings(UnaryOperator<TableKit.Builder> settings) {
        return (workload, expected) ->
                KitVariant.runWorkload(settings.apply(TableKit.builder()), workload, expected);
    }

    private static BenchmarkCase.KitRunner withReplayCheck(Consumer<TableAssert> check) {
        return withKit((kit, workload, expected) -> {
            Table table = KitVariant.prepareQuery(kit, workload);
            KitVariant.assertRows(table, expected);
            check.accept(assertThat(table));
        });
    }

    private static BenchmarkCase.PlainRunner withSecondRun(
            RuntimeExecutionMode mode, int parallelism) {
        return workload -> {
            List<List<Row>> first = PlainFlink.runQueries(workload);
            if (!Set.copyOf(first.get(0))
                    .equals(
                            Set.copyOf(
                                    PlainFlink.runQueries(workload, mode, parallelism).get(0)))) {
                throw new AssertionError("Plain Flink's two runs differ.");
            }
            return first;
        };
    }
}

package dev.tabletestkit.assertions;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A replay check passes only if it has covered every row and compared some output. */
class ReplayCoverageTest {

    private static final String LAST_VALUES = "SELECT k, LAST_VALUE(v) FROM events GROUP BY k";

    private final TableKit kit = TableKit.create();

    @AfterEach
    void closeKit() {
        kit.close();
    }

    /** Detects duplicates with a set that is not in Flink's state. */
    public static class IsDuplicate extends ScalarFunction {
        private final Set<Integer> seenKeys = new HashSet<>();

        public boolean eval(Integer key) {
            return !seenKeys.add(key);
        }
    }

    /** Counts the rows and instances of all replays. */
    public static class CountWork extends ScalarFunction {
        static final AtomicInteger ROW_COUNT = new AtomicInteger();
        static final AtomicInteger OPEN_COUNT = new AtomicInteger();

        @Override
        public void open(FunctionContext context) {
            OPEN_COUNT.incrementAndGet();
        }

        public int eval(Integer value) {
            ROW_COUNT.incrementAndGet();
            return value;
        }
    }

    /**
     * Adds rows with unique keys, except that each row in duplicates has the key of the row
     * distance earlier.
     */
    private FixtureTable addEvents(int rowCount, int distance, Integer... duplicates) {
        kit.env().createTemporaryFunction("is_duplicate", IsDuplicate.class);
        FixtureTable events = kit.createTable("events", "k INT, v INT");
        IntStream.range(0, rowCount)
                .forEach(i ->
                        events.add(insert(List.of(duplicates).contains(i) ? i - distance : i, i)));
        return events;
    }

    private TableAssert assertThatQuery(String sql) {
        return assertThat(kit.env().sqlQuery(sql));
    }

    private static String createSinkScript(String query) {
        return "CREATE TABLE sink (v INT PRIMARY KEY NOT ENFORCED, flag BOOLEAN) WITH ('connector' = 'jdbc'); INSERT INTO sink "
                + query;
    }

    @ParameterizedTest
    @ValueSource(ints = {60, 120, 420, 960, 1000})
    void findsRaceBetweenDistantRows(int distance) {
        addEvents(distance + 9, distance, distance + 5);

        assertFailure(
                        FailureKind.DEPENDS_ON_PARALLELISM,
                        assertThatQuery(LAST_VALUES)::isIndependentOfParallelism)
                .hasFact("rowCount", 2);
    }

    @Test
    void findsRaceBetweenDistantPartitionKeys() {
        addEvents(130, 120, 125).partitionedBy("v");

        assertFailure(
                        FailureKind.DEPENDS_ON_PARALLELISM,
                        assertThatQuery(LAST_VALUES)::isIndependentOfParallelism)
                .hasFact("rowCount", 2);
    }

    @Test
    void passesSoundJobOnLargeInput() {
        addEvents(300, 60, 200);
        kit.executeScript(createSinkScript("SELECT k, COUNT(*) > 1 FROM events GROUP BY k"));

        assertThat(kit.output("sink"))
                .isIndependentOfParallelism()
                .survivesCrash()
                .survivesRestart();
    }

    @Test
    void failsAsInconclusiveIfBudgetCannotCoverInput() {
        addEvents(70, 0);
        kit.executeScript(createSinkScript("SELECT k, COUNT(*) > 1 FROM events GROUP BY k"));
        TableOutputAssert sink = assertThat(kit.output("sink")).withReplayBudget(2);

        assertFailure(FailureKind.INCOMPLETE_SEARCH, sink::isIndependentOfParallelism)
                .hasFact("budget", 2);
        assertFailure(FailureKind.INCOMPLETE_SEARCH, sink::survivesCrash).hasFact("budget", 2);
    }

    @Test
    void findsEarliestRestartAndCrashBetweenAdjacentRows() {
        addEvents(1000, 1, 777, 802);
        kit.executeScript(
                createSinkScript("SELECT v, MAX(is_duplicate(k)) FROM events GROUP BY v"));

        assertFailure(
                        FailureKind.DEPENDS_ON_RESTART,
                        assertThat(kit.output("sink"))::survivesRestart)
                .hasFact("position", 777)
                .hasFact("stepCount", 1000);
        assertFailure(FailureKind.DEPENDS_ON_CRASH, assertThat(kit.output("sink"))::survivesCrash)
                .hasFactContaining("checkpoint", "after step 777,");
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 400})
    void restartsAtEveryPositionWithLinearWork(int rowCount) {
        addEvents(rowCount, 0);
        kit.env().createTemporaryFunction("count_work", CountWork.class);
        CountWork.ROW_COUNT.set(0);
        CountWork.OPEN_COUNT.set(0);

        assertThatQuery("SELECT count_work(v) FROM events").survivesRestart();

        assertThat(CountWork.ROW_COUNT).hasValue(51 * rowCount);
        assertThat(CountWork.OPEN_COUNT).hasValue(51 + rowCount);
    }

    @Test
    void restartCountIsBoundedUnlessBudgetRaisesIt() {
        addEvents(1300, 0);
        kit.env().createTemporaryFunction("count_work", CountWork.class);
        TableAssert query = assertThatQuery("SELECT count_work(v) FROM events");

        CountWork.OPEN_COUNT.set(0);
        query.survivesRestart();
        assertThat(CountWork.OPEN_COUNT).hasValue(51 + 1000);

        CountWork.OPEN_COUNT.set(0);
        query.withReplayBudget(60).survivesRestart();
        assertThat(CountWork.OPEN_COUNT).hasValue(61 + 1200);
    }

    @Test
    void failsAsInconclusiveWithoutOutput() {
        addEvents(3, 0);
        String script =
                createSinkScript("SELECT v, COUNT(*) > 1 FROM events WHERE v < 0 GROUP BY v");
        kit.executeScript(script);
        TableOutputAssert sink = assertThat(kit.output("sink"));

        assertFailure(FailureKind.NO_OUTPUT, sink::survivesRestart)
                .hasMessageContaining("Add input rows");
        assertFailure(FailureKind.NO_OUTPUT, sink::survivesCrash);
        assertFailure(FailureKind.NO_OUTPUT, sink::isIndependentOfParallelism);
        assertFailure(FailureKind.NO_OUTPUT, sink::isIndependentOfArrivalOrder);
        assertFailure(FailureKind.NO_OUTPUT, sink::matchesBatchResult);
        assertFailure(FailureKind.NO_OUTPUT, () -> sink.matchesClusterResult(2));
        assertFailure(
                FailureKind.NO_OUTPUT,
                () ->
                        sink.survivesUpgradeFrom(old -> {
                            old.executeScript(script);
                        }));
        assertFailure(
                FailureKind.NO_OUTPUT,
                assertThatQuery("SELECT v FROM events WHERE v < 0")::survivesRestart);
    }

    @Test
    void reportsRowsThatOnlyReplayProduces() {
        addEvents(2, 1, 1);
        TableAssert query = assertThatQuery("SELECT v FROM events WHERE is_duplicate(k) = (v = 0)");

        assertFailure(FailureKind.DEPENDS_ON_RESTART, query::survivesRestart)
                .hasFact("position", 1)
                .hasFact("stepCount", 2);
        assertFailure(FailureKind.DEPENDS_ON_PARALLELISM, query::isIndependentOfParallelism);
    }

    @Test
    void passesIfAllOutputIsRetracted() {
        kit.createTable("changes", "v INT").add(insert(1), delete(1));

        assertThatQuery("SELECT v FROM changes").survivesRestart();
    }
}

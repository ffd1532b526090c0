package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.Engine;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.assertions.AbstractChangelogAssert;
import dev.tabletestkit.assertions.AbstractRowsAssert;
import dev.tabletestkit.internal.report.model.FailureAssert;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests every guard with every kind of assertion subject on every engine. */
@SuppressWarnings("UnnecessaryLambda") // GUARDS composes the lambdas.
class GuardsTest extends KitTestBase {
    /** Turns a query into the changelog that an assertion checks. */
    enum Subject {
        TABLE,
        OBSERVED,
        OUTPUT;

        Supplier<AbstractChangelogAssert<?, ?>> startJob(TableKit kit, String query) {
            if (this == TABLE) {
                return () -> assertThat(kit.env().sqlQuery(query)).changelog();
            }
            if (this == OUTPUT) {
                kit.executeScript("CREATE TABLE sink WITH ('connector' = 'print') AS " + query);
            }
            TableOutput output = this == OUTPUT ? kit.output("sink") : kit.observe(query);
            return () -> assertThat(output);
        }
    }

    /** The kind of a guard's failure, and the assertions on its facts. */
    record ExpectedFailure(FailureKind kind, Consumer<FailureAssert> checkFacts) {}

    /**
     * An assertion that would pass vacuously.
     *
     * @param after the action to run after the jobs have started
     */
    record Guard(
            String name,
            Consumer<TableKit> before,
            String query,
            Consumer<TableKit> after,
            Consumer<AbstractChangelogAssert<?, ?>> check,
            BiFunction<Subject, Engine, ExpectedFailure> expectedFailure) {
        @Override
        public String toString() {
            return name;
        }
    }

    private static final String TABLES =
            """
            CREATE TABLE t (k STRING, v INT, ts TIMESTAMP(3), pt AS PROCTIME(), WATERMARK FOR ts AS ts);
            CREATE TABLE other (k STRING, w INT, pt AS PROCTIME());
            CREATE TABLE mid (total INT);
            """;
    private static final String JOIN = "SELECT t.k FROM t JOIN other ON t.k = other.k";
    private static final String LOOKUP =
            "SELECT t.k FROM t JOIN other FOR SYSTEM_TIME AS OF t.pt ON t.k = other.k";
    private static final String TOTALS = "SELECT total FROM (" + PER_MINUTE.formatted("t") + ")";
    private static final String PROCTIME_WINDOW =
            "SELECT COUNT(*) AS n FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(pt), INTERVAL '1' DAY)) GROUP BY window_start, window_end";
    private static final ExpectedFailure OPEN_WINDOW =
            new ExpectedFailure(
                    FailureKind.PENDING_OUTPUT,
                    failure ->
                            failure.hasMessageContaining("processing-time window was still open"));
    private static final ExpectedFailure UNDECLARED = expectMissingFixture("`other`");
    private static final Consumer<TableKit> NO_SETUP = kit -> {};
    private static final Consumer<TableKit> ONE_ROW =
            kit -> kit.table("t").add(insert("a", 1, at("10:00:00")));
    private static final Consumer<TableKit> MINI_BATCH =
            ONE_ROW.andThen(kit ->
                    kit.executeScript(
                            "SET table.exec.mini-batch.enabled = true; SET table.exec.mini-batch.size = 9; SET 'table.exec.mini-batch.allow-latency' = '1 s'"));

    private static ExpectedFailure expectMissingFixture(String tables) {
        return new ExpectedFailure(
                FailureKind.NO_INPUT, failure -> failure.hasFact("tables", tables));
    }

    private static ExpectedFailure expectMessage(FailureKind kind, String substring) {
        return new ExpectedFailure(kind, failure -> failure.hasMessageContaining(substring));
    }

    private static Guard createGuard(
            String name,
            Consumer<TableKit> before,
            String query,
            Consumer<AbstractChangelogAssert<?, ?>> check,
            ExpectedFailure expected) {
        return new Guard(name, before, query, NO_SETUP, check, (_, _) -> expected);
    }

    private static Guard openWindowGuard(String name, Consumer<TableKit> before, String query) {
        return new Guard(
                name,
                before,
                query,
                TableKit::endInput,
                AbstractRowsAssert::isEmpty,
                (_, _) -> OPEN_WINDOW);
    }

    private static final List<Guard> GUARDS =
            List.of(
                    createGuard(
                            "no source",
                            NO_SETUP,
                            "SELECT k FROM t",
                            AbstractRowsAssert::isEmpty,
                            expectMissingFixture("`t`")),
                    createGuard(
                            "a source that was only queried",
                            kit -> kit.from("t"),
                            "SELECT k FROM t",
                            AbstractRowsAssert::isEmpty,
                            expectMissingFixture("`t`")),
                    createGuard(
                            "isEmpty on a join",
                            ONE_ROW,
                            JOIN,
                            AbstractRowsAssert::isEmpty,
                            UNDECLARED),
                    createGuard(
                            "isEmpty on a lookup",
                            ONE_ROW,
                            LOOKUP,
                            AbstractRowsAssert::isEmpty,
                            UNDECLARED),
                    createGuard(
                            "doesNotContain on a join",
                            ONE_ROW,
                            JOIN,
                            changes -> changes.doesNotContain(insert("a")),
                            UNDECLARED),
                    createGuard(
                            "final rows of a lookup",
                            ONE_ROW,
                            LOOKUP,
                            changes -> changes.rows().doesNotContain(rowOf("a")),
                            UNDECLARED),
                    createGuard(
                            "a size of 0",
                            ONE_ROW,
                            JOIN,
                            changes -> changes.hasSize(0),
                            UNDECLARED),
                    createGuard(
                            "no kinds",
                            ONE_ROW,
                            JOIN,
                            AbstractChangelogAssert::hasKindsExactly,
                            UNDECLARED),
                    createGuard(
                            "a header alone",
                            ONE_ROW,
                            JOIN,
                            changes -> changes.containsExactly("| k |"),
                            UNDECLARED),
                    createGuard(
                            "a join upstream",
                            ONE_ROW.andThen(kit ->
                                    kit.executeScript(
                                            "INSERT INTO mid SELECT w FROM t JOIN other ON t.k = other.k")),
                            "SELECT * FROM mid",
                            AbstractRowsAssert::isEmpty,
                            UNDECLARED),
                    createGuard(
                            "a row in a window",
                            ONE_ROW,
                            TOTALS,
                            changes -> changes.doesNotContain(insert(1)),
                            expectMessage(FailureKind.CHANGELOG_DIFFERS, "unexpected")),
                    createGuard(
                            "a row in a window upstream",
                            ONE_ROW.andThen(kit -> kit.executeScript("INSERT INTO mid " + TOTALS)),
                            "SELECT * FROM mid",
                            changes -> changes.rows().doesNotContain(rowOf(1)),
                            expectMessage(FailureKind.ROWS_DIFFER, "unexpected")),
                    createGuard(
                            "a row in a mini-batch",
                            MINI_BATCH,
                            "SELECT k, SUM(v) AS s FROM t GROUP BY k",
                            changes -> changes.doesNotContain(insert("a", 1)),
                            expectMessage(FailureKind.CHANGELOG_DIFFERS, "unexpected")),
                    new Guard(
                            "a row that waits for the clock",
                            ONE_ROW,
                            PROCTIME_WINDOW,
                            NO_SETUP,
                            changes -> changes.doesNotContain(insert(1)),
                            (subject, engine) ->
                                    subject != Subject.TABLE && engine == Engine.DIRECT
                                            ? expectMessage(
                                                    FailureKind.CHANGELOG_DIFFERS,
                                                    "buffered in a window")
                                            : OPEN_WINDOW),
                    openWindowGuard("an open window", ONE_ROW, PROCTIME_WINDOW),
                    openWindowGuard(
                            "an open group window",
                            ONE_ROW,
                            "SELECT COUNT(*) AS n FROM t GROUP BY SESSION(pt, INTERVAL '1' DAY)"),
                    openWindowGuard(
                            "an open window upstream",
                            ONE_ROW.andThen(kit ->
                                    kit.executeScript(
                                            "INSERT INTO mid SELECT CAST(n AS INT) FROM ("
                                                    + PROCTIME_WINDOW
                                                    + ")")),
                            "SELECT * FROM mid"),
                    openWindowGuard(
                            "an outer interval join",
                            ONE_ROW.andThen(kit -> kit.table("other")),
                            "SELECT t.k FROM t LEFT JOIN other o ON t.k = o.k AND o.pt BETWEEN t.pt AND t.pt + INTERVAL '1' DAY"),
                    new Guard(
                            "a late row upstream",
                            ONE_ROW.andThen(kit -> {
                                kit.table("t")
                                        .add(
                                                insert("a", 2, at("11:00:00")),
                                                insert("a", 4, at("10:00:01")));
                                kit.executeScript("INSERT INTO mid " + TOTALS);
                            }),
                            "SELECT * FROM mid",
                            NO_SETUP,
                            changes -> changes.hasDroppedLateRows(0),
                            (_, engine) ->
                                    engine == Engine.DIRECT
                                            ? expectMessage(
                                                    FailureKind.LATE_ROW_COUNT_DIFFERS,
                                                    "dropped as late, but found 1")
                                            : expectMessage(
                                                    FailureKind.UNSUPPORTED,
                                                    "hasDroppedLateRows requires Engine.DIRECT")),
                    createGuard(
                            "a retraction of no row",
                            kit -> {
                                kit.createTable("plain", "k STRING, w INT")
                                        .add(insert("a", 1), insert("a", 2));
                                kit.advanceClock(Duration.ofMillis(1));
                            },
                            "SELECT k, COUNT(*) AS n, UUID() AS id FROM plain GROUP BY k",
                            changes -> changes.rows().hasSize(1),
                            expectMessage(
                                    FailureKind.DANGLING_RETRACTION,
                                    "retracts a row that does not exist")),
                    createGuard(
                            "rows after an await",
                            ONE_ROW.andThen(kit -> {
                                kit.env()
                                        .executeSql("INSERT INTO mid SELECT v FROM t")
                                        .getJobClient()
                                        .orElseThrow()
                                        .getJobExecutionResult()
                                        .join();
                                ONE_ROW.accept(kit);
                            }),
                            "SELECT * FROM mid",
                            changes -> changes.hasSize(1),
                            new ExpectedFailure(
                                    FailureKind.MISSED_INPUT,
                                    failure -> failure.hasFact("table", "t"))));

    static Stream<Arguments> cases() {
        return GUARDS.stream()
                .flatMap(guard ->
                        Stream.of(Subject.values())
                                .flatMap(subject ->
                                        Stream.of(Engine.DIRECT, Engine.MINI_CLUSTER)
                                                .map(engine ->
                                                        Arguments.of(guard, subject, engine))));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void vacuousAssertionFails(Guard guard, Subject subject, Engine engine) {
        TableKit kit = openKit(TableKit.builder().engine(engine));
        kit.executeScript(TABLES);
        guard.before().accept(kit);

        Supplier<AbstractChangelogAssert<?, ?>> changes = subject.startJob(kit, guard.query());
        guard.after().accept(kit);

        ExpectedFailure expected = guard.expectedFailure().apply(subject, engine);
        FailureAssert failure =
                assertFailure(expected.kind(), () -> guard.check().accept(changes.get()))
                        .isInstanceOf(AssertionError.class);
        expected.checkFacts().accept(failure);
    }

    @ParameterizedTest
    @EnumSource
    void declaredEmptyTablePassesGuard(Subject subject) {
        TableKit kit = openDirectKit();
        kit.executeScript(TABLES);
        ONE_ROW.accept(kit);
        kit.table("other");

        subject.startJob(kit, JOIN).get().isEmpty().doesNotContain(insert("a"));
    }

    @ParameterizedTest
    @EnumSource
    void assertionExpectingRowsNeedsNoDeclaration(Subject subject) {
        TableKit kit = openDirectKit();
        kit.executeScript(TABLES);
        ONE_ROW.accept(kit);

        subject.startJob(kit, JOIN.replace("JOIN", "LEFT JOIN")).get().containsExactly(insert("a"));
    }

    @Test
    void bufferedRowGuardIgnoresDrainAndOtherRows() {
        TableKit kit = openDirectKit();
        kit.executeScript(TABLES);
        TableOutput totals = kit.observe(TOTALS);
        ONE_ROW.accept(kit);

        assertThat(totals).doesNotContain(insert(2));
        assertThat(totals.drain()).doesNotContain(insert(1));
        assertFailure(
                        FailureKind.CHANGELOG_DIFFERS,
                        () -> assertThat(totals).doesNotContain(insert(1)))
                .hasMessageContainingAll("is buffered in a window", "drain()");
    }

    @Test
    void openWindowFailsOnlyAffectedSinkOfAwaitedJob() throws Exception {
        TableKit kit = openDirectKit();
        kit.executeScript(TABLES + "CREATE TABLE counts (n BIGINT)");
        ONE_ROW.accept(kit);

        kit.env()
                .createStatementSet()
                .addInsertSql("INSERT INTO counts " + PROCTIME_WINDOW)
                .addInsertSql("INSERT INTO mid SELECT v FROM t")
                .execute()
                .await();

        assertThat(kit.output("mid")).containsExactly(insert(1));
        assertFailure(FailureKind.PENDING_OUTPUT, () -> kit.output("counts").drain())
                .hasMessageContaining("processing-time window was still open");
    }

    @Test
    void replayCheckOnEmptyResultNamesUndeclaredTable() {
        TableKit kit = openDirectKit();
        kit.executeScript(TABLES);
        ONE_ROW.accept(kit);

        assertFailure(
                        FailureKind.NO_INPUT,
                        () -> assertThat(kit.env().sqlQuery(JOIN)).survivesRestart())
                .hasFact("tables", "`other`");
    }
}

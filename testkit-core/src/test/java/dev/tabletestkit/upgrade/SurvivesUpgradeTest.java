package dev.tabletestkit.upgrade;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.assertions.TableOutputAssert;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.function.UnaryOperator;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;

class SurvivesUpgradeTest extends UpgradeTestBase {
    private TableOutputAssert assertThatNewVersion(String script) {
        kit.executeScript(script);
        kit.table("t").add(insert(1, 1, 10), insert(1, 2, 20));
        return assertThat(kit.output("sink"));
    }

    @Test
    void changedProjectionAfterAggregatePasses() {
        assertThatNewVersion(buildJobSql("SELECT k, SUM(a) * 2 FROM t GROUP BY k"))
                .survivesUpgradeFrom(asVersion(buildJobSql(SUM)))
                .survivesUpgradeFrom(asVersion("INSERT INTO sink " + SUM))
                .survivesUpgradeFrom("upgrade/sums.sql")
                .containsExactly(insert(1, 2), updateAfter(1, 6));
    }

    @Test
    void changedStateSemanticsFail() {
        assertFailure(
                        FailureKind.DEPENDS_ON_UPGRADE,
                        () ->
                                assertThatNewVersion(
                                                buildJobSql("SELECT k, SUM(b) FROM t GROUP BY k"))
                                        .survivesUpgradeFrom("upgrade/sums.sql"))
                .hasFact("position", 1)
                .hasFact("stepCount", 2)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(
                        "always new: 30, upgraded: 21", "values that the old query computed");
    }

    @Test
    void rejectedRestoreFails() {
        assertFailure(
                        FailureKind.RESTORE_REJECTED,
                        () ->
                                assertThatNewVersion(
                                                buildJobSql(
                                                        "SELECT k, SUM(a) + COUNT(*) FROM t GROUP BY k"))
                                        .survivesUpgradeFrom(asVersion(buildJobSql(SUM))))
                .hasFact("position", 1)
                .hasFact("stepCount", 2)
                .hasFactContaining("error", "the field count changed from 1 to 2")
                .isInstanceOf(AssertionError.class);
    }

    @Test
    void operatorWithoutRestoredStateFails() {
        String printSinkScript =
                SOURCE
                        + "CREATE TABLE sink (k INT, n INT) WITH ('connector' = 'print'); INSERT INTO sink ";

        assertFailure(
                        FailureKind.DEPENDS_ON_UPGRADE,
                        () ->
                                assertThatNewVersion(printSinkScript + SUM)
                                        .survivesUpgradeFrom(
                                                asVersion(printSinkScript + "SELECT k, a FROM t")))
                .hasFactContaining("operators", "GroupAggregate");
    }

    @Test
    void swappedSourceOffsetsFail() {
        String tables =
                """
                CREATE TABLE t (k INT, a INT, b INT) WITH ('connector' = 'kafka', 'topic' = 'one');
                CREATE TABLE u (k INT, a INT, b INT) WITH ('connector' = 'kafka', 'topic' = 'two');
                CREATE TABLE sink (k INT, a INT, b INT);
                INSERT INTO sink SELECT * FROM %s UNION ALL SELECT * FROM %s
                """;

        assertFailure(
                        FailureKind.RESTORE_REJECTED,
                        () ->
                                assertThatNewVersion(tables.formatted("t", "u"))
                                        .survivesUpgradeFrom(asVersion(tables.formatted("u", "t"))))
                .hasFactContaining("error", "reads different topics");
    }

    @Test
    void oldVersionInheritsTablesAndFunctions() {
        kit.createTable("t", "k INT, a INT, b INT");
        kit.env().createTemporarySystemFunction("f", UpgradeTest.Twice.class);
        String version =
                "CREATE TABLE sink (k INT, n INT); INSERT INTO sink SELECT k, SUM(f(a)) FROM t GROUP BY k";

        assertThatNewVersion(version)
                .survivesUpgradeFrom(asVersion(version))
                .survivesUpgradeFrom(old ->
                        old.launch(() -> {
                            TableEnvironment env =
                                    TableEnvironment.create(EnvironmentSettings.inStreamingMode());
                            env.executeSql(
                                    "CREATE TABLE sink (k INT, n INT) WITH ('connector' = 'print')");
                            env.executeSql(
                                            "INSERT INTO sink SELECT k, SUM(2 * a) FROM t GROUP BY k")
                                    .await();
                        }));
    }

    @Test
    void vacuousUpgradeCheckFails() {
        TableOutputAssert sink = assertThatNewVersion(buildJobSql(SUM));

        assertFailure(FailureKind.NO_WRITER, () -> sink.survivesUpgradeFrom(old -> {}))
                .hasFact("table", "sink");
        assertFailure(
                        FailureKind.INVALID_CALL,
                        () ->
                                assertThat(kit.observe(SUM))
                                        .survivesUpgradeFrom(asVersion(buildJobSql(SUM))))
                .hasMessageContaining("An observed query does not support upgrade checks");
    }

    @Test
    void unknownConnectorCanBeInconclusive() {
        UnaryOperator<String> inHouse =
                query -> buildJobSql(query).replace("'kafka'", "'in-house'");
        TableOutputAssert sink =
                assertThatNewVersion(
                        inHouse.apply("SELECT k, SUM(a) FROM t WHERE a > 0 GROUP BY k"));

        sink.survivesUpgradeFrom(
                asVersion(inHouse.apply("SELECT k, SUM(a) FROM t WHERE a > -1 GROUP BY k")));
        assertFailure(
                        FailureKind.UNMODELLED_BEHAVIOR,
                        () -> sink.survivesUpgradeFrom(asVersion(inHouse.apply(SUM))))
                .hasFactContaining("connectors", "in-house");
    }
}

package dev.tabletestkit.upgrade;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UpgradeTest extends UpgradeTestBase {
    private void runOnTwoRows(String script) {
        kit.executeScript(script);
        kit.table("t").add(insert(1, 1, 10), insert(2, 2, 20));
        kit.output("sink").drain();
    }

    public static class Twice extends ScalarFunction {
        public Integer eval(Integer n) {
            return 2 * n;
        }
    }

    public static class Thrice extends ScalarFunction {
        public Integer eval(Integer n) {
            return 3 * n;
        }
    }

    @Test
    void newVersionRestoresOldState() {
        runOnTwoRows(buildJobSql(SUM));
        FixtureTable before = kit.table("t");

        kit.upgrade(asVersion(buildJobSql("SELECT k, SUM(b) FROM t GROUP BY k")));
        assertThat(kit.output("sink").drain()).isEmpty();
        before.add(insert(1, 0, 100));
        kit.table("t").add(insert(2, 0, 200));

        assertThat(kit.output("sink").drain())
                .containsExactly(updateAfter(1, 101), updateAfter(2, 202));
        assertThat(kit.output("sink"))
                .survivesRestart()
                .survivesCrash()
                .isIndependentOfParallelism();
        assertThat(kit.env().sqlQuery("SELECT SUM(n) FROM sink"))
                .rows()
                .containsExactlyInAnyOrder(rowOf(303));
    }

    @Test
    void incompatibleStateIsReported() {
        runOnTwoRows(buildJobSql(SUM));

        assertFailure(
                        FailureKind.RESTORE_REJECTED,
                        () ->
                                kit.upgrade(
                                        asVersion(
                                                buildJobSql(
                                                        "SELECT k, SUM(a) + COUNT(*) FROM t GROUP BY k"))))
                .isInstanceOf(JobFailedException.class)
                .hasFact("job", "The job that writes `sink`")
                .hasFactContaining(
                        "reason",
                        "cannot restore",
                        "Old: GroupAggregate(groupBy=[k]",
                        "COUNT(*)",
                        "'accState' was (INT) and is now (INT, BIGINT)",
                        "without a savepoint");
    }

    @Test
    void unclaimedStateFailsUnlessItIsIgnored() {
        String singleSumQuery = "SELECT k, SUM(a + b) FROM t GROUP BY k";
        runOnTwoRows(buildJobSql("SELECT k, SUM(a) + SUM(b) FROM t GROUP BY k"));

        assertFailure(
                        FailureKind.RESTORE_REJECTED,
                        () -> kit.upgrade(asVersion(buildJobSql(singleSumQuery))))
                .hasFactContaining(
                        "reason",
                        "No operator in the new version matches the state",
                        "GroupAggregate",
                        "new:  Calc(",
                        "ignore-unclaimed-state");
    }

    @Test
    void ignoredStateIsDroppedAndOffsetsAreKept() {
        runOnTwoRows(buildJobSql("SELECT k, SUM(a) + SUM(b) FROM t GROUP BY k"));

        kit.upgrade(
                asVersion(
                        "SET 'execution.state-recovery.ignore-unclaimed-state' = 'true';"
                                + buildJobSql("SELECT k, SUM(a + b) FROM t GROUP BY k")));
        kit.table("t").add(insert(1, 5, 0));

        assertThat(kit.output("sink").drain()).containsExactly(insert(1, 5));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "TEMPORARY", "TEMPORARY SYSTEM"})
    void newVersionCanRedefineOrInheritObjects(String scope) {
        UnaryOperator<String> version =
                function ->
                        """
                        CREATE CATALOG lake WITH ('type' = 'hive');
                        CREATE DATABASE shop;
                        CREATE %1$s FUNCTION f AS '%3$s$%4$s';
                        CREATE %2$s TABLE t (k INT, a INT, b INT);
                        CREATE %2$s VIEW v AS SELECT k, f(a) AS a FROM t;
                        DROP TABLE IF EXISTS sink;
                        CREATE TABLE sink (k INT PRIMARY KEY NOT ENFORCED, n BIGINT);
                        INSERT INTO sink SELECT k, SUM(a) FROM v GROUP BY k;
                        """
                                .formatted(
                                        scope,
                                        scope.replace(" SYSTEM", ""),
                                        UpgradeTest.class.getName(),
                                        function);
        runOnTwoRows(version.apply("Twice"));

        kit.upgrade(asVersion(version.apply("Thrice")));
        kit.table("t").add(insert(1, 10, 0));
        kit.upgrade(asVersion("INSERT INTO sink SELECT k, SUM(a) FROM v GROUP BY k"));
        kit.table("t").add(insert(1, 100, 0));

        assertThat(kit.output("sink").drain())
                .containsExactly(updateAfter(1, 32), updateAfter(1, 332));
    }

    @Test
    void upgradeResetsSettingsToInitialValues() {
        kit.env().getConfig().set("pipeline.name", "the test's");
        runOnTwoRows(
                "SET 'table.exec.source.idle-timeout' = '1 s'; CREATE DATABASE shop;"
                        + buildJobSql(SUM)
                        + "; USE shop");

        kit.upgrade(asVersion(buildJobSql(SUM)));

        assertThat(kit.env().getConfig().getConfiguration().toMap())
                .containsEntry("pipeline.name", "the test's")
                .doesNotContainKey("table.exec.source.idle-timeout");
        assertThat(kit.env().getCurrentDatabase()).isEqualTo("default_database");
    }

    @Test
    void launchedMainCanBeOldOrNewVersion() {
        Function<String, TableKit.Main> main =
                query ->
                        () -> {
                            TableEnvironment env =
                                    TableEnvironment.create(EnvironmentSettings.inStreamingMode());
                            TableResult last = null;
                            for (String statement : buildJobSql(query).split(";", -1)) {
                                last = env.executeSql(statement);
                            }
                            last.await();
                        };
        kit.launch(main.apply(SUM));
        kit.table("t").add(insert(1, 1, 10));

        kit.upgrade(next -> next.launch(main.apply("SELECT k, SUM(b) FROM t GROUP BY k")));
        kit.table("t").add(insert(1, 2, 20));
        kit.endInput();

        assertThat(kit.output("sink")).containsExactly(insert(1, 1), updateAfter(1, 21));
    }

    @ParameterizedTest
    @CsvSource({"1, 3", "3, 1", "2, 4", "3, 100"})
    void rescalingRedistributesStateAndTimers(int before, int after) {
        String windows =
                "INSERT INTO sink SELECT k, COUNT(*) FROM timed GROUP BY k, TUMBLE(ts, INTERVAL '1' MINUTE)";
        try (TableKit scaled = TableKit.builder().parallelism(before).build()) {
            FixtureTable timed =
                    scaled.createTable("timed", "k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts");
            scaled.executeScript("CREATE TABLE sink (k INT, n BIGINT);" + windows);
            IntStream.range(0, 20).forEach(k -> timed.add(insert(k, "2026-03-01 10:00:01")));

            scaled.upgrade(after, asVersion(windows));
            IntStream.range(0, 10).forEach(k -> timed.add(insert(k, "2026-03-01 10:00:02")));
            timed.advanceWatermark("2026-03-01 10:01:00");

            assertThat(scaled.output("sink"))
                    .containsExactlyInAnyOrder(
                            IntStream.range(0, 20)
                                    .mapToObj(k -> insert(k, k < 10 ? 2 : 1))
                                    .toArray(Row[]::new));
        }
    }

    @Test
    void downtimeRowsAreReadOnceAndCrashRestoresSavepoint() {
        String copy =
                SOURCE
                        + "CREATE TABLE sink (k INT) WITH ('connector' = 'kafka'); INSERT INTO sink SELECT k FROM t";
        runOnTwoRows(copy);

        kit.upgrade(next -> {
            next.table("t").add(insert(3, 0, 0));
            next.executeScript(copy);
        });
        kit.crash();

        assertThat(kit.output("sink").drain()).containsExactly(insert(3), insert(3));
    }

    @Test
    void upgradeCanAddSinkColumn() {
        runOnTwoRows(SOURCE + "CREATE TABLE sink (k INT); INSERT INTO sink SELECT k FROM t");

        kit.upgrade(
                asVersion(
                        SOURCE.replace("b INT", "b INT, c STRING")
                                + "CREATE TABLE sink (k BIGINT, c STRING); INSERT INTO sink SELECT k, c FROM t"));
        kit.table("t").add(insert(3, 0, 0, "new"));

        assertThat(kit.output("sink").drain()).containsExactly(insert(3, "new"));
        assertThat(kit.output("sink"))
                .containsExactly(insert(1, null), insert(2, null), insert(3, "new"));
    }

    @Test
    void upgradeWithoutRestoredJobFails() {
        assertFailure(FailureKind.INVALID_CALL, () -> kit.upgrade(asVersion(buildJobSql(SUM))))
                .hasMessageContaining("no job to stop");
        runOnTwoRows(buildJobSql(SUM));

        assertThatThrownBy(() -> kit.upgrade(asVersion(buildJobSql(SUM).replace("sink", "other"))))
                .isInstanceOf(JobFailedException.class)
                .hasMessageContaining("no job that writes a sink of the old one");
    }

    @Test
    void mergingTwoJobsFails() {
        String inserts = "INSERT INTO sink " + SUM + "; INSERT INTO other " + SUM + ";";
        runOnTwoRows(
                SOURCE
                        + "CREATE TABLE sink (k INT, n INT); CREATE TABLE other (k INT, n INT);"
                        + inserts);

        assertFailure(
                        FailureKind.RESTORE_REJECTED,
                        () -> kit.upgrade(asVersion("BEGIN STATEMENT SET;" + inserts + "END;")))
                .hasFact("jobCount", 2);
    }

    @Test
    void unknownConnectorIsInconclusiveIfPushDownsMatter() {
        UnaryOperator<String> inHouse =
                query -> buildJobSql(query).replace("'kafka'", "'in-house'");
        runOnTwoRows(inHouse.apply(SUM));

        kit.upgrade(asVersion(inHouse.apply("SELECT k, SUM(b) FROM t GROUP BY k")));

        assertFailure(
                        FailureKind.UNMODELLED_BEHAVIOR,
                        () ->
                                kit.upgrade(
                                        asVersion(
                                                inHouse.apply(
                                                        "SELECT k, SUM(b) FROM t WHERE b > 0 GROUP BY k"))))
                .hasFactContaining(
                        "reason",
                        "is inconclusive",
                        "'in-house' connector of `t`",
                        "succeeds if the planner pushes down nothing",
                        "fails if it pushes down projections");
    }

    @Test
    void counterBasedUidsAreInconclusive() {
        String alwaysUidScript = "SET 'table.exec.uid.generation' = 'ALWAYS';" + buildJobSql(SUM);
        runOnTwoRows(alwaysUidScript);

        assertFailure(FailureKind.RESTORE_REJECTED, () -> kit.upgrade(asVersion(alwaysUidScript)))
                .hasFactContaining("reason", "cannot determine", "counter");
    }
}

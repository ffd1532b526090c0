package dev.tabletestkit.upgrade;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.internal.planner.environment.PlanFileStore;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.apache.flink.table.api.CompiledPlan;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompiledPlanTest extends UpgradeTestBase {
    private static final String TABLES = buildJobSql("").replace("INSERT INTO sink ", "");

    @Test
    void scriptCompilesAndRunsPlanWithoutWritingFile(@TempDir Path directory) {
        kit.executeScript(
                TABLES
                        + "COMPILE PLAN '%1$s' FOR INSERT INTO sink %2$s; EXECUTE PLAN '%1$s'"
                                .formatted(directory.resolve("job.json"), SUM));
        kit.table("t").add(insert(1, 1, 0), insert(1, 2, 0));

        assertThat(kit.output("sink"))
                .containsExactly(insert(1, 1), updateAfter(1, 3))
                .survivesRestart()
                .isIndependentOfParallelism()
                .matchesClusterResult(2);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void compiledPlanIsNotOverwritten() {
        String compile = "COMPILE PLAN 's3://bucket/job.json' FOR INSERT INTO sink " + SUM;
        kit.executeScript(TABLES + compile);

        assertThatThrownBy(() -> kit.executeScript(compile))
                .hasMessageContainingAll("script:1:1", "Cannot overwrite");
        assertThatThrownBy(() -> kit.executeScript("EXECUTE PLAN 's3://bucket/other.json'"))
                .hasMessageContainingAll(
                        "script:1:1",
                        "Compiled plan 's3://bucket/other.json' was not found",
                        "classpath");
    }

    @Test
    void compiledPlanKeepsStateWhenScriptChanges() {
        UnaryOperator<String> version =
                query ->
                        TABLES
                                + "COMPILE AND EXECUTE PLAN '/plans/job.json' FOR INSERT INTO sink "
                                + query;
        kit.executeScript(version.apply(SUM));
        kit.table("t").add(insert(1, 1, 0));

        kit.upgrade(asVersion(version.apply("SELECT k, COUNT(*) FROM t GROUP BY k")));
        kit.table("t").add(insert(1, 5, 0));

        assertThat(kit.output("sink")).containsExactly(insert(1, 1), updateAfter(1, 6));
    }

    /** Flink pushes the projection, the partitions and the filter into its file connector. */
    @Test
    void externalPlanProvidesTablesAndPushDowns(@TempDir Path directory) throws IOException {
        Files.createDirectories(directory.resolve("data/region=east"));
        Files.createDirectories(directory.resolve("data/region=west"));
        TableEnvironment production =
                TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        production.executeSql(
                "CREATE TABLE sales (id INT, unused STRING, cents INT, region STRING) PARTITIONED BY (region) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%s')"
                        .formatted(directory.resolve("data").toUri()));
        production.executeSql(
                "CREATE TABLE totals (id INT, cents INT) WITH ('connector' = 'print')");
        CompiledPlan plan =
                production.compilePlanSql(
                        "INSERT INTO totals SELECT id, SUM(cents) FROM sales WHERE region = 'east' AND cents > 0 GROUP BY id");
        plan.writeToFile(directory.resolve("plan.json"));
        assertThat(plan.asJsonString())
                .contains("ProjectPushDown", "PartitionPushDown", "FilterPushDown");
        String execute = "EXECUTE PLAN '" + directory.resolve("plan.json") + "'";

        kit.executeScript(execute);
        kit.table("sales")
                .add(
                        insert(1, "x", 5, "east"),
                        insert(1, "x", 7, "west"),
                        insert(1, "x", -1, "east"),
                        insert(1, "x", 2, "east"));

        assertThat(kit.output("totals"))
                .survivesUpgradeFrom(asVersion(execute))
                .rows()
                .containsExactlyInAnyOrder(rowOf(1, 7));
    }

    @Test
    void javaApiCompilesAndLoadsPlans() {
        kit.executeScript(TABLES);

        kit.env()
                .loadPlan(
                        PlanReference.fromJsonString(
                                kit.env().compilePlanSql("INSERT INTO sink " + SUM).asJsonString()))
                .execute();
        kit.table("t").add(insert(1, 4, 0));

        assertThat(kit.output("sink")).containsExactly(insert(1, 4));
        assertFailure(
                        FailureKind.UNSUPPORTED,
                        () -> assertThat(kit.output("sink")).hasDeterministicUpdates())
                .hasMessageContaining("does not support it for a compiled plan");
    }

    @Test
    void planPathResolvesToResourceBySuffix() {
        PlanFileStore files = new PlanFileStore();

        assertThat(files.find("s3://bucket/jobs/upgrade/sums.sql", getClass().getClassLoader()))
                .hasValueSatisfying(text -> assertThat(text).contains("SUM(a)"));
        assertThat(files.find("s3://bucket/jobs/sums.sql", getClass().getClassLoader())).isEmpty();
    }
}

package dev.tabletestkit.proofs.upgrade;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Verifies the manual's table of changes against real savepoints. */
@org.junit.jupiter.api.Timeout(120)
public class CommonChangesTest {
    public static final String SUM = "SELECT k, SUM(x) AS n FROM a GROUP BY k";
    public static final String MINI_BATCH =
            "SET 'table.exec.mini-batch.enabled' = 'true'; SET 'table.exec.mini-batch.size' = '9'; SET 'table.exec.mini-batch.allow-latency' = '1 s'; ";
    private static final String JOIN = "SELECT a.x, b.y FROM a JOIN b ON a.k = b.k";
    private static final String TOP =
            "SELECT k, x FROM (SELECT k, x, ROW_NUMBER() OVER (PARTITION BY k ORDER BY x DESC) AS place FROM a) WHERE place <= ";

    public static List<JobUpgradeCase> changes() {
        return List.of(
                JobUpgradeCase.of(
                        "Another expression after an aggregate",
                        SUM.replace("SUM(x)", "SUM(x) + 1"),
                        SUM.replace("SUM(x)", "SUM(x) * 2")),
                JobUpgradeCase.of("A renamed column", SUM, SUM.replace("AS n", "AS total")),
                JobUpgradeCase.of(
                        "Another parallelism",
                        "SET 'parallelism.default' = '2'; " + SUM,
                        "SET 'parallelism.default' = '3'; " + SUM),
                JobUpgradeCase.of("`SUM(x)` becomes `SUM(y)`", SUM, SUM.replace("(x)", "(y)")),
                JobUpgradeCase.of(
                        "A `WHERE` before an aggregate",
                        SUM,
                        SUM.replace("GROUP", "WHERE x > 1 GROUP")),
                JobUpgradeCase.of(
                        "Another aggregate function is added",
                        SUM,
                        SUM.replace("AS n", "AS n, COUNT(*) AS c")),
                JobUpgradeCase.of(
                        "An aggregate's type goes from `INT` to `BIGINT`",
                        SUM,
                        SUM.replace("(x)", "(big)")),
                JobUpgradeCase.of("A column is added to `GROUP BY`", SUM, SUM + ", y"),
                JobUpgradeCase.of(
                        "The first expression after an aggregate",
                        SUM,
                        SUM.replace("SUM(x)", "SUM(x) * 2")),
                JobUpgradeCase.of("Mini-batch is turned on", SUM, MINI_BATCH + SUM),
                JobUpgradeCase.of(
                        "`pipeline.max-parallelism` is set to another value",
                        SUM,
                        "SET 'pipeline.max-parallelism' = '720'; " + SUM),
                JobUpgradeCase.of(
                        "A join selects one more column", JOIN, JOIN.replace("b.y", "b.y, b.s")),
                JobUpgradeCase.of(
                        "An inner join becomes a left join",
                        JOIN,
                        JOIN.replace("JOIN", "LEFT JOIN")),
                JobUpgradeCase.of("A top-2 becomes a top-3", TOP + 2, TOP + 3));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void manualMatchesFlinkRestoreResult(JobUpgradeCase change, @TempDir Path directory)
            throws Exception {
        boolean restores =
                change.assertSameRestoreResult(JobUpgradeCase.ConnectorOptions.BUILT_IN, directory);

        String expectedLine =
                "| %s | %s | %s |"
                        .formatted(
                                change,
                                restores ? "restores" : "fails",
                                change.survivesUpgrade(directory) ? "passes" : "fails");
        assertThat(Files.readAllLines(Path.of("../docs/upgrades.md"))).contains(expectedLine);
    }
}

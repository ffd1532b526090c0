package dev.tabletestkit.examples.upgrades;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.FlinkTableTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@FlinkTableTest
class UpgradeTest {
    private static final String V1 =
            """
            CREATE TABLE clicks (page STRING, millis INT) WITH ('connector' = 'kafka', 'format' = 'json');
            CREATE TABLE totals (page STRING, total BIGINT) WITH ('connector' = 'print');
            INSERT INTO totals SELECT page, SUM(millis) FROM clicks GROUP BY page;
            """;

    @Test
    void theTotalsCarryOn(TableKit kit) {
        String v2 = V1.replace("SUM(millis)", "SUM(millis) / 1000");

        kit.executeScript(V1);
        kit.table("clicks").add(insert("home", 1500));
        kit.upgrade(next -> next.executeScript(v2));
        kit.output("totals").drain();
        kit.table("clicks").add(insert("home", 1500));

        assertThat(kit.output("totals").drain())
                .containsExactly(updateBefore("home", 1), updateAfter("home", 3));
    }

    @Test
    void theManualShowsTheRealMessageAndState(TableKit kit) throws IOException {
        kit.executeScript(V1);
        kit.table("clicks").add(insert("home", 1500));
        String state = kit.state().toString();

        String rejection =
                catchThrowable(() ->
                                kit.upgrade(next ->
                                        next.executeScript(
                                                V1.replace(
                                                        "SUM(millis)", "SUM(millis) / COUNT(*)"))))
                        .getMessage();

        String documented = rejection.substring(0, rejection.indexOf("\n\nFlink cannot restore"));
        assertThat(Files.readString(Path.of("../docs/upgrades.md"))).contains(state, documented);
        assertThat(Files.readString(Path.of("../README.md"))).contains(documented);
    }

    @Test
    @FlinkTableTest(scripts = "sql/revenue.sql")
    void theBranchRestoresWhatIsDeployed(TableKit kit) {
        kit.table("sales")
                .add(insert("2026-03-01 10:00:05", 30), insert("2026-03-01 10:00:15", 12));

        assertThat(kit.output("revenue"))
                .survivesUpgradeFrom("deployed/revenue.sql")
                .releasesStateWithin(Duration.ofMinutes(2))
                .hasDeterministicUpdates();
    }
}

package dev.tabletestkit.examples.time;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import dev.tabletestkit.junit5.InjectTable;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@FlinkTableTest(clock = "2026-03-01T10:00:00Z")
@Fixture(name = "clicks", schema = "page STRING, seen_at AS PROCTIME()")
class ClockTest {
    private static final String CLICKS_PER_PAGE = "SELECT page, COUNT(*) FROM clicks GROUP BY page";

    @InjectTable("clicks")
    FixtureTable clicks;

    @Test
    void theClockClosesAProcessingTimeWindow(TableKit kit) {
        TableOutput perMinute =
                kit.observe(
                        "SELECT COUNT(*) FROM clicks GROUP BY TUMBLE(seen_at, INTERVAL '1' MINUTE)");
        clicks.add(insert("home"), insert("cart"));

        kit.advanceClock(Duration.ofSeconds(59));
        assertThat(perMinute.drain()).isEmpty();

        kit.advanceClock(Duration.ofSeconds(1));
        assertThat(perMinute.drain()).containsExactly(insert(2));
    }

    @Test
    void nowIsTheTestsClock(TableKit kit) {
        TableOutput stamped = kit.observe("SELECT page, NOW() FROM clicks");

        kit.advanceClock(Duration.ofHours(2));
        clicks.add(insert("home"));

        assertThat(stamped).containsExactly(insert("home", "2026-03-01 12:00:00"));
    }

    @Test
    @FlinkTableTest(config = "table.exec.state.ttl=1 h")
    void aCountStartsOverWhenItsStateHasExpired(TableKit kit) {
        TableOutput counts = kit.observe(CLICKS_PER_PAGE);

        clicks.add(insert("home"));
        kit.advanceClock(Duration.ofHours(2));
        clicks.add(insert("home"));

        assertThat(counts).containsExactly(insert("home", 1), insert("home", 1));
    }

    @Test
    void aCountCarriesOnAfterARestart(TableKit kit) {
        TableOutput counts = kit.observe(CLICKS_PER_PAGE);

        clicks.add(insert("home"));
        kit.restart();
        clicks.add(insert("home"));

        assertThat(counts)
                .containsExactly(
                        insert("home", 1), updateBefore("home", 1), updateAfter("home", 2));
    }
}

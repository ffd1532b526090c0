package dev.tabletestkit.examples.time;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.Watermarks;
import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import dev.tabletestkit.junit5.InjectTable;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@FlinkTableTest
@Fixture(name = "web", schema = "ts TIMESTAMP(3), WATERMARK FOR ts AS ts")
@Fixture(name = "app", schema = "ts TIMESTAMP(3), WATERMARK FOR ts AS ts")
class EventTimeTest {
    private static final String VISITS_PER_MINUTE =
            """
            SELECT TUMBLE_START(ts, INTERVAL '1' MINUTE) AS since, COUNT(*) AS visits
            FROM (SELECT ts FROM web UNION ALL SELECT ts FROM app)
            GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE)
            """;

    @InjectTable("web")
    FixtureTable web;

    @InjectTable("app")
    FixtureTable app;

    @Test
    void aSilentTableHoldsAWindowOpenUntilItIsIdle(TableKit kit) {
        TableOutput visits = kit.observe(VISITS_PER_MINUTE);

        web.add(insert("2026-03-01 10:00:05"), insert("2026-03-01 10:01:05"));
        assertThat(visits.drain()).isEmpty();

        app.markIdle();
        assertThat(visits.drain()).containsExactly(insert("2026-03-01 10:00:00", 1));
    }

    @Test
    @FlinkTableTest(config = "table.exec.source.idle-timeout=30 s")
    void theIdleTimeoutFollowsTheClock(TableKit kit) {
        TableOutput visits = kit.observe(VISITS_PER_MINUTE);

        web.add(insert("2026-03-01 10:00:05"));
        kit.advanceClock(Duration.ofSeconds(20));
        web.add(insert("2026-03-01 10:01:05"));
        assertThat(visits.drain()).isEmpty();

        kit.advanceClock(Duration.ofSeconds(20));
        assertThat(visits.drain()).containsExactly(insert("2026-03-01 10:00:00", 1));
    }

    @Test
    @FlinkTableTest(watermarks = Watermarks.MANUAL)
    void withManualWatermarksNoRowMakesAnotherLate(TableKit kit) {
        TableOutput visits = kit.observe(VISITS_PER_MINUTE);
        app.markIdle();

        web.add(insert("2026-03-01 10:09:00"), insert("2026-03-01 10:00:05"));
        web.advanceWatermark("2026-03-01 10:01:00");

        assertThat(visits).containsExactly(insert("2026-03-01 10:00:00", 1));
    }
}

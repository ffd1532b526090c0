package dev.tabletestkit.upgrade;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.StateReport;
import dev.tabletestkit.assertions.TableAssert;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.util.text.ParsedTextTable;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateTest extends UpgradeTestBase {
    private static final String EVENT_TIME_COLUMNS =
            "k INT, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND";
    private static final String JOIN = "SELECT %s a.v, b.v FROM a JOIN b ON a.k = b.k";
    private static final Duration HOUR = Duration.ofHours(1);

    private final FixtureTable b = kit.createTable("b", EVENT_TIME_COLUMNS);

    @BeforeEach
    void fillTableA() {
        kit.createTable("a", EVENT_TIME_COLUMNS)
                .add(
                        insert(1, 1, "2026-03-01 10:00:00"),
                        insert(1, 2, "2026-03-01 10:00:01"),
                        insert(2, 3, "2026-03-01 10:00:02"));
    }

    private TableAssert assertThatQuery(String sql) {
        return assertThat(kit.env().sqlQuery(sql));
    }

    @Test
    void stateReportExcludesExpiredEntries() {
        kit.executeScript("SET 'table.exec.state.ttl' = '1 h'");
        kit.observe(JOIN.formatted(""));
        kit.advanceClock(Duration.ofMinutes(30));
        b.add(insert(1, 9, "2026-03-01 10:00:00"));

        StateReport report = kit.state();
        assertThat(report.states())
                .extracting(StateReport.State::name, StateReport.State::entries)
                .containsExactly(tuple("left-records", 3L), tuple("right-records", 1L));
        assertThat(report.bytes()).isPositive().isEqualTo(kit.state().bytes());
        assertThat(ParsedTextTable.parse(report.toString()).header().cells())
                .containsExactly("job", "operator", "state", "entries", "bytes");

        kit.advanceClock(Duration.ofMinutes(30));
        assertThat(kit.state().entries()).isEqualTo(1);
    }

    @Test
    void joinWithoutTtlRetainsState() {
        b.add(insert(1, 9, "2026-03-01 10:00:00"));

        assertFailure(
                        FailureKind.STATE_NOT_RELEASED,
                        () -> assertThatQuery(JOIN.formatted("")).releasesStateWithin(HOUR))
                .hasFact("limit", "1 h")
                .hasFactContaining("operator", "Join(")
                .hasFactContaining(
                        "state",
                        "the left side (`a`), contains 3 entries",
                        "[1] and [2]",
                        "the right side (`b`), contains 1 entry",
                        "STATE_TTL",
                        "interval join");
        assertFailure(
                        FailureKind.STATE_NOT_RELEASED,
                        () ->
                                assertThatQuery(JOIN.formatted("/*+ STATE_TTL('a' = '1h') */"))
                                        .releasesStateWithin(HOUR))
                .hasFactContaining("state", "right side")
                .hasMessageNotContaining("left side");
        assertThatQuery(JOIN.formatted("/*+ STATE_TTL('a' = '1h', 'b' = '1h') */"))
                .releasesStateWithin(HOUR);
        assertFailure(
                FailureKind.STATE_NOT_RELEASED,
                () ->
                        assertThatQuery(JOIN.formatted("/*+ STATE_TTL('a' = '1h', 'b' = '1h') */"))
                                .releasesStateWithin(HOUR.minusMillis(1)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a.v FROM a JOIN b ON a.k = b.k AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '10' MINUTE",
                "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '10' MINUTE)) GROUP BY k, window_start, window_end",
                "SELECT COUNT(*) FROM a GROUP BY k, SESSION(ts, INTERVAL '10' MINUTE)"
            })
    void watermarkReleasesTimeBoundedState(String query) {
        b.add(insert(1, 9, "2026-03-01 10:00:00"));

        assertThatQuery(query).releasesStateWithin(HOUR);
        assertFailure(
                        FailureKind.STATE_NOT_RELEASED,
                        () -> assertThatQuery(query).releasesStateWithin(Duration.ofMinutes(1)))
                .hasFactContaining("state", "still open");
    }

    @Test
    void stateCheckFailsForOperatorWithoutInput() {
        kit.executeScript("SET 'table.exec.state.ttl' = '1 min'");

        assertFailure(
                        FailureKind.NO_INPUT,
                        () ->
                                assertThatQuery("SELECT SUM(v) FROM a WHERE v > 9 GROUP BY k")
                                        .releasesStateWithin(HOUR))
                .hasFact("kind", "GroupAggregate");
        assertFailure(
                        FailureKind.NO_INPUT,
                        () -> assertThat(kit.observe(JOIN.formatted(""))).releasesStateWithin(HOUR))
                .hasFactContaining("input", "the right side (`b`)");
    }

    @Test
    void determinismCheckDetectsNowInUpdates() {
        kit.executeScript(
                """
                CREATE TABLE cdc (k INT PRIMARY KEY NOT ENFORCED, v INT) WITH ('connector' = 'mysql-cdc');
                CREATE TABLE keyed (k INT PRIMARY KEY NOT ENFORCED, seen TIMESTAMP_LTZ(3)) WITH ('connector' = 'jdbc');
                CREATE TABLE keyless (k INT, seen TIMESTAMP_LTZ(3)) WITH ('connector' = 'print');
                INSERT INTO keyed SELECT k, NOW() FROM cdc;
                INSERT INTO keyless SELECT k, NOW() FROM cdc;
                """);

        assertThatQuery("SELECT k, v + 1 FROM cdc").hasDeterministicUpdates();
        assertThat(kit.output("keyed")).hasDeterministicUpdates();
        assertFailure(
                        FailureKind.NON_DETERMINISTIC_UPDATES,
                        () ->
                                assertThatQuery("SELECT v, NOW() AS seen FROM cdc")
                                        .hasDeterministicUpdates())
                .hasMessageContainingAll("not deterministic", "seen", "NOW");
        assertFailure(
                        FailureKind.NON_DETERMINISTIC_UPDATES,
                        () -> assertThat(kit.output("keyless")).hasDeterministicUpdates())
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("NOW");
    }
}

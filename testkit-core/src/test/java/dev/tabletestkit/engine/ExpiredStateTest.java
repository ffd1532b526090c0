package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.time.Duration;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

/** An inconsistent changelog is tolerated only if state actually expired. */
class ExpiredStateTest extends KitTestBase {
    private static final String NON_DETERMINISTIC = "SELECT k, COUNT(*), UUID() FROM t GROUP BY k";

    private final TableKit kit = openKit(directBuilder().config("table.exec.state.ttl", "1 h"));
    private final FixtureTable t = kit.createTable("t", "k STRING, v INT");

    private void addRowAfter(int minutes, Row row) {
        kit.advanceClock(Duration.ofMinutes(minutes));
        t.add(row);
    }

    @Test
    void invalidRetractionFailsBeforeTtlExpires() {
        t.add(insert("a", 1));
        addRowAfter(59, insert("a", 2));
        addRowAfter(59, insert("a", 3));

        assertFailure(
                FailureKind.DANGLING_RETRACTION,
                () -> assertThat(kit.env().sqlQuery(NON_DETERMINISTIC)).rows());
    }

    @Test
    void invalidRetractionFailsWhenOtherKeyExpired() {
        t.add(insert("b", 1));
        addRowAfter(40, insert("a", 1));
        addRowAfter(40, insert("a", 2));

        assertFailure(
                FailureKind.DANGLING_RETRACTION,
                () -> assertThat(kit.observe(NON_DETERMINISTIC)).rows());
    }

    @Test
    void expiredKeyIsReinsertedAcrossAssertions() {
        TableOutput sums = kit.observe("SELECT k, SUM(v) FROM t GROUP BY k");
        t.add(insert("a", 1), insert("b", 1));
        assertThat(sums).rows().hasSize(2);

        addRowAfter(40, insert("b", 2));
        addRowAfter(40, insert("a", 4));
        assertThat(sums).rows().containsExactlyInAnyOrder(rowOf("a", 4), rowOf("b", 3));
        addRowAfter(60, insert("b", 8));
        t.add(insert("b", 1));
        assertThat(sums).rows().containsExactlyInAnyOrder(rowOf("a", 4), rowOf("b", 9));
    }
}

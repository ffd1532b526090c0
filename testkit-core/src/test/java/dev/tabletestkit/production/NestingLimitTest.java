package dev.tabletestkit.production;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.FixtureTable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NestingLimitTest extends ProductionTestBase {
    private static final String[] EXPECTED = {"nested too deeply", "limit is 4,000 levels"};

    private static String nestExpression(String prefix, String suffix, int depth) {
        return "SELECT " + prefix.repeat(depth) + "v" + suffix.repeat(depth) + " FROM t";
    }

    static Stream<Named<String>> listDeepQueries() {
        return Stream.of(
                Named.of("parentheses", nestExpression("(", ")", 5_000)),
                Named.of("calls", nestExpression("ABS(", ")", 5_000)),
                Named.of("calls below the limit", nestExpression("ABS(", ")", 3_999)),
                Named.of("CASE", nestExpression("CASE WHEN v > 0 THEN ", " END", 5_000)),
                Named.of("sum", nestExpression("", " + v", 5_000)),
                Named.of("OR", "SELECT v FROM t WHERE v = 0" + " OR v = 1".repeat(5_000)),
                Named.of(
                        "subqueries",
                        "SELECT * FROM (".repeat(5_000) + "SELECT v FROM t" + ")".repeat(5_000)),
                Named.of("UNION", "SELECT v FROM t UNION ALL ".repeat(5_000) + "SELECT v FROM t"));
    }

    @ParameterizedTest
    @MethodSource("listDeepQueries")
    void rejectsDeepQuery(String query) {
        FixtureTable table = kit.createTable("t", "v INT");

        assertThatThrownBy(() -> kit.env().sqlQuery(query)).hasMessageContainingAll(EXPECTED);
        assertThatThrownBy(() -> kit.env().executeSql(query)).hasMessageContainingAll(EXPECTED);
        assertThatThrownBy(() -> kit.executeScript("CREATE VIEW deep AS " + query))
                .hasMessageContainingAll(EXPECTED);
        table.add(insert(1));
        assertThat(kit.observe("SELECT v FROM t")).containsExactly(insert(1));
    }

    @Test
    void acceptsQueryThatFlinkCanPlan() {
        kit.createTable("t", "v INT").add(insert(1));
        String filter =
                " WHERE v IN (%s1) AND '%s' <> ''"
                        .formatted("(1), ".repeat(4_001), "(".repeat(5_000));

        assertThat(kit.observe(nestExpression("(", ")", 200) + filter)).containsExactly(insert(1));
    }
}

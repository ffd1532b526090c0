package dev.tabletestkit.production;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.flink.table.api.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that common beginner mistakes produce actionable error messages. */
class CommonMistakesTest extends ProductionTestBase {
    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '^',
            textBlock =
                    """
                    CREATE TEMPORARY FUNCTION f AS 'com.acme.Missing';~SELECT f(1) # The class com.acme.Missing is not on the classpath
                    CREATE TABLE t (a INT,~id INT PRIMARY KEY) # A PRIMARY KEY must be followed by NOT ENFORCED
                    CREATE TABLE t (id INT,~PRIMARY KEY (id)) # A PRIMARY KEY must be followed by NOT ENFORCED
                    CREATE TABLE t (a INT) WITH ('connector' = 'kafka',~) # Unexpected comma before ")".
                    CREATE TABLE t (a INT,~) # Unexpected comma before ")".
                    SELECT 1,~FROM t # Unexpected comma before "FROM".
                    CREATE TABLE t (a INT) WITH ('connector' = 'kafka'~'topic' = 'x') # A comma is missing before this option.
                    CREATE TABLE t (a INT) WITH (~"connector" = "kafka") # Use single quotes for a string literal
                    CREATE TABLE t (a INT)~CREATE TABLE u (a INT) # Is a semicolon missing before it?
                    CREATE TABLE t (a INT) WITH ('retries' =~3) # a string literal in single quotes
                    """)
    void scriptErrorReportsLineAndCause(String script, String cause) {
        String lines =
                script.startsWith("CREATE TEMPORARY")
                        ? "\n" + script.replace('~', ' ')
                        : script.replace('~', '\n');

        assertThatThrownBy(() -> kit.executeScript(lines))
                .hasMessageStartingWith("script:2:")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("<");
    }

    @Test
    void fixtureSchemaErrorNamesTable() {
        assertThatThrownBy(() -> kit.createTable("t", "a INT,\nid INT PRIMARY KEY"))
                .hasMessageContainingAll("table `t`", "line 2", "NOT ENFORCED");
        assertThatThrownBy(() -> kit.createTable("t", "a INT,"))
                .hasMessageContainingAll("table `t`", "Remove the trailing comma");
    }

    @ParameterizedTest
    @ValueSource(strings = {"QUIT", "exit"})
    void sqlClientCommandsAreSupported(String exitCommand) {
        kit.executeScript(
                "HELP; CLEAR; SHOW JOBS; CREATE CATALOG lake WITH ('type' = 'paimon'); DESCRIBE CATALOG lake; CREATE TABLE a (n INT); %s; CREATE TABLE b (n INT)"
                        .formatted(exitCommand));

        assertThat(kit.env().listTables()).containsExactly("a");
    }

    @Test
    void missingResourceErrorExplainsPathFormat() {
        assertThatThrownBy(() -> kit.executeScriptResource("src/test/resources/a.sql"))
                .hasMessageContaining("without its resource directory");
    }

    @Test
    void missingRowFailureMentionsSkippedLookupRetries() {
        kit.createTable("orders", "id INT, seen AS PROCTIME()").add(insert(1));
        kit.createTable("names", "id INT, name STRING").add(insert(2, "bob"));
        String join =
                "SELECT %s name FROM orders JOIN names FOR SYSTEM_TIME AS OF seen ON orders.id = names.id";
        String hint =
                "/*+ LOOKUP('table'='names', 'retry-predicate'='lookup_miss', 'retry-strategy'='fixed_delay', 'fixed-delay'='10s', 'max-attempts'='3') */";

        assertThatThrownBy(() -> assertThat(query(join.formatted(hint))).changelog().hasSize(1))
                .hasMessageContaining("configures retries");
        assertThatThrownBy(() -> assertThat(query(join.formatted(""))).changelog().hasSize(1))
                .hasMessageNotContaining("retries");
    }

    @Test
    void largeValueIsProcessedAndTruncatedInFailures() {
        String huge = "x".repeat(10_000_000);
        kit.createTable("t", "s STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts")
                .add(insert(huge, "2026-03-01 10:00:00"));
        Table longest =
                query(
                        "SELECT MAX(s) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end");

        assertThat(longest).changelog().containsExactly(insert(huge));
        assertThatThrownBy(() -> assertThat(longest).changelog().isEmpty())
                .hasMessageContaining("truncated from")
                .message()
                .hasSizeLessThan(2000);
        assertThatThrownBy(() ->
                        assertThat(query("SELECT CAST(s AS INT) FROM t")).changelog().isEmpty())
                .message()
                .hasSizeLessThan(2000);
    }

    @Test
    void failureDistinguishesVisuallyIdenticalStrings() {
        kit.createTable("t", "s STRING").add(insert("Zoe\u0308"));

        assertThatThrownBy(
                        () -> assertThat(kit.from("t")).changelog().containsExactly(insert("Zoë")))
                .hasMessageContaining("expected Zoë, was 'Zoe'<U+0308>");
    }
}

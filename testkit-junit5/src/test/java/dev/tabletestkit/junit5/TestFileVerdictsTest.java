package dev.tabletestkit.junit5;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.TableKit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Test files that must fail, and the similar files that must pass. */
class TestFileVerdictsTest {
    private static final String HEADER =
            """
            sql: |
              CREATE TABLE orders (id INT, price STRING) WITH ('connector' = 'kafka', 'topic' = 'a', 'format' = 'json');
              CREATE TABLE totals (id INT, n BIGINT, PRIMARY KEY (id) NOT ENFORCED)
                WITH ('connector' = 'upsert-kafka', 'topic' = 'b', 'key.format' = 'json', 'value.format' = 'json');
              CREATE TABLE events (id INT) WITH ('connector' = 'kafka', 'topic' = 'c', 'format' = 'json');
              CREATE VIEW ids AS SELECT id FROM orders;
            given: {orders: [{id: 41, price: abc}, {id: 42, price: '7'}]}
            x-cast: &cast INSERT INTO events SELECT CAST(price AS INT) FROM orders
            x-copy: &copy INSERT INTO events SELECT id FROM orders
            x-count: &count INSERT INTO totals SELECT 1, COUNT(*) FROM orders WHERE id = 41
            x-random: &random {q: 'SELECT id, UUID() AS token FROM orders'}
            tests:
            """;

    @TempDir Path directory;

    static class FailingSetUp implements Consumer<TableKit> {
        @Override
        public void accept(TableKit kit) {
            kit.env().executeSql("SELECT absent");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '~',
            textBlock =
                    """
                    given: {orders: [{id: 1, prise: abc}]}, expect-error: price # never matches
                    steps: [{given: {orders: [{id: abc}]}}], expect-error: abc # never matches
                    given: {absent: [{id: 1}]}, expect-error: absent # never matches
                    tables: {t: 'a NUMBR'}, expect-error: NUMBR # never matches
                    setup: dev.tabletestkit.junit5.TestFileVerdictsTest$FailingSetUp, expect-error: absent # never matches
                    sql: 'SELECT ${absent}', expect-error: absent # never matches
                    sql: *cast, expect-error: '41' # but got another
                    sql: SELECT absent FROM orders, expect-error: test.yaml # but got another
                    sql: 'SELECT id, FROM orders', expect-error: one too many # but got another
                    sql: "SELECT 'a", expect-error: test.yaml # but got another
                    sql: 'INSERT INTO events SELECT MAX(id) FROM orders', expect-error: test.yaml # but got another
                    sql: "CREATE TABLE t (id INT) WITH ('connector' = 'upsert-kafka'); INSERT INTO t SELECT id FROM orders", expect-error: declared at # but got another
                    given: {orders: {messages: [{value: '{', key: secret}]}}, expect-error: secret # but got another
                    sql: 'CREATE VIEW v AS SELECT CAST(price AS INT) FROM orders; INSERT INTO events SELECT id FROM orders', expect-error: abc # there was none
                    sql: *count, expect-messages: {totals: [{key: null, value: '{"id":1,"n":1}'}]} # The messages of
                    sql: *count, expect-messages: {totals: [{key: '', value: '{"id":1,"n":1}'}]} # The messages of
                    sql: "CREATE TABLE t (id INT, headers MAP<STRING, BYTES> METADATA) WITH ('connector' = 'kafka', 'format' = 'json'); INSERT INTO t SELECT id, MAP['h', x'01'] FROM orders WHERE id = 41", expect-messages: {t: [{headers: {}, value: '{"id":41}'}]} # header h
                    given: {ids: [{id: 1}]}, expect: {ids: [{id: 1}]} # read back its own rows
                    given: {default_database.ids: [{id: 1}]}, expect-changes: {ids: [{id: 1}]} # read back its own rows
                    given: {ids: [{id: 1}]}, checks: {ids: [restart]} # read back its own rows
                    queries: {events: SELECT 1 AS id}, expect: {events: [{id: 1}]} # shadows the table
                    queries: {ids: SELECT 1 AS id}, expect: {ids: [{id: 1}]} # shadows the table
                    queries: {q: SELECT 1 AS id}, steps: [{sql: CREATE TABLE q (id INT)}], expect: {q: [{id: 1}]} # shadows the table
                    expect-changes: {ids: {contains: [{id: 41}], per-key: id}} # 'per-key' has no effect
                    expect-changes: {ids: {rows: [{id: 42}, {id: 41}], per-key: id, in-any-order: true}} # 'per-key' has no effect
                    expect-changes: {ids: {contains: [{id: 42}, {id: 41}], in-any-order: false}} # 'in-any-order' has no effect
                    expect: {ids: {size: 2, on-columns: id}} # 'on-columns' has no effect
                    expect: {ids: {contains: [{id: 41}], ignoring-columns: []}} # 'ignoring-columns' has no effect
                    expect: {ids: {size: 2}}, seed: 1 # 'seed' has no effect
                    checks: {ids: [{check: deterministic-updates, tolerance: 1}]} # 'tolerance' has no effect
                    queries: *random, expect: {q: {rows: [{id: 41}, {id: 42}], on-columns: id}}, checks: [batch] # token
                    queries: *random, expect: {q: {rows: [{id: 41}, {id: 42}], ignoring-columns: token}}, checks: [restart] # token
                    sql: *copy, expect: {ids: {size: 2}}, expect-schema: {events: id INT}, checks: [crash] # duplicate
                    sql: *copy, steps: [{expect-schema: {events: id INT}}], expect: {ids: {size: 2}}, checks: [crash] # duplicate
                    sql: *copy, expect-schema: {orders: 'id INT, price STRING'}, checks: [restart] # orders
                    """)
    void fileFails(String testKeys, String expectedMessage) {
        assertThatThrownBy(() -> runTest(testKeys)).hasMessageContaining(expectedMessage);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '~',
            textBlock =
                    """
                    sql: *cast, expect-error: abc
                    sql: *cast, expect-error: NumberFormatException
                    sql: 'CREATE VIEW v AS SELECT CAST(price AS INT) AS n FROM orders', expect-error: abc
                    queries: {q: SELECT CAST(price AS INT) AS n FROM orders}, expect-error: abc
                    queries: {q: SELECT CAST(price AS INT) AS n FROM orders}, engine: mini-cluster, expect-error: abc
                    queries: {q: SELECT id FROM orders ORDER BY price}, expect-error: non-time-attribute
                    sql: 'SELECT id, FROM orders', expect-error: Incorrect syntax
                    sql: "SELECT 'a", expect-error: never closed
                    sql: 'CREATE TABLE t (id INT PRIMARY KEY)', expect-error: ENFORCED mode
                    sql: 'INSERT INTO events SELECT MAX(id) FROM orders', expect-error: support consuming update
                    sql: "CREATE TABLE t (id INT) WITH ('connector' = 'upsert-kafka'); INSERT INTO t SELECT id FROM orders", expect-error: PRIMARY KEY
                    given: {orders: {messages: ['{']}}, expect-error: Failed to deserialize
                    sql: *count, steps: [{upgrade: {sql: 'CREATE TABLE orders (id INT, price STRING); CREATE TABLE totals (id INT, n BIGINT, PRIMARY KEY (id) NOT ENFORCED); INSERT INTO totals SELECT id, COUNT(DISTINCT price) FROM orders GROUP BY id'}}], expect-error: cannot restore
                    sql: *copy, expect-messages: {events: [{key: null, headers: {}, value: '{"id":41}'}, '{"id":42}']}
                    sql: *copy, expect-schema: {orders: 'id INT, price STRING', events: id INT}, checks: [restart]
                    given: {ids: [{id: 1}]}, queries: {q: SELECT id + 1 AS id FROM ids}, expect: {q: [{id: 2}]}
                    queries: *random, checks: {q: [{check: restart, ignoring-columns: token}]}
                    """)
    void filePasses(String testKeys) throws Throwable {
        runTest(testKeys);
    }

    private void runTest(String testKeys) throws Throwable {
        Path file =
                Files.writeString(
                        directory.resolve("a.test.yaml"),
                        HEADER + "  - {name: one, " + testKeys + "}");
        TestFiles.in(file).findFirst().orElseThrow().getExecutable().execute();
    }
}

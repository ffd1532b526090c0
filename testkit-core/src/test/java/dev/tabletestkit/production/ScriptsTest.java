package dev.tabletestkit.production;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.TableKit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptsTest extends ProductionTestBase {
    private static final String TABLES =
            """
            CREATE TABLE src (n INT) WITH ('connector' = 'kafka', 'topic' = '${topic}', 'format' = 'json');
            CREATE TABLE a (n INT) WITH ('connector' = 'print');
            CREATE TABLE b (n INT) WITH ('connector' = 'blackhole');
            """;

    @Test
    void windowsScriptWithQuotesCommentsAndHintsRuns(@TempDir Path directory) throws IOException {
        String script =
                """
                \uFEFF-- it's a job; really
                CREATE TABLE `in;put` (s STRING) WITH ('connector' = 'kafka', 'format' = 'raw'); /* ; ' */ CREATE TABLE
                  sink (s STRING) WITH ('connector' = 'print');
                INSERT INTO sink SELECT s || '; it''s -- 李雷' FROM `in;put` /*+ OPTIONS('group' = 'a;${b}') */
                -- no semicolon after the last
                """;
        kit.executeScript(
                Files.writeString(directory.resolve("job.sql"), script.replace("\n", "\r\n")));

        kit.table("`in;put`").add(insert("x"));

        assertThat(kit.output("sink")).containsExactly(insert("x; it's -- 李雷"));
    }

    @Test
    void eachInsertUsesSettingsAtItsPosition() {
        kit.holdInserts(() ->
                kit.executeScript(
                        """
                        CREATE TABLE src (t TIMESTAMP_LTZ(0)) WITH ('connector' = 'datagen');
                        CREATE TABLE sink (hours BIGINT) WITH ('connector' = 'print');
                        CREATE TABLE tokyo LIKE sink; CREATE TABLE berlin LIKE sink; CREATE TABLE reverted LIKE sink;
                        SET 'table.local-time-zone' = 'Asia/Tokyo';
                        INSERT INTO tokyo SELECT HOUR(t) FROM src;
                        SET table.local-time-zone=Europe/Berlin;
                        INSERT INTO berlin SELECT HOUR(t) FROM src;
                        RESET 'table.local-time-zone';
                        INSERT INTO reverted SELECT HOUR(t) FROM src;
                        SET 'table.local-time-zone' = 'Asia/Tokyo';
                        RESET;
                        INSERT INTO sink SELECT HOUR(t) FROM src;
                        """));

        kit.table("src").add(insert(Instant.parse("2026-01-01T00:00:00Z")));

        assertThat(kit.output("tokyo")).containsExactly(insert(9));
        assertThat(kit.output("berlin")).containsExactly(insert(1));
        assertThat(kit.output("reverted")).containsExactly(insert(0));
        assertThat(kit.output("sink")).containsExactly(insert(0));
    }

    @Test
    void heldInsertResolvesTablesAtItsPosition() {
        kit.holdInserts(() ->
                kit.executeScript(
                        TABLES
                                + """
                                CREATE TEMPORARY VIEW doubled AS SELECT n * 2 FROM src;
                                INSERT INTO a SELECT * FROM doubled;
                                DROP TEMPORARY VIEW doubled;
                                CREATE DATABASE other;
                                USE other;
                                """));

        kit.table("default_database.src").add(insert(1));

        assertThat(kit.output("default_database.a")).containsExactly(insert(2));
    }

    @Test
    void testConfigOverridesSetAndReset() {
        try (TableKit configured = TableKit.builder().config("pipeline.name", "test").build()) {
            configured.executeScript(
                    "SET 'pipeline.name' = 'script'; RESET 'pipeline.name'; RESET; SET pipeline.name=again");

            assertThat(configured.env().getConfig().getConfiguration().toMap())
                    .containsEntry("pipeline.name", "test");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"BEGIN STATEMENT SET;", "EXECUTE STATEMENT SET BEGIN"})
    void statementSetWritesToAllSinks(String opening) {
        kit.executeScript(
                TABLES
                        + opening
                        + " INSERT INTO a SELECT n FROM src; INSERT INTO b SELECT -n FROM src; END;");

        kit.table("src").add(insert(1));

        assertThat(kit.output("a")).containsExactly(insert(1));
        assertThat(kit.output("b")).containsExactly(insert(-1));
    }

    @Test
    void catalogStatementsWorkAsInFlink() {
        kit.executeScript(
                """
                CREATE DATABASE ${stage};
                USE ${stage};
                CREATE TABLE base (n INT) WITH ('connector' = 'kafka', 'format' = 'json');
                CREATE TABLE draft (twice AS n * 2) WITH ('topic' = 'numbers') LIKE base;
                ALTER TABLE draft ADD label STRING;
                ALTER TABLE draft SET ('topic' = '${topic}');
                ALTER TABLE draft RENAME TO numbers;
                DROP TABLE base;
                CREATE TEMPORARY FUNCTION shout AS '%s';
                CREATE VIEW bigger AS SELECT twice, shout(label) FROM numbers WHERE n > ${limit};
                USE default_database;
                CREATE TEMPORARY TABLE ${stage}_sink (n INT, label STRING) WITH ('connector' = 'jdbc');
                INSERT INTO `${stage}_sink` SELECT * FROM default_catalog.${stage}.bigger;
                """
                        .formatted(Shout.class.getName()));

        kit.table("qa.numbers").add(insert(1, "one"), insert(2, "two"));

        assertThat(kit.output("default_catalog.default_database.qa_sink"))
                .containsExactly(insert(4, "two!"));
    }

    public static class Shout extends ScalarFunction {
        public String eval(String text) {
            return text + "!";
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ctasTableIsReadableByLaterStatements(boolean held) {
        Runnable script =
                () ->
                        kit.executeScript(
                                TABLES
                                        + """
                                        CREATE TABLE doubled WITH ('connector' = 'kafka', 'format' = 'json') AS SELECT n * 2 AS n FROM src;
                                        INSERT INTO a SELECT n + 1 FROM doubled;
                                        """);
        if (held) {
            kit.holdInserts(script);
        } else {
            script.run();
        }

        kit.table("src").add(insert(1));

        assertThat(kit.output("doubled")).containsExactly(insert(2));
        assertThat(kit.output("a")).containsExactly(insert(3));
    }

    @Test
    void recreatedTableStartsEmpty() {
        kit.executeScript(TABLES);
        kit.table("src").add(insert(1));

        kit.executeScript(
                "DROP TABLE src; CREATE TABLE src (s STRING) WITH ('connector' = 'datagen')");
        kit.table("src").add(insert("new"));

        assertThat(query("SELECT * FROM src")).changelog().containsExactly(insert("new"));
    }

    @Test
    void unresolvedVariableFailsOutsideOptions() {
        assertThatThrownBy(() ->
                        kit.executeScript(
                                TABLES + "INSERT INTO a SELECT n FROM src WHERE n > ${least}"))
                .hasMessageContainingAll(":4:43:", "${least}");
    }

    @Test
    void unresolvedVariableFailsInConnectorOption() {
        assertThatThrownBy(() ->
                        kit.executeScript("CREATE TABLE t (n INT) WITH ('connector' = '${kind}')"))
                .hasMessageContaining("${kind}");
    }

    @Test
    void unresolvedVariableFailsInRealConnectorOptions() {
        try (TableKit realKit = TableKit.builder().realConnectors("datagen").build()) {
            assertThatThrownBy(() ->
                            realKit.executeScript(
                                    """
                                    CREATE TABLE t (n INT) WITH ('connector' = 'datagen', 'number-of-rows' = '${rows}');
                                    CREATE TABLE sink (n INT) WITH ('connector' = 'print');
                                    INSERT INTO sink SELECT n FROM t;
                                    """))
                    .hasMessageContaining("the variable ${rows} has no value");
        }
    }

    @Test
    void heldInsertErrorReportsLocationAndCause(@TempDir Path directory) throws IOException {
        Path file =
                Files.writeString(
                        directory.resolve("job.sql"),
                        TABLES + "INSERT INTO a\nSELECT ${limit} + m FROM src;");

        assertThatThrownBy(() -> kit.holdInserts(() -> kit.executeScript(file)))
                .isInstanceOf(ValidationException.class)
                .hasMessageEndingWith("job.sql:5:19: Column 'm' not found in any table");
    }

    @Test
    void missingScriptErrorNamesPath(@TempDir Path directory) {
        assertThatThrownBy(() -> kit.executeScript(directory.resolve("gone.sql")))
                .hasMessageContaining("gone.sql");
        assertThatThrownBy(() -> kit.executeScriptResource("sql/gone.sql"))
                .hasMessageContaining("sql/gone.sql");
    }

    @Test
    void allSubmissionApisCanBeAwaited() throws Exception {
        kit.executeScript(TABLES + "CREATE TABLE c LIKE a;");
        kit.table("src").add(insert(1));

        kit.env().executeSql("INSERT INTO a SELECT n FROM src").await();
        kit.env()
                .createStatementSet()
                .addInsertSql("INSERT INTO b SELECT n + 1 FROM src")
                .execute()
                .await();
        query("SELECT n + 2 FROM src").executeInsert("c").await();

        assertThat(kit.output("a")).containsExactly(insert(1));
        assertThat(kit.output("b")).containsExactly(insert(2));
        assertThat(kit.output("c")).containsExactly(insert(3));
    }

    @Test
    void unawaitedJobProcessesLaterEvents() {
        kit.executeScript(TABLES);
        kit.env().createStatementSet().addInsert("a", query("SELECT n FROM src")).execute();
        query("SELECT n + 1 FROM src").executeInsert("b");

        kit.table("src").add(insert(1));

        assertThat(kit.output("a")).containsExactly(insert(1));
        assertThat(kit.output("b")).containsExactly(insert(2));
    }
}

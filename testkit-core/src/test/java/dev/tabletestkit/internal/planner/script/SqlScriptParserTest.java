package dev.tabletestkit.internal.planner.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.internal.planner.script.ScriptStatement.Reset;
import dev.tabletestkit.internal.planner.script.ScriptStatement.Setting;
import dev.tabletestkit.internal.planner.script.ScriptStatement.Sql;
import dev.tabletestkit.internal.planner.script.ScriptStatement.UnresolvedOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlScriptParserTest {

    @Test
    void splitsGeneratedScriptsIntoOriginalStatements() {
        List<String> fragments =
                List.of(
                        "a",
                        "1 - 2",
                        "4 / 2 * 3",
                        "';'",
                        "'it''s; -- x'",
                        "'/*'",
                        "'\\'",
                        "E'\\';'",
                        "''",
                        "'a\n;b'",
                        "`;`",
                        "`a``;'`",
                        "'`'",
                        "/* ; ' ` */ b",
                        "-- ; ' /*\nc",
                        "// ; `\nd",
                        "/**/ e",
                        "/*+ OPTIONS('k' = '*/;') */* f",
                        "CASE WHEN x THEN y END",
                        "'李雷;'",
                        "SET x");
        List<String> separators =
                List.of("", " ", "\n", "\t", ";", " -- it's; over\n", "/* ; ' */");
        Random random = new Random(4);
        for (int iteration = 0; iteration < 2_000; iteration++) {
            List<String> statements = new ArrayList<>();
            StringBuilder script = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
            for (int remaining = random.nextInt(5); remaining > 0; remaining--) {
                StringBuilder statement = new StringBuilder("SELECT");
                random.ints(random.nextInt(6), 0, fragments.size())
                        .forEach(i -> statement.append(' ').append(fragments.get(i)));
                statements.add(statement.toString());
                script.append(separators.get(random.nextInt(separators.size())))
                        .append(statement)
                        .append(separators.get(random.nextInt(separators.size())))
                        .append(remaining > 1 || random.nextBoolean() ? ";" : "");
            }
            String fileContent =
                    script.toString().replace("\n", random.nextBoolean() ? "\r\n" : "\n");

            assertThat(parseSqlTexts(fileContent, Map.of()))
                    .as("%s", fileContent)
                    .isEqualTo(statements);
        }
    }

    @Test
    void parsesVeryLongLiteralAndIdentifier() {
        String statement = "SELECT '" + "x'';".repeat(100_000) + "' AS " + "y".repeat(100_000);

        assertThat(parseSqlTexts(statement + ";", Map.of())).containsExactly(statement);
    }

    @Test
    void parsesQuotedAndUnquotedSettings() {
        String script =
                """
                SET 'pipeline.name' = 'it''s; mine';
                set table.exec.mini-batch.size=5; SET;
                SET state.checkpoints.dir = s3://bucket/*/a=b; -- shared
                SET table.exec.state.ttl = 1 h /* an hour */;
                SET 'empty' = '';
                RESET 'pipeline.name'; reset table.exec.mini-batch.size; RESET
                """;

        assertThat(SqlScriptParser.parse("job.sql", script, Map.of()))
                .containsExactly(
                        new Setting("pipeline.name", "it's; mine"),
                        new Setting("table.exec.mini-batch.size", "5"),
                        new Setting("state.checkpoints.dir", "s3://bucket/*/a=b"),
                        new Setting("table.exec.state.ttl", "1 h"),
                        new Setting("empty", ""),
                        new Reset(Optional.of("pipeline.name")),
                        new Reset(Optional.of("table.exec.mini-batch.size")),
                        new Reset(Optional.empty()));
    }

    @Test
    void bothFormsOfStatementSetBecomeOneStatement() {
        String body =
                "INSERT INTO a SELECT CASE WHEN x THEN 1 END FROM t;\nINSERT INTO b TABLE t;\nEND";
        String joined = "EXECUTE STATEMENT SET BEGIN\n" + body;

        assertThat(parseSqlTexts("begin statement set; -- two\n" + body + "; USE d", Map.of()))
                .containsExactly(joined, "USE d");
        assertThat(parseSqlTexts(joined + "; USE d", Map.of())).containsExactly(joined, "USE d");
        assertThat(parseSqlTexts("BEGIN STATEMENT SET; END;", Map.of())).isEmpty();
    }

    @Test
    void variableIsEscapedOnlyInsideQuotes() {
        assertThat(
                        parseSqlTexts(
                                "SELECT '${text}', `${text}` /* ${none} */ FROM ${env}_orders WHERE id IN (${ids})",
                                Map.of("text", "a'; `${env}", "env", "prod", "ids", "'a', 'b'")))
                .containsExactly(
                        "SELECT 'a''; `${env}', `a'; ``${env}` /* ${none} */ FROM prod_orders WHERE id IN ('a', 'b')");
        assertThat(
                        SqlScriptParser.parse(
                                "job.sql", "SET 'a' = '${v}'; SET b=${v}", Map.of("v", "1")))
                .containsExactly(new Setting("a", "1"), new Setting("b", "1"));
    }

    @Test
    void unresolvedVariableIsPreservedInOptions() {
        String script =
                """
                CREATE TABLE t (a INT) WITH ('topic' = '${topic}', 'url' = 'db://${host}:${db.port}');
                SELECT * FROM t /*+ OPTIONS('group' = '${env:GROUP}') */;
                ALTER TABLE t SET ('topic' = '${next}')\
                """;
        List<Sql> statements =
                SqlScriptParser.parse("job.sql", script, Map.of()).stream()
                        .map(Sql.class::cast)
                        .toList();

        assertThat(String.join(";\n", parseSqlTexts(script, Map.of()))).isEqualTo(script);
        assertThat(statements)
                .flatMap(Sql::getUnresolvedOptions)
                .containsExactly(
                        new UnresolvedOption("topic", "topic", "job.sql:1:41"),
                        new UnresolvedOption("url", "host", "job.sql:1:66"),
                        new UnresolvedOption("url", "db.port", "job.sql:1:74"),
                        new UnresolvedOption("group", "env:GROUP", "job.sql:2:40"),
                        new UnresolvedOption("topic", "next", "job.sql:3:31"));
        assertThat(statements.get(2).getUnresolvedOptions().get(0).toException())
                .hasMessageStartingWith("job.sql:3:31: the variable ${next} has no value");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    SELECT * FROM ${source}                 | 2:15: the variable ${source} has no value
                    SELECT '${day}'                         | 2:9: the variable ${day} has no value
                    WITH t AS (SELECT '${day}') TABLE t     | 2:20: the variable ${day} has no value
                    CREATE TABLE t WITH ('a' = 'b', ${all}) | 2:33: the variable ${all} has no value
                    CREATE TABLE t WITH () AS SELECT '${x}' | 2:35: the variable ${x} has no value
                    SET 'a' = '${b}'                        | 2:12: the variable ${b} has no value
                    SELECT 'open;                           | 2:8: this string is never closed
                    SELECT `open;                           | 2:8: this backtick is never closed
                    SELECT /* open;                         | 2:8: this comment is never closed
                    BEGIN STATEMENT SET; INSERT INTO a;     | 2:1: this statement set is not terminated
                    EXECUTE STATEMENT SET BEGIN INSERT END; | 2:1: this statement set is not terminated
                    SET 'a' 'b'                             | 2:1: expected SET 'key' = 'value';
                    SET 'a' = 'b' SELECT 1                  | 2:1: expected SET 'key' = 'value';
                    SET a = b~SELECT 1                      | 2:1: expected SET 'key' = 'value';
                    RESET 'a' SELECT 1                      | 2:1: expected RESET 'key';
                    """)
    void parseErrorReportsLocation(String statement, String message) {
        String script = "USE ${db};\r\n" + statement.replace('~', '\n');

        assertThatThrownBy(() ->
                        SqlScriptParser.parse("job.sql", script, Map.of("db", "a_long\nname")))
                .hasMessageStartingWith("job.sql:" + message);
    }

    private static List<String> parseSqlTexts(String script, Map<String, String> variables) {
        return SqlScriptParser.parse("job.sql", script, variables).stream()
                .map(statement -> ((Sql) statement).getText())
                .toList();
    }
}

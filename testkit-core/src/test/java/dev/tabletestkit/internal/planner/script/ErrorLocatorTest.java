package dev.tabletestkit.internal.planner.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.internal.planner.script.ScriptStatement.Sql;
import java.util.Map;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.junit.jupiter.api.Test;

class ErrorLocatorTest {

    @Test
    void errorLocationAccountsForVariablesAndTabs() {
        RuntimeException error =
                captureFailure(
                        """
                        CREATE TABLE t (a INT) WITH ('connector' = 'datagen');
                        -- The view
                        CREATE VIEW v AS
                        \tSELECT ${columns}, nope FROM t;
                        """);

        assertThat(error)
                .isInstanceOf(ValidationException.class)
                .hasMessage("job.sql:4:21: Column 'nope' not found in any table")
                .hasRootCauseMessage("Column 'nope' not found in any table");
    }

    @Test
    void errorInVariableValuePointsToVariable() {
        assertThat(captureFailure("USE default_database; SELECT 1, ${columns}"))
                .hasMessage("job.sql:1:33: Column 'a' not found in any table");
    }

    @Test
    void errorInStatementSetPointsToInsert() {
        assertThat(
                        captureFailure(
                                """
                                CREATE TABLE t (a INT) WITH ('connector' = 'blackhole');
                                BEGIN STATEMENT SET;
                                  INSERT INTO t VALUES (1); -- fine

                                  INSERT INTO t SELECT a FROM missing;
                                END;
                                """))
                .hasMessage("job.sql:5:31: Object 'missing' not found");
    }

    @Test
    void syntaxErrorReportsOnlyFileLocation() {
        assertThat(captureFailure("\n\nCREATE TABLE t (\n  a INT,\n  b INT c INT)"))
                .isInstanceOf(SqlParserException.class)
                .hasMessageStartingWith("job.sql:5:9: Encountered \"c\".")
                .hasMessageNotContaining("line 3");
    }

    @Test
    void reservedWordErrorSuggestsBackticks() {
        assertThat(captureFailure("CREATE VIEW large AS SELECT 1"))
                .hasMessageStartingWith("job.sql:1:13: Encountered \"large\".")
                .hasMessageEndingWith("requires backticks.");
    }

    @Test
    void errorWithoutPositionPointsToStatement() {
        assertThat(captureFailure("-- tidy up\n  DROP TABLE missing;"))
                .hasMessageStartingWith("job.sql:2:3: ")
                .hasMessageContaining("missing");
    }

    @Test
    void syntaxErrorInOptionsOmitsValues() {
        assertThat(captureFailure("CREATE TABLE t (a INT) WITH ('password' : 'hünter2')"))
                .hasMessageStartingWith("job.sql:1:41: Unexpected token in the option list.")
                .hasMessageNotContaining("nter2");
    }

    @Test
    void optionValuesAreRedactedButIdentifiersAreNot() {
        Sql statement =
                (Sql)
                        SqlScriptParser.parse(
                                        "job.sql",
                                        """
                                        CREATE TABLE orders (a INT) WITH ('connector' = 'jdbc', 'table' = 'orders',
                                          'password' = 'hunter2', 'url' = 'db://me:pw@host', 'user' = 'me')
                                        """,
                                        Map.of())
                                .get(0);

        assertThat(
                        statement.addLocation(
                                new IllegalStateException(
                                        "'jdbc' 'orders' hunter2 db://me:pw@host 'me' some")))
                .hasMessage("job.sql:1:1: 'jdbc' 'orders' ****** ****** '******' some");
    }

    private static RuntimeException captureFailure(String script) {
        TableEnvironment env = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        for (ScriptStatement statement :
                SqlScriptParser.parse("job.sql", script, Map.of("columns", "a AS b,\n a AS c"))) {
            Sql sql = (Sql) statement;
            try {
                env.executeSql(sql.getText());
            } catch (RuntimeException e) {
                return sql.addLocation(e);
            }
        }
        throw new AssertionError("The script ran without an error");
    }
}

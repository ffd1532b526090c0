package dev.tabletestkit.assertions;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.assertions.TestChangelogs.assertFails;
import static dev.tabletestkit.assertions.TestChangelogs.schema;
import static dev.tabletestkit.internal.report.model.FailureKind.INVALID_CALL;
import static dev.tabletestkit.internal.report.model.FailureKind.SCHEMA_DIFFERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaAssertTest {

    private static final TableEnvironment ENV =
            TableEnvironment.create(EnvironmentSettings.inStreamingMode());

    private final ResolvedSchema users = schema("id BIGINT NOT NULL, source CHAR(6) NOT NULL");

    private static ResolvedSchema resolveSchema(String ddl) {
        ENV.executeSql("DROP TABLE IF EXISTS t");
        ENV.executeSql("CREATE TABLE t (" + ddl + "\n) WITH ('connector' = 'datagen')");
        return ENV.from("t").getResolvedSchema();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a CHARACTER VARYING, b char varying(3), c CHARACTER(2), d BINARY VARYING, e ARRAY<CHARACTER VARYING(4)>",
                "a int not null, b varchar, c VARBINARY, d CHAR, e DECIMAL, f NUMERIC(5), g INTEGER NULL, h BINARY(2)",
                "`day` DATE, `a, ``b``` STRING COMMENT 'it''s, <here>', 名字 STRING, zone BYTES, _c2 FLOAT",
                "a TIME, b TIMESTAMP, c TIMESTAMP_LTZ(3), d TIMESTAMP(3) WITH LOCAL TIME ZONE, e TIMESTAMP_LTZ",
                "r ROW<zone STRING, `b c` ARRAY<ROW(x INT, y MAP<STRING, DECIMAL(5, 2)>)>> NOT NULL",
                "a INT ARRAY, b MULTISET<VARCHAR>, c ARRAY<INT NOT NULL>, d MAP<INT, ROW<x INT>>",
                "a INT, -- the first, it's\n /* not, this */ b INT -- the last",
                "a INT, b STRING, PRIMARY KEY (b, a) NOT ENFORCED",
                "a INT PRIMARY KEY NOT ENFORCED COMMENT 'key', b INT",
                "a INT, CONSTRAINT pk PRIMARY KEY (a) NOT ENFORCED",
                "a INT, ts TIMESTAMP(3) METADATA FROM 'timestamp' VIRTUAL, WATERMARK FOR ts AS TIMESTAMPADD(SECOND, -1, ts)"
            })
    void parsesDdlLikeFlinkAndPrintsReusableSchema(String ddl) {
        ResolvedSchema schema = resolveSchema(ddl);
        String message =
                catchThrowable(() -> assertThat(schema).hasColumnNames("other")).getMessage();

        assertThat(schema).hasSchema(ddl).hasSchema(message.split("Actual:", 2)[1]);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            textBlock =
                    """
                    id; column `id` has no type
                    id STRNG; unknown type STRNG
                    id ARRAY<STRNG>; unknown type STRNG
                    id INT name STRING; column `id` has no valid type
                    id INT,; unexpected end of the column list
                    id INT, id INT; occurs twice
                    id AS 1; computed column
                    id INT, PRIMARY KEY (other); `other` is not among the columns
                    `id INT; never closed
                    """)
    void rejectsInvalidColumnList(String ddl, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> assertThat(users).hasSchema(ddl))
                .withMessageContaining(cause);
    }

    @Test
    void typeMismatchShowsTypesAndSuggestsModifiers() {
        assertFails(() -> assertThat(users).hasSchema("id BIGINT NOT NULL, source VARCHAR(6)"))
                .hasMessageContainingAll(
                        "expected VARCHAR(6), was CHAR(6) NOT NULL",
                        "ignoringLength() and ignoringNullability()");
        assertFails(() -> assertThat(users).ignoringLength().hasColumn("source", "STRING"))
                .hasMessageNotContaining("ignoringLength()");
        assertFails(() -> assertThat(users).ignoringNullability().hasColumn("source", "STRING"))
                .hasMessageNotContaining("ignoringNullability()");
        assertFails(() ->
                        assertThat(users)
                                .ignoringLength()
                                .ignoringNullability()
                                .hasColumn("id", "INT"))
                .hasMessageNotContaining("ignoring");
        assertThat(users)
                .ignoringLength()
                .ignoringNullability()
                .hasSchema("id BIGINT, source STRING");
    }

    @Test
    void acceptsTypeOfEmptyLiteral() {
        ResolvedSchema empty = ENV.sqlQuery("SELECT '' AS e").getResolvedSchema();

        assertThat(empty).hasSchema("e CHAR(0) NOT NULL");
        assertFails(SCHEMA_DIFFERS, () -> assertThat(empty).hasSchema("e CHAR(0)"))
                .hasFactContaining("difference", "was CHAR(0) NOT NULL");
    }

    @Test
    void listsMissingUnexpectedAndMovedColumns() {
        assertFails(() ->
                        assertThat(schema("a INT, b INT, c INT")).hasSchema("b INT, a INT, d INT"))
                .hasMessageContainingAll(
                        "`d` is missing",
                        "`c` is unexpected",
                        "`a` has moved, expected at position 2, was at 1",
                        "ignoringColumnOrder()");
        assertThat(users)
                .ignoringColumnOrder()
                .hasSchema("source CHAR(6) NOT NULL, id BIGINT NOT NULL");
    }

    @Test
    void reportsPathOfNestedDifference() {
        ResolvedSchema nested =
                schema("r ROW<tags ARRAY<MAP<STRING, INT NOT NULL>>, x INT, y INT>");

        assertFails(() ->
                        assertThat(nested)
                                .ignoringColumnOrder()
                                .hasSchema(
                                        "r ROW<tags ARRAY<MAP<STRING, INT>>, y INT, x INT, z INT>"))
                .hasMessageContainingAll(
                        "`r.tags[][value]` has a different type",
                        "`r.z` is missing",
                        "`r.x` has moved");
        assertThat(nested)
                .ignoringNullability()
                .hasColumn("r", "ROW<tags ARRAY<MAP<STRING, INT>>, x INT, y INT>");
    }

    @Test
    void checksNamesAndSingleColumns() {
        assertThat(users)
                .hasColumnNames("id", "source")
                .hasColumn("id", "BIGINT NOT NULL")
                .hasColumn("id", DataTypes.BIGINT().notNull());

        assertFails(SCHEMA_DIFFERS, () -> assertThat(users).hasColumnNames("source", "id"))
                .hasFactContaining("difference", "has moved");
        assertFails(() -> assertThat(users).hasColumnNames("id", "id", "source"));
        assertFails(SCHEMA_DIFFERS, () -> assertThat(users).hasColumn("ID", "BIGINT NOT NULL"))
                .hasFactContaining("difference", "`ID` is missing");
        assertFails(SCHEMA_DIFFERS, () -> assertThat(users).hasColumn("id", DataTypes.INT()))
                .hasFactContaining("difference", "expected INT, was BIGINT NOT NULL");
    }

    @Test
    void checksKeysAndTimeAttributes() {
        ResolvedSchema events =
                resolveSchema(
                        "id INT PRIMARY KEY NOT ENFORCED, ts TIMESTAMP(3), seen AS PROCTIME(), WATERMARK FOR ts AS ts");

        assertThat(events)
                .hasPrimaryKey("id")
                .hasRowtime("ts")
                .hasColumn("seen", "TIMESTAMP_LTZ(3) NOT NULL *PROCTIME*");
        assertFails(SCHEMA_DIFFERS, () -> assertThat(events).hasPrimaryKey("id", "ts"))
                .hasFactContaining(
                        "difference", "expected the primary key (`id`, `ts`), was (`id`)");
        assertFails(SCHEMA_DIFFERS, () -> assertThat(events).hasRowtime("seen"))
                .hasFactContaining("difference", "`seen` is not a rowtime attribute");
        assertFails(INVALID_CALL, () -> assertThat(events).hasRowtime("other"))
                .hasFact("column", "other");
        assertFails(
                        SCHEMA_DIFFERS,
                        () ->
                                assertThat(users)
                                        .hasSchema(
                                                "id BIGINT, source CHAR(6) NOT NULL, PRIMARY KEY (id) NOT ENFORCED"))
                .hasMessageContainingAll("there is none", "hasUpsertKey");
        assertFails(
                        SCHEMA_DIFFERS,
                        () ->
                                assertThat(schema("ts TIMESTAMP(3)"))
                                        .hasSchema("ts TIMESTAMP(3), WATERMARK FOR ts AS ts"))
                .hasFactContaining("difference", "not a rowtime");
    }
}

package dev.tabletestkit.internal.data.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.utils.print.PrintStyle;
import org.apache.flink.table.utils.print.RowDataToStringConverter;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests parsing of the output of Flink's printer for the result of a real query. */
class FlinkPrintTest {

    private static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");
    private static final String QUERY =
            """
            SELECT s, n, 'x' AS op, CAST(NULL AS INT) AS nothing, TRUE AS yes, X'0aff' AS bin,
              CAST(1.5 AS DECIMAL(10, 3)) AS dec_, CAST(1e21 AS DOUBLE) AS dbl,
              SQRT(-n) AS nan, DATE '2026-03-01' AS d, TIME '10:00:05' AS t,
              TIMESTAMP '2026-03-01 10:00:05.120' AS ts, TO_TIMESTAMP_LTZ(1000, 3) AS ltz,
              INTERVAL '-1-02' YEAR TO MONTH AS ym, INTERVAL '2 10:30:00.5' DAY TO SECOND AS dt,
              ARRAY[n, NULL] AS arr, MAP['k', ARRAY[DATE '2026-03-01', NULL]] AS m,
              ROW(n, 'it''s (ok)', ROW(X'01')) AS r, ms
            FROM (SELECT s, n, COLLECT(n) AS ms
              FROM (VALUES (CAST('李雷 😀 | b' AS STRING), 1), ('', 2), ('wait...', 3)) AS v (s, n)
              GROUP BY s, n)
            """;

    private static ResolvedSchema schema;
    private static List<RowData> data;
    private static RowDataToStringConverter stringConverter;

    @BeforeAll
    static void runQuery() {
        TableEnvironment env = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        env.getConfig().setLocalTimeZone(ZONE);
        env.getConfig().set("parallelism.default", "1");
        TableResultInternal result = (TableResultInternal) env.executeSql(QUERY);
        schema = result.getResolvedSchema();
        stringConverter = result.getRowDataToStringConverter();
        data = CollectionUtil.iteratorToList(result.collectInternal());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void readsEveryTypeAsFlinkPrintsIt(boolean withKinds) {
        DataStructureConverter<Object, Object> converter =
                DataStructureConverters.getConverter(schema.toPhysicalRowDataType());
        converter.open(getClass().getClassLoader());
        String printed = printTable(30, withKinds);

        assertThat(printed).contains("3 rows in set");
        assertThat(parseRows(printed))
                .as("%s", printed)
                .isEqualTo(data.stream().map(converter::toExternal).toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {9, 20})
    void rejectsTruncatedCell(int maxWidth) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> parseRows(printTable(maxWidth, true)))
                .withMessageContaining("print() truncated the value");
    }

    private static String printTable(int maxWidth, boolean withKinds) {
        StringWriter text = new StringWriter();
        PrintStyle.tableauWithTypeInferredColumnWidths(
                        schema, stringConverter, maxWidth, false, withKinds)
                .print(data.iterator(), new PrintWriter(text));
        return text.toString();
    }

    private static List<Row> parseRows(String printed) {
        return TestTypes.parseRows(
                new FixtureRowConverter("result", schema.getColumns(), ZONE), printed);
    }
}

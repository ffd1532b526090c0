package dev.tabletestkit.internal.data.codec;

import static java.time.ZoneOffset.UTC;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;

/** Builds types and converters from DDL, without starting a planner. */
public final class TestTypes {

    private TestTypes() {}

    static LogicalType of(String ddl) {
        return LogicalTypeParser.parse(ddl, TestTypes.class.getClassLoader());
    }

    public static FixtureRowConverter createConverter(String columns) {
        LogicalType row = of("ROW<" + columns + ">");
        List<String> names = LogicalTypeChecks.getFieldNames(row);
        return new FixtureRowConverter(
                "orders",
                IntStream.range(0, names.size())
                        .<Column>mapToObj(i ->
                                Column.physical(
                                        names.get(i),
                                        TypeConversions.fromLogicalToDataType(
                                                row.getChildren().get(i))))
                        .toList(),
                UTC);
    }

    public static List<Row> convertRows(FixtureRowConverter converter, List<Row> input) {
        List<Row> rows = new ArrayList<>();
        converter.convert(input, rows::add);
        return rows;
    }

    public static List<Row> parseRows(FixtureRowConverter converter, String text) {
        List<Row> rows = new ArrayList<>();
        converter.parseTable(text, "", rows::add);
        return rows;
    }
}

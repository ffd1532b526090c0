package dev.tabletestkit.internal.planner.standin;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.DataTypeUtils;

/** Selects a table's columns for each row layout. */
public final class TableColumns {

    private TableColumns() {}

    /** Returns the columns of a fixture row: physical and metadata, in DDL order. */
    public static List<Column> getFixtureColumns(ResolvedSchema schema) {
        return schema.getColumns().stream()
                .filter(column -> !(column instanceof Column.ComputedColumn))
                .toList();
    }

    /** Returns the columns of an output row: physical and persisted metadata, in DDL order. */
    public static List<Column> getOutputColumns(ResolvedSchema schema) {
        return schema.getColumns().stream().filter(Column::isPersisted).toList();
    }

    /** Returns the metadata columns by their keys, in DDL order. */
    static Map<String, Column.MetadataColumn> getMetadataColumns(ResolvedSchema schema) {
        Map<String, Column.MetadataColumn> byKey = new LinkedHashMap<>();
        for (Column column : schema.getColumns()) {
            if (column instanceof Column.MetadataColumn metadata) {
                byKey.put(metadata.getMetadataKey().orElse(metadata.getName()), metadata);
            }
        }
        return byKey;
    }

    /** Returns each declared key with its column's type. */
    static Map<String, DataType> getMetadataTypes(ResolvedSchema schema) {
        Map<String, DataType> types = new LinkedHashMap<>();
        getMetadataColumns(schema)
                .forEach((key, column) -> types.put(key, stripTimeAttribute(column)));
        return types;
    }

    public static RowType toRowType(List<Column> columns) {
        List<RowType.RowField> fields = new ArrayList<>();
        for (Column column : columns) {
            fields.add(
                    new RowType.RowField(
                            column.getName(), stripTimeAttribute(column).getLogicalType()));
        }
        return new RowType(false, fields);
    }

    /** Converts the columns to physical columns without time attributes. */
    public static List<Column> asPhysical(List<Column> columns) {
        return columns.stream()
                .<Column>map(
                        column -> Column.physical(column.getName(), stripTimeAttribute(column)))
                .toList();
    }

    public static List<String> getPrimaryKey(ResolvedSchema schema) {
        return schema.getPrimaryKey().map(UniqueConstraint::getColumns).orElse(List.of());
    }

    /** Returns the type of the table's rowtime attribute, if it has a watermark. */
    public static Optional<LogicalType> findRowtimeType(ResolvedSchema schema) {
        return schema.getWatermarkSpecs().stream()
                .findFirst()
                .flatMap(watermark -> schema.getColumn(watermark.getRowtimeAttribute()))
                .map(column -> stripTimeAttribute(column).getLogicalType());
    }

    private static DataType stripTimeAttribute(Column column) {
        return DataTypeUtils.removeTimeAttribute(column.getDataType());
    }
}

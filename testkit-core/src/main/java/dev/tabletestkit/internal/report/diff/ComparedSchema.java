package dev.tabletestkit.internal.report.diff;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.catalog.WatermarkSpec;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.utils.EncodingUtils;

/**
 * The parts of a schema that checks compare. In an expectation, an empty key or an absent time
 * attribute or clause is not compared.
 *
 * @param columns the types by name, in schema order
 * @param clauses the other column clauses, as DDL text
 */
public record ComparedSchema(
        Map<String, LogicalType> columns,
        List<String> primaryKey,
        Map<String, TimeAttribute> timeAttributes,
        Map<Clause, String> clauses) {
    /** Identifies the METADATA, COMMENT or WATERMARK clause of a column. */
    public record Clause(String column, String keyword) {}

    /** The clause for the primary key's constraint name, which has no column. */
    static final Clause KEY_NAME = new Clause("PRIMARY KEY", "CONSTRAINT");

    public static ComparedSchema ofTypes(Map<String, LogicalType> columns) {
        return new ComparedSchema(columns, List.of(), Map.of(), Map.of());
    }

    static String formatMetadata(String key, boolean virtual) {
        return "METADATA FROM " + quoteLiteral(key) + (virtual ? " VIRTUAL" : "");
    }

    static String formatComment(String text) {
        return "COMMENT " + quoteLiteral(text);
    }

    private static String quoteLiteral(String text) {
        return "'" + EncodingUtils.escapeSingleQuotes(text) + "'";
    }

    /** The kind of a time attribute in a streaming query. */
    public enum TimeAttribute {
        ROWTIME,
        PROCTIME
    }

    public static ComparedSchema of(ResolvedSchema schema) {
        Map<String, LogicalType> columns = new LinkedHashMap<>();
        Map<String, TimeAttribute> timeAttributes = new LinkedHashMap<>();
        Map<Clause, String> clauses = new HashMap<>();
        for (Column column : schema.getColumns()) {
            String name = column.getName();
            if (column instanceof Column.MetadataColumn metadata) {
                String key = metadata.getMetadataKey().orElse(name);
                clauses.put(
                        new Clause(name, "METADATA"), formatMetadata(key, metadata.isVirtual()));
            }
            column.getComment()
                    .ifPresent(
                            text -> clauses.put(new Clause(name, "COMMENT"), formatComment(text)));
            LogicalType type = column.getDataType().getLogicalType();
            columns.put(name, type);
            if (type.is(LogicalTypeFamily.TIMESTAMP) && LogicalTypeChecks.isTimeAttribute(type)) {
                boolean isRowtime = LogicalTypeChecks.isRowtimeAttribute(type);
                timeAttributes.put(
                        name, isRowtime ? TimeAttribute.ROWTIME : TimeAttribute.PROCTIME);
            }
        }
        // In batch mode the type has no rowtime marker, so use the watermark spec.
        for (WatermarkSpec watermark : schema.getWatermarkSpecs()) {
            timeAttributes.put(watermark.getRowtimeAttribute(), TimeAttribute.ROWTIME);
            clauses.put(
                    new Clause(watermark.getRowtimeAttribute(), "WATERMARK"),
                    watermark.getWatermarkExpression().asSummaryString());
        }
        Optional<UniqueConstraint> constraint = schema.getPrimaryKey();
        constraint.ifPresent(
                c -> clauses.put(KEY_NAME, EncodingUtils.escapeIdentifier(c.getName())));
        List<String> key = constraint.map(UniqueConstraint::getColumns).orElse(List.of());
        return new ComparedSchema(columns, key, timeAttributes, clauses);
    }

    public ComparedSchema retainTimeAttributes(Set<String> names) {
        Map<String, TimeAttribute> retained = new LinkedHashMap<>(timeAttributes);
        retained.keySet().retainAll(names);
        return new ComparedSchema(columns, primaryKey, retained, clauses);
    }

    public List<String> getColumnNames() {
        return new ArrayList<>(columns.keySet());
    }

    /** Returns a copy with only the columns in {@code names}. */
    public ComparedSchema selectColumns(Collection<String> names) {
        Map<String, LogicalType> retained = new LinkedHashMap<>(columns);
        retained.keySet().retainAll(names);
        return new ComparedSchema(retained, primaryKey, timeAttributes, clauses);
    }
}

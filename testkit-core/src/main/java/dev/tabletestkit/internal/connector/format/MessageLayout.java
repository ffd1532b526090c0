package dev.tabletestkit.internal.connector.format;

import dev.tabletestkit.internal.connector.profile.ConnectorProfile;
import dev.tabletestkit.internal.util.text.TableHeader;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.DataTypeUtils;

/**
 * Maps a table's physical columns to the key and value of its messages.
 *
 * @param keyPrefix the prefix of the key columns, which the key's field names omit
 * @param tombstones whether a message without a value deletes its key
 */
record MessageLayout(
        RowType physicalType,
        List<Integer> keyIndexes,
        List<Integer> valueIndexes,
        String keyPrefix,
        boolean tombstones)
        implements Serializable {
    static MessageLayout of(ResolvedCatalogTable table, ConnectorProfile.MessageKind messageKind) {
        Map<String, String> options = table.getOptions();
        var schema = table.getResolvedSchema();
        DataType rowType = DataTypeUtils.removeTimeAttribute(schema.toPhysicalRowDataType());
        RowType physicalType = (RowType) rowType.getLogicalType();
        boolean upserts = messageKind == ConnectorProfile.MessageKind.UPSERTS;
        List<String> keyNames = List.of();
        if (upserts) {
            keyNames = schema.getPrimaryKey().map(UniqueConstraint::getColumns).orElse(List.of());
        } else if (options.containsKey("key.fields")) {
            keyNames =
                    Stream.of(options.get("key.fields").split(";", -1)).map(String::strip).toList();
        }
        for (String name : keyNames) {
            if (physicalType.getFieldIndex(name) < 0) {
                throw new ValidationException(
                        "In 'key.fields', "
                                + TableHeader.describeUnknown(name, physicalType.getFieldNames())
                                + ".");
            }
        }
        List<Integer> keyIndexes = keyNames.stream().map(physicalType::getFieldIndex).toList();
        boolean exceptKey = "EXCEPT_KEY".equalsIgnoreCase(options.get("value.fields-include"));
        List<Integer> valueIndexes =
                IntStream.range(0, physicalType.getFieldCount())
                        .boxed()
                        .filter(column -> !exceptKey || !keyIndexes.contains(column))
                        .toList();
        return new MessageLayout(
                physicalType,
                keyIndexes,
                valueIndexes,
                options.getOrDefault("key.fields-prefix", ""),
                upserts);
    }

    DataType getKeyType() {
        List<RowType.RowField> fields =
                keyIndexes.stream()
                        .map(physicalType.getFields()::get)
                        .map(this::stripKeyPrefix)
                        .toList();
        return DataTypes.of(new RowType(false, fields));
    }

    private RowType.RowField stripKeyPrefix(RowType.RowField field) {
        int start = field.getName().startsWith(keyPrefix) ? keyPrefix.length() : 0;
        return new RowType.RowField(field.getName().substring(start), field.getType());
    }

    DataType getValueType() {
        return DataTypes.of(
                new RowType(
                        false, valueIndexes.stream().map(physicalType.getFields()::get).toList()));
    }
}

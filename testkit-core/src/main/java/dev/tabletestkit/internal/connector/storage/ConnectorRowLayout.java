package dev.tabletestkit.internal.connector.storage;

import dev.tabletestkit.internal.data.event.ColumnMapping;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.RowType;

/**
 * The layout of the rows that a table's connector exchanges with Flink.
 *
 * @param type the physical columns, followed by the metadata columns in the connector's types
 * @param metadata one entry per trailing metadata column
 */
public record ConnectorRowLayout(RowType type, List<Metadata> metadata, ZoneId zone)
        implements Serializable {
    /**
     * A metadata column.
     *
     * @param defaultText the value of a string column that must not be NULL, such as the topic
     * @param required whether the table declares the column NOT NULL
     */
    public record Metadata(String key, String defaultText, boolean required)
            implements Serializable {}

    public int getPhysicalCount() {
        return type.getFieldCount() - metadata.size();
    }

    /** Returns the column index of a metadata key, or -1. */
    public int indexOfMetadata(String key) {
        return IntStream.range(0, metadata.size())
                .filter(i -> metadata.get(i).key().equals(key))
                .map(i -> getPhysicalCount() + i)
                .findFirst()
                .orElse(-1);
    }

    /** Creates a mapping of changes to this layout by column name, with metadata casts. */
    public ColumnMapping createMapping() {
        return new ColumnMapping(
                type,
                Set.copyOf(type.getFieldNames().subList(getPhysicalCount(), type.getFieldCount())),
                zone);
    }
}

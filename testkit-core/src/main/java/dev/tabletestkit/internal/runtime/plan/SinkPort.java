package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.connector.storage.TableWriteSpec;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.flink.serialization.SerializedTemplate;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * A planned write to a stand-in or to the kit's result table.
 *
 * @param id identifies this sink across serialized copies
 * @param kinds the row kinds that the sink can receive
 * @param key the upsert key columns, if any
 * @param overwrite non-null for INSERT OVERWRITE
 */
public record SinkPort(
        long id,
        TableId table,
        TableWriteSpec writeSpec,
        Set<RowKind> kinds,
        List<String> key,
        @Nullable Overwrite overwrite,
        ProfileVerificationStatus verification)
        implements SerializedTemplate.SharedAcrossCopies {
    public static SinkPort ofResult(RowType type, Set<RowKind> kinds, List<String> key) {
        return new SinkPort(
                JobPorts.newId(),
                TableId.QUERY_RESULT,
                TableWriteSpec.ofResult(type),
                kinds,
                key,
                null,
                ProfileVerificationStatus.BUILT_IN);
    }

    /** Returns the physical columns, then the persisted metadata columns. */
    public RowType getType() {
        return writeSpec.layout().type();
    }

    /**
     * The data that an INSERT OVERWRITE removes.
     *
     * @param partitionKeys empty if it removes the whole table; otherwise it removes the partitions
     *     that it writes
     * @param staticPartition the partition values in the statement. A fully specified partition is
     *     removed even if no row is written
     */
    public record Overwrite(List<String> partitionKeys, Map<String, String> staticPartition)
            implements Serializable {}

    public boolean isUpdating() {
        return !kinds.equals(Set.of(RowKind.INSERT));
    }
}

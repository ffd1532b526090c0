package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.connector.storage.TableReadSpec;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.flink.serialization.SerializedTemplate;
import java.util.List;
import org.apache.flink.table.types.logical.RowType;

/**
 * A planned lookup in a stand-in.
 *
 * @param id identifies this lookup across serialized copies
 * @param type the type of the returned rows
 * @param lookupKey the indexes in {@code type} of the join key columns
 */
public record LookupPort(
        long id,
        TableReadSpec readSpec,
        RowType type,
        SourcePushDownSpec pushDown,
        List<Integer> lookupKey)
        implements SerializedTemplate.SharedAcrossCopies {
    public TableId table() {
        return readSpec.table();
    }
}

package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.connector.profile.ConnectorAbility;
import dev.tabletestkit.internal.connector.profile.MergePolicy;
import dev.tabletestkit.internal.connector.storage.TableReadSpec;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.flink.serialization.SerializedTemplate;
import java.util.Set;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * A planned scan of a stand-in.
 *
 * @param id identifies this scan across serialized copies
 * @param type the type of the emitted rows
 * @param rowtime the type of the rowtime column, if the table has a watermark
 * @param idleTimeoutMillis 0 if the source has no idle timeout
 * @param abilities the abilities of the real connector's source
 */
public record SourcePort(
        long id,
        TableReadSpec readSpec,
        RowType type,
        SourcePushDownSpec pushDown,
        @Nullable LogicalType rowtime,
        long idleTimeoutMillis,
        Set<ConnectorAbility> abilities,
        ProfileVerificationStatus verification)
        implements SerializedTemplate.SharedAcrossCopies {
    public TableId table() {
        return readSpec.table();
    }

    /** Returns the row kinds that the table declared to the planner. */
    public Set<RowKind> getKinds() {
        return readSpec.kinds();
    }

    /** Returns whether the job was planned to accept changes of this kind. */
    public boolean acceptsKind(RowKind kind) {
        return readSpec.mergePolicy().rule() == MergePolicy.Rule.CHANGES_AS_INSERTS
                || getKinds().contains(toEmittedKind(kind, getKinds()));
    }

    /** Returns the kind that the source emits: an upsert source emits +I as +U. */
    public static RowKind toEmittedKind(RowKind inputKind, Set<RowKind> kinds) {
        return inputKind == RowKind.INSERT && !kinds.contains(inputKind)
                ? RowKind.UPDATE_AFTER
                : inputKind;
    }
}

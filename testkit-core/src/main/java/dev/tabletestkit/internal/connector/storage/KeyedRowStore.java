package dev.tabletestkit.internal.connector.storage;

import dev.tabletestkit.internal.connector.profile.MergePolicy;
import dev.tabletestkit.internal.data.changelog.KeyedMaterializer;
import dev.tabletestkit.internal.data.event.BinaryProjection;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Stores the rows of a keyed table according to its connector's merge policy. */
public final class KeyedRowStore {
    /**
     * The effect of one change on the row with its key.
     *
     * @param before the previous row, or null
     * @param after the new row, or null if it was deleted
     */
    public record Effect(
            RowData key, @Nullable GenericRowData before, @Nullable GenericRowData after) {
        /** Returns the new row, or a DELETE of the previous row. */
        public GenericRowData toUpsert() {
            return after != null
                    ? after
                    : copyWithKind(Objects.requireNonNull(before), RowKind.DELETE);
        }
    }

    private final TableId table;
    private final MergePolicy policy;
    private final BinaryProjection keyProjection;
    private final KeyedMaterializer<RowData, GenericRowData> rows = new KeyedMaterializer<>(true);

    public KeyedRowStore(TableId table, MergePolicy policy, RowType type, List<String> primaryKey) {
        this.table = table;
        this.policy = policy;
        keyProjection = BinaryProjection.ofRowKey(type, primaryKey);
    }

    private IllegalStateException createUnknownRuleError(String reason) {
        return Failure.of(
                        FailureKind.UNSUPPORTED,
                        "The rows of table `{table}` cannot be computed: with these options the '{connector}' connector uses an unsupported merge rule, because {reason}. Check the changelog that is written to it, or list the connector in realConnectors.",
                        table,
                        policy.connector(),
                        reason)
                .toException(IllegalStateException::new);
    }

    /**
     * Applies a change and returns its effect, or empty if the table is unchanged.
     *
     * @param writtenByJob false for a fixture row, which defines the table's content under any rule
     */
    public Optional<Effect> apply(GenericRowData change, boolean writtenByJob) {
        RowData key = keyProjection.project(change);
        GenericRowData before = rows.getLatestRow(key);
        if (policy.rule() == MergePolicy.Rule.UNKNOWN
                && (writtenByJob || (before != null && change.getRowKind() == RowKind.INSERT))) {
            throw createUnknownRuleError(policy.reason());
        }
        MergePolicy.RetractionEffect retraction = policy.getRetractionEffect(change.getRowKind());
        if (retraction != null) {
            return retraction == MergePolicy.RetractionEffect.IGNORED
                            || rows.retractRow(key) == null
                    ? Optional.empty()
                    : Optional.of(new Effect(key, before, null));
        }
        if (before != null && policy.rule() == MergePolicy.Rule.FIRST_ROW) {
            return Optional.empty();
        }
        if (before != null && policy.rule() == MergePolicy.Rule.UNIQUE) {
            throw createUnknownRuleError("it stores multiple rows per key");
        }
        GenericRowData after = copyWithKind(change, RowKind.INSERT);
        if (before != null && policy.rule() == MergePolicy.Rule.PARTIAL_UPDATE) {
            for (int i = 0; i < after.getArity(); i++) {
                after.setField(i, change.isNullAt(i) ? before.getField(i) : change.getField(i));
            }
        }
        rows.addRow(key, after);
        return Optional.of(new Effect(key, before, after));
    }

    public static GenericRowData copyWithKind(GenericRowData row, RowKind kind) {
        GenericRowData copy = new GenericRowData(kind, row.getArity());
        for (int i = 0; i < row.getArity(); i++) {
            copy.setField(i, row.getField(i));
        }
        return copy;
    }
}

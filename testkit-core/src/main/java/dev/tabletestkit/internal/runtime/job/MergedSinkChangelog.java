package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.connector.profile.MergePolicy;
import dev.tabletestkit.internal.connector.storage.KeyedRowStore;
import dev.tabletestkit.internal.data.changelog.ChangelogMaterializer;
import dev.tabletestkit.internal.data.changelog.CompletenessCheck;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.changelog.RowIdentity;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.GenericRowData;
import org.jspecify.annotations.Nullable;

/** The effect of sink writes on a table whose connector merges rows by its own rule. */
final class MergedSinkChangelog {
    private final SinkPort port;
    private final ChangelogBuffer effects;
    private final ChangelogMaterializer materializer;
    private final List<Integer> effectOffsets = new ArrayList<>();
    private @Nullable KeyedRowStore rows;

    MergedSinkChangelog(SinkPort port, ResolvedSchema schema) {
        this.port = port;
        effects = new ChangelogBuffer(RowDataConverter.getRowType(schema));
        materializer =
                new ChangelogMaterializer(RowIdentity.byKey(port.writeSpec().primaryKey(), schema));
    }

    /** Returns the upserts that result from merging {@code writes}. */
    synchronized RecordedChangelog applyWrites(RecordedChangelog writes, ChangelogBuffer written) {
        MergePolicy merge = port.writeSpec().mergePolicy();
        if (rows == null && merge.isKeyed()) {
            rows =
                    new KeyedRowStore(
                            port.table(), merge, effects.getType(), port.writeSpec().primaryKey());
        }
        RowDataConverter converter = RowDataConverter.of(effects.getType());
        for (int i = effectOffsets.size(); i < writes.history().size(); i++) {
            GenericRowData write = converter.toInternal(writes.history().get(i));
            GenericRowData effect = computeEffect(write, merge);
            effectOffsets.add(effects.size());
            if (effect != null) {
                effects.add(effect, written.getCause(i), 0);
            }
        }
        return new RecordedChangelog(
                writes.schema(),
                effects.getRows().subList(0, countEffectsBefore(writes.history().size())),
                countEffectsBefore(writes.start()),
                writes.zone(),
                writes.updating(),
                materializer,
                ((RunTrace) writes.trace()).withBuffer(effects),
                CompletenessCheck.COMPLETE,
                null);
    }

    private @Nullable GenericRowData computeEffect(GenericRowData write, MergePolicy merge) {
        if (rows == null) {
            MergePolicy.RetractionEffect retraction = merge.getRetractionEffect(write.getRowKind());
            return retraction == MergePolicy.RetractionEffect.IGNORED ? null : write;
        }
        return rows.apply(write, true).map(KeyedRowStore.Effect::toUpsert).orElse(null);
    }

    private int countEffectsBefore(int writeIndex) {
        return writeIndex < effectOffsets.size() ? effectOffsets.get(writeIndex) : effects.size();
    }
}

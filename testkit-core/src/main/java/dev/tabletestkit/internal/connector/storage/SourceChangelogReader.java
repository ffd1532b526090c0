package dev.tabletestkit.internal.connector.storage;

import dev.tabletestkit.internal.connector.profile.MergePolicy;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.RowAccessor;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Converts the events of a run into the events that a table's real source would emit.
 *
 * <p>Each scan or lookup has its own instance. It decodes messages, applies the connector's {@link
 * MergePolicy}, and emits only the row kinds that the plan expects.
 */
public final class SourceChangelogReader {
    private final TableReadSpec readSpec;
    private final boolean isLookup;
    private final SourceRecordDecoder decoder;
    private final boolean passThrough;
    private @Nullable KeyedRowStore rowStore;

    /** For a snapshot read, the sequence number of each key's last change before the start. */
    private final Map<RowData, Long> lastInitialChange = new HashMap<>();

    private long initialChangeCount;
    private long changeCount;

    /** A lookup always reads the current row, so it never reads a snapshot. */
    public SourceChangelogReader(TableReadSpec readSpec, boolean isLookup) {
        this.readSpec = readSpec;
        this.isLookup = isLookup;
        decoder = new SourceRecordDecoder(readSpec);
        passThrough =
                decoder.isPassThrough()
                        && readSpec.mergePolicy().rule() == MergePolicy.Rule.APPEND
                        && readSpec.mergePolicy().isStandardChangelog();
    }

    public boolean needsPrescan() {
        return !isLookup && readSpec.isSnapshot();
    }

    /** Scans the events that precede the reader's start, before they are processed. */
    public void prescan(Consumer<Consumer<Event.TableEvent>> priorEvents) {
        KeyedRowStore rows = createRowStore();
        SourceRecordDecoder prescanDecoder = new SourceRecordDecoder(readSpec);
        priorEvents.accept(event -> {
            for (GenericRowData row :
                    readSpec.matchesEvent(event)
                            ? prescanDecoder.decodeEvent(event)
                            : List.<GenericRowData>of()) {
                initialChangeCount++;
                rows.apply(row, event.isWrittenByJob())
                        .ifPresent(
                                effect -> lastInitialChange.put(effect.key(), initialChangeCount));
            }
        });
    }

    private KeyedRowStore createRowStore() {
        return new KeyedRowStore(
                readSpec.table(),
                readSpec.mergePolicy(),
                readSpec.layout().type(),
                readSpec.primaryKey());
    }

    /** Emits the events, if any, that the source produces for the given event. */
    public void processEvent(Event.TableEvent event, Consumer<Event.TableEvent> output) {
        if (!readSpec.matchesEvent(event)) {
            return;
        }
        switch (event) {
            case Event.WatermarkAdvance _, Event.SourceIdle _ -> output.accept(event);
            case Event.Change change when passThrough -> output.accept(change);
            case Event.Change change -> decodeAndMerge(event, change, output);
            case Event.SkippedMessage _ when passThrough -> {}
            case Event.SkippedMessage(TableId table, int number, _) -> {
                RowAccessor empty = RowAccessor.of(new GenericRowData(0));
                RowType type = readSpec.layout().type();
                Event.Change cause =
                        new Event.Change(
                                table, type, RowKind.INSERT, empty, 0, number, null, 0, null);
                decodeAndMerge(event, cause, output);
            }
        }
    }

    private void decodeAndMerge(
            Event.TableEvent event, Event.Change cause, Consumer<Event.TableEvent> output) {
        RowType type = readSpec.layout().type();
        Consumer<GenericRowData> emitter =
                row -> output.accept(cause.withContent(readSpec.table(), type, row));
        for (GenericRowData row : decoder.decodeEvent(event)) {
            mergeChange(row, cause.isWrittenByJob(), emitter);
        }
    }

    private void mergeChange(
            GenericRowData change, boolean writtenByJob, Consumer<GenericRowData> output) {
        MergePolicy policy = readSpec.mergePolicy();
        if (policy.rule() == MergePolicy.Rule.CHANGES_AS_INSERTS) {
            output.accept(KeyedRowStore.copyWithKind(change, RowKind.INSERT));
        } else if (!policy.isKeyed()) {
            // A table that reads an upsert topic as an append log skips its tombstones.
            boolean dropped =
                    policy.getRetractionEffect(change.getRowKind())
                                    == MergePolicy.RetractionEffect.IGNORED
                            || (change.getRowKind() == RowKind.DELETE
                                    && !readSpec.topics().isEmpty()
                                    && !readSpec.kinds().contains(RowKind.DELETE));
            if (!dropped) {
                output.accept(change);
            }
        } else {
            if (rowStore == null) {
                rowStore = createRowStore();
            }
            changeCount++;
            rowStore.apply(change, writtenByJob)
                    .ifPresent(effect -> emitEffect(effect, change.getRowKind(), output));
        }
    }

    private void emitEffect(
            KeyedRowStore.Effect effect, RowKind writtenKind, Consumer<GenericRowData> output) {
        GenericRowData before = effect.before();
        GenericRowData after = effect.after();
        if (needsPrescan()) {
            if (changeCount > initialChangeCount && before != null) {
                throw Failure.of(
                                FailureKind.INVALID_INPUT,
                                "Table `{table}`: a row was replaced or deleted after this job had read it. The '{connector}' connector reads a snapshot at job start, so write the rows before the job starts.",
                                readSpec.table(),
                                readSpec.mergePolicy().connector())
                        .toException(IllegalStateException::new);
            }
            if (after != null && lastInitialChange.getOrDefault(effect.key(), 0L) <= changeCount) {
                output.accept(after);
            }
            return;
        }
        boolean retracts = readSpec.kinds().contains(RowKind.UPDATE_BEFORE);
        if (before != null && (after == null || retracts)) {
            output.accept(
                    KeyedRowStore.copyWithKind(
                            before,
                            retracts && (after != null || writtenKind == RowKind.UPDATE_BEFORE)
                                    ? RowKind.UPDATE_BEFORE
                                    : RowKind.DELETE));
        }
        if (after != null) {
            boolean updates =
                    readSpec.kinds().contains(RowKind.UPDATE_AFTER)
                            && (before != null
                                    || (retracts && writtenKind == RowKind.UPDATE_AFTER));
            output.accept(
                    updates ? KeyedRowStore.copyWithKind(after, RowKind.UPDATE_AFTER) : after);
        }
    }
}

package dev.tabletestkit.internal.data.changelog;

import dev.tabletestkit.internal.util.LazyLists;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * Materializes a changelog incrementally.
 *
 * <p>For each change it records the index of the change that removed its row, so it can return the
 * rows of any prefix of the history. Each change is applied once, even if a test reads the result
 * after every step.
 */
public final class ChangelogMaterializer {
    private static final int NEVER = Integer.MAX_VALUE;

    private final RowIdentity identity;
    private final KeyedMaterializer<CanonicalRow, Integer> indexesById;
    private final Map<CanonicalRow, Integer> latestIndexByUpsertKey = new HashMap<>();
    private int[] removedAt = new int[0];
    private int appliedCount;
    private int danglingIndex = NEVER;

    public ChangelogMaterializer(RowIdentity identity) {
        this.identity = identity;
        indexesById = new KeyedMaterializer<>(!identity.key().isEmpty());
    }

    public RowIdentity getIdentity() {
        return identity;
    }

    /**
     * Returns the indexes, from the changelog's start, of the changes whose rows remain.
     *
     * @throws DanglingRetractionException if a change retracts a missing row
     */
    synchronized List<Integer> materialize(RecordedChangelog changelog) {
        List<Row> history = changelog.history();
        if (!changelog.updating() && identity.key().isEmpty()) {
            return changelog.getChangeIndexes();
        }
        ResultColumns columns =
                identity.key().isEmpty()
                        ? ResultColumns.allOf(changelog)
                        : new ResultColumns(changelog, changelog.getKeyNames());
        while (appliedCount < history.size() && danglingIndex == NEVER) {
            Row change = history.get(appliedCount);
            if (!apply(change.getKind(), columns.toCanonicalRow(columns.project(change)))
                    && !identity.lenient()
                    && !isTombstone(change)) {
                danglingIndex = appliedCount - 1;
            }
        }
        if (danglingIndex < history.size()) {
            throw new DanglingRetractionException(changelog, danglingIndex);
        }
        return getLiveIndexes(changelog.start(), history.size());
    }

    /**
     * Returns the indexes from {@code start} of the rows left after {@code changeCount} changes.
     */
    public List<Integer> getLiveIndexes(int start, int changeCount) {
        int[] liveIndexes =
                IntStream.range(start, changeCount)
                        .filter(i -> removedAt[i] >= changeCount)
                        .toArray();
        return LazyLists.of(liveIndexes.length, i -> liveIndexes[i]);
    }

    /**
     * Applies the next change. Returns false if it retracts a missing row.
     *
     * @param id the change's key, or the whole row if there is no key
     */
    public boolean apply(RowKind kind, CanonicalRow id) {
        if (appliedCount == removedAt.length) {
            removedAt = Arrays.copyOf(removedAt, 2 * appliedCount + 16);
        }
        boolean valid = true;
        if (kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER) {
            add(id);
        } else {
            valid = retract(id);
        }
        appliedCount++;
        return valid;
    }

    private void add(CanonicalRow id) {
        removedAt[appliedCount] = NEVER;
        Integer replacedIndex = indexesById.addRow(id, appliedCount);
        if (replacedIndex != null) {
            removedAt[replacedIndex] = appliedCount;
        }
        RowIdentity.StateExpiryRules expiry = identity.expiryRules();
        if (expiry != null) {
            Integer storedIndex =
                    latestIndexByUpsertKey.put(id.project(expiry.getUpsertKey()), appliedCount);
            if (storedIndex != null
                    && removedAt[storedIndex] == NEVER
                    && expiry.mayHaveExpired(storedIndex, appliedCount)) {
                removedAt[storedIndex] = appliedCount;
            }
        }
    }

    private boolean retract(CanonicalRow id) {
        removedAt[appliedCount] = appliedCount;
        Integer storedIndex = indexesById.retractRow(id);
        // Skip the rows that state expiry has already removed.
        while (storedIndex != null && removedAt[storedIndex] != NEVER) {
            storedIndex = indexesById.retractRow(id);
        }
        RowIdentity.StateExpiryRules expiry = identity.expiryRules();
        if (storedIndex == null && expiry != null) {
            Integer candidate = latestIndexByUpsertKey.get(id.project(expiry.getUpsertKey()));
            if (candidate != null
                    && removedAt[candidate] == NEVER
                    && expiry.mayRetractOtherValues(candidate, appliedCount)) {
                storedIndex = candidate;
            }
        }
        if (storedIndex != null) {
            removedAt[storedIndex] = appliedCount;
        }
        return storedIndex != null;
    }

    /**
     * Returns whether {@code change} is a key-only delete. It needs no earlier row: since 2.1,
     * Flink forwards one from an upsert source even if the key was already deleted.
     */
    private boolean isTombstone(Row change) {
        List<Integer> key = identity.key();
        return change.getKind() == RowKind.DELETE
                && !key.isEmpty()
                && key.size() < change.getArity()
                && IntStream.range(0, change.getArity())
                        .allMatch(i -> key.contains(i) || change.getField(i) == null);
    }
}

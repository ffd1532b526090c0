package dev.tabletestkit.internal.data.changelog;

import java.util.List;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.jspecify.annotations.Nullable;

/**
 * Defines how the changes of one result retract and replace its rows.
 *
 * @param key the indexes of the upsert key columns; if empty, a retraction must match the whole row
 * @param expiryRules non-null once state has expired in a job with no key
 * @param lenient whether retracting a missing row is a no-op, as in a real table. After a crash or
 *     a race, such a retraction is not a bug in the query
 */
public record RowIdentity(
        List<Integer> key, @Nullable StateExpiryRules expiryRules, boolean lenient) {
    public RowIdentity(List<Integer> key, @Nullable StateExpiryRules expiryRules) {
        this(key, expiryRules, false);
    }

    public static final RowIdentity WHOLE_ROW = new RowIdentity(List.of(), null);

    /** Anomalies allowed after state expiry. Arguments are change indexes, earlier first. */
    public interface StateExpiryRules {
        /** Returns the indexes of the query's upsert key; empty if it has at most one row. */
        List<Integer> getUpsertKey();

        /** Returns whether a row's state may have expired, so that its key is reinserted. */
        boolean mayHaveExpired(int writeIndex, int insertIndex);

        /** Returns whether the job may retract a row with values other than it wrote. */
        boolean mayRetractOtherValues(int writeIndex, int retractIndex);
    }

    public static RowIdentity byKey(List<String> key, ResolvedSchema schema) {
        return new RowIdentity(getColumnIndexes(key, schema), null);
    }

    public static List<Integer> getColumnIndexes(List<String> columns, ResolvedSchema schema) {
        return columns.stream().map(schema.getColumnNames()::indexOf).toList();
    }
}

package dev.tabletestkit.internal.data.changelog;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.internal.util.LazyLists;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * The changes that one sink received.
 *
 * @param schema the columns, all physical
 * @param history all changes since the job started; the rows must not be modified
 * @param start the index in {@code history} of the first change; positive after a drain
 * @param zone the session time zone, used to parse and format TIMESTAMP_LTZ
 * @param updating whether the plan can emit row kinds other than {@code +I}
 * @param materializer applies the history; may be shared with longer histories of the sink
 * @param trace the run's diagnostics about the causes of changes
 * @param mergedChangelog supplies the effective changes of a table that has its own merge rule
 */
public record RecordedChangelog(
        ResolvedSchema schema,
        List<Row> history,
        int start,
        ZoneId zone,
        boolean updating,
        ChangelogMaterializer materializer,
        ChangeTrace trace,
        CompletenessCheck completeness,
        @Nullable Supplier<RecordedChangelog> mergedChangelog)
        implements Changelog {
    /** Creates a changelog for a complete result that is read once. */
    public RecordedChangelog(
            ResolvedSchema schema,
            List<Row> history,
            int start,
            ZoneId zone,
            boolean updating,
            List<Integer> key,
            ChangeTrace trace) {
        this(
                schema,
                history,
                start,
                zone,
                updating,
                new ChangelogMaterializer(new RowIdentity(key, null)),
                trace,
                CompletenessCheck.COMPLETE,
                null);
    }

    public RecordedChangelog withCompleteness(CompletenessCheck check) {
        return new RecordedChangelog(
                schema,
                history,
                start,
                zone,
                updating,
                materializer,
                trace,
                check,
                mergedChangelog);
    }

    public RecordedChangelog withMergedChangelog(Supplier<RecordedChangelog> merged) {
        return new RecordedChangelog(
                schema, history, start, zone, updating, materializer, trace, completeness, merged);
    }

    /** Returns the indexes of the upsert key columns, or an empty list if there is no key. */
    public List<Integer> getKeyIndexes() {
        return materializer.getIdentity().key();
    }

    @Override
    public List<Row> changes() {
        return ResultView.ofChanges(this).copyRows();
    }

    @Override
    public List<Row> materialize() {
        return ResultView.ofFinalRows(this).copyRows();
    }

    /** Returns the indexes of this changelog's changes in {@code history}. */
    List<Integer> getChangeIndexes() {
        return LazyLists.of(history.size() - start, i -> start + i);
    }

    public List<String> getKeyNames() {
        return getKeyIndexes().isEmpty()
                ? List.of()
                : getKeyIndexes().stream().map(schema.getColumnNames()::get).toList();
    }

    /** Compares columns and changes, so that two runs with the same output are equal. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RecordedChangelog that
                && schema.equals(that.schema)
                && getCanonicalChanges().equals(that.getCanonicalChanges());
    }

    @Override
    public int hashCode() {
        return getCanonicalChanges().hashCode();
    }

    private List<Map.Entry<RowKind, CanonicalRow>> getCanonicalChanges() {
        ResultColumns columns = ResultColumns.allOf(this);
        return history.subList(start, history.size()).stream()
                .map(change -> Map.entry(change.getKind(), columns.toCanonicalRow(change)))
                .toList();
    }

    @Override
    public String toString() {
        return ResultView.ofChanges(this).formatTable(ResultColumns.allOf(this), Integer.MAX_VALUE);
    }
}

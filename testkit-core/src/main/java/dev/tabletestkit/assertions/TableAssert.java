package dev.tabletestkit.assertions;

import dev.tabletestkit.internal.report.diff.ActualRows;
import dev.tabletestkit.internal.report.diff.RowOptions;
import dev.tabletestkit.internal.session.AssertionSubjects;
import dev.tabletestkit.internal.verification.QuerySubject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.ResolvedSchema;

/**
 * Checks on a {@link Table}.
 *
 * <p>Schema and plan checks run no job. Checks that need rows replay the test's timeline in a
 * separate run and end only that run's input, so the timeline and its live jobs stay open.
 */
public class TableAssert extends AbstractSchemaAssert<TableAssert, Table>
        implements JobAssertions<TableAssert> {

    static final AssertFactory<TableAssert, Table> TYPE =
            new AssertFactory<>(TableAssert.class, Table.class, TableAssert::new);

    /** For AssertJ's soft proxies. Tests call {@link TableKitAssertions}. */
    public TableAssert(Table actual) {
        super(actual, TYPE);
    }

    @Override
    final ResolvedSchema getSchema() {
        return actual.getResolvedSchema();
    }

    @Override
    final Optional<Table> findTable() {
        return Optional.of(actual);
    }

    /** Navigates to the column changes relative to the table that this one derives from. */
    public final ColumnChangesAssert comparedTo(Table before) {
        return navigateToColumnChanges(
                new TableTransformation(before.getResolvedSchema(), before, actual));
    }

    /** Runs the query, and navigates to the changes that a retract sink would receive. */
    public final ChangelogAssert changelog() {
        return ChangelogAssert.navigateFrom(this, () -> getQuery().collectChangelog());
    }

    /**
     * Runs the query, and navigates to the changes that an upsert sink with {@code key} would
     * receive.
     */
    public final ChangelogAssert upsertChangelog(String... key) {
        List<String> columns = RowOptions.validateColumns("upsertChangelog", key);
        return ChangelogAssert.navigateFrom(
                this,
                () -> {
                    ActualRows.requireKnownColumns(
                            "upsertChangelog", columns, "result's", getSchema().getColumnNames());
                    return getQuery().collectUpsertChangelog(columns);
                });
    }

    /** Runs the query, and navigates to the rows that remain once all changes are applied. */
    public final RowsAssert rows() {
        return RowsAssert.navigateFrom(this, () -> getQuery().collectChangelog());
    }

    /**
     * Checks, by planning alone, that the query can emit nothing but inserts.
     *
     * <pre>{@code
     * assertThat(filtered).isInsertOnly(); // passes
     * assertThat(sumPerUser).isInsertOnly(); // fails
     * }</pre>
     */
    public TableAssert isInsertOnly() {
        return runCheck(() -> new PlanChecks(getQuery()).checkInsertOnly());
    }

    /**
     * Checks, by planning alone, that the query can update or delete its rows.
     *
     * <pre>{@code
     * assertThat(sumPerUser).isUpdating(); // passes
     * assertThat(filtered).isUpdating(); // fails
     * }</pre>
     */
    public TableAssert isUpdating() {
        return runCheck(() -> new PlanChecks(getQuery()).checkUpdating());
    }

    /**
     * Checks, by planning alone, that Flink derives these columns, in any order, as an upsert key.
     *
     * <pre>{@code
     * assertThat(sumPerUser).hasUpsertKey("username"); // passes
     * assertThat(sumPerUser).hasUpsertKey("total"); // fails
     * }</pre>
     */
    public TableAssert hasUpsertKey(String... columns) {
        return runCheck(() ->
                new PlanChecks(getQuery())
                        .checkUpsertKey(RowOptions.validateColumns("hasUpsertKey", columns)));
    }

    /** Compares only these columns. A positional row then lists them in this order. */
    public final TableAssert onColumns(String... names) {
        return withModifiers(modifiers.with(modifiers.rows().onColumns(names)));
    }

    /** Compares all but these columns. An expectation may leave them out. */
    public final TableAssert ignoringColumns(String... names) {
        return withModifiers(modifiers.with(modifiers.rows().ignoringColumns(names)));
    }

    /** Lets FLOAT, DOUBLE and DECIMAL values, at any depth, differ by up to {@code absolute}. */
    public final TableAssert withTolerance(double absolute) {
        return withModifiers(modifiers.with(modifiers.rows().withTolerance(absolute)));
    }

    @Override
    public final TableAssert withReplayBudget(int replays) {
        return withModifiers(modifiers.with(modifiers.replays().withBudget(replays)));
    }

    @Override
    public final TableAssert withSeed(long seed) {
        return withModifiers(modifiers.with(modifiers.replays().withSeed(seed)));
    }

    @Override
    public TableAssert isIndependentOfArrivalOrder() {
        return runCheck(() -> createJobChecks().checkArrivalOrder());
    }

    @Override
    public TableAssert isIndependentOfParallelism() {
        return runCheck(() -> createJobChecks().checkParallelism());
    }

    @Override
    public TableAssert survivesRestart() {
        return runCheck(() -> createJobChecks().checkRestart());
    }

    @Override
    public TableAssert releasesStateWithin(Duration limit) {
        return runCheck(() -> createJobChecks().checkStateRelease(limit));
    }

    @Override
    public TableAssert hasDeterministicUpdates() {
        return runCheck(
                () -> PlanChecks.requireDeterministic(getQuery().findNonDeterministicUpdates()));
    }

    @Override
    public TableAssert matchesBatchResult() {
        return runCheck(() -> createJobChecks().checkBatchResult());
    }

    @Override
    public TableAssert matchesClusterResult(int parallelism) {
        return runCheck(() -> createJobChecks().checkClusterResult(parallelism));
    }

    private JobChecks createJobChecks() {
        return new JobChecks(getQuery().prepareReplay(), modifiers);
    }

    private QuerySubject getQuery() {
        return AssertionSubjects.of(actual);
    }
}

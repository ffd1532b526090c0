package dev.tabletestkit.assertions;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.changelog.ResultView;
import java.util.List;
import org.apache.flink.types.RowKind;

/**
 * Checks on a sequence of changes, each with its kind.
 *
 * @param <SELF> the assert's own class
 * @param <ACTUAL> the class of the subject
 */
public abstract class AbstractChangelogAssert<
                SELF extends AbstractChangelogAssert<SELF, ACTUAL>, ACTUAL>
        extends AbstractRowsAssert<SELF, ACTUAL> {

    AbstractChangelogAssert(ACTUAL actual, AssertFactory<SELF, ACTUAL> type) {
        super(actual, type);
    }

    abstract Changelog getChangelog();

    @Override
    final ResultView getResult() {
        return ResultView.ofChanges(getRecordedChangelog());
    }

    /**
     * Compares order only among changes with equal values in {@code columns}. This relaxes {@code
     * containsExactly} and {@code matchesFile}.
     */
    public final SELF perKey(String... columns) {
        return withModifiers(modifiers.with(modifiers.rows().perKey(columns)));
    }

    /**
     * Checks the sequence of kinds, whatever the values.
     *
     * <pre>{@code
     * assertThat(twoInserts).hasKindsExactly(INSERT, INSERT); // passes
     * assertThat(twoInserts).hasKindsExactly(INSERT); // fails
     * }</pre>
     */
    public SELF hasKindsExactly(RowKind... kinds) {
        return runCheck(() -> createRowChecks().checkKinds(List.of(kinds)));
    }

    /**
     * Checks how many input rows the job has dropped as late so far.
     *
     * <pre>{@code
     * assertThat(windowsWithOneLateRow).hasDroppedLateRows(1); // passes
     * assertThat(windowsWithOneLateRow).hasDroppedLateRows(0); // fails
     * }</pre>
     */
    public SELF hasDroppedLateRows(int count) {
        return runCheck(() -> createRowChecks().checkDroppedLateRows(count));
    }

    /**
     * Navigates to the rows that remain once all changes are applied. Fails if a change retracts a
     * row that does not exist.
     */
    public final RowsAssert rows() {
        return RowsAssert.navigateFrom(this, this::getRecordedChangelog);
    }

    private RecordedChangelog getRecordedChangelog() {
        return (RecordedChangelog) getChangelog();
    }
}

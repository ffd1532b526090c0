package dev.tabletestkit.internal.verification;

import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import java.util.List;
import java.util.Set;

/**
 * The query under test, as used by assertions. A run that could only pass vacuously throws an
 * {@link AssertionError} with the reason.
 */
public interface QuerySubject {

    /** Returns whether the plan can emit row kinds other than {@code +I}. Runs no job. */
    boolean isUpdating();

    /** Returns the upsert keys of the result. Runs no job. */
    List<List<String>> getUpsertKeys();

    /** Returns the columns that a downstream query can use as time attributes. Runs no job. */
    Set<String> getTimeAttributes();

    /** Returns Flink's warnings about non-deterministic updates. Runs no job. */
    List<String> findNonDeterministicUpdates();

    /** Runs the query to the end of input, into a sink that accepts all row kinds. */
    default RecordedChangelog collectChangelog() {
        return collectUpsertChangelog(List.of());
    }

    /** Runs the query to the end of input, into an upsert sink keyed by {@code key}. */
    RecordedChangelog collectUpsertChangelog(List<String> key);

    /** Prepares the query for the replay checks. */
    Replayable prepareReplay();
}

package dev.tabletestkit.internal.verification;

import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import java.util.List;
import java.util.function.Predicate;

/** An old and a new version of the jobs that write a table, and their shared timeline. */
public interface Upgradable {
    List<Replayable.Step> getSteps();

    /**
     * Runs the old version for {@code position} steps, restores the new version from its savepoint,
     * and returns the new version's changes.
     */
    RecordedChangelog runWithUpgrade(int position);

    /**
     * Runs the new version from the start, restarts it after {@code position} steps, and returns
     * the changes after the restart.
     */
    RecordedChangelog runNewVersionOnly(int position);

    /** Returns the stateful operators of the new version that would restore no state. */
    List<String> findUnrestoredOperators();

    /** Fails as inconclusive if the result of {@code passes} depends on unknown push-downs. */
    void requireConclusive(Predicate<Upgradable> passes);
}

package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.changelog.RowIdentity;
import dev.tabletestkit.internal.runtime.direct.ExecutionRecorder;
import dev.tabletestkit.internal.runtime.direct.StateExpiry;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Determines whether a query's state expired between two of its changes. */
record StateExpiryHistory(Job query, ChangelogBuffer changes, Optional<List<Integer>> key)
        implements RowIdentity.StateExpiryRules {
    static boolean hasExpiries(Job job) {
        return !getExpiries(job).isEmpty();
    }

    private static List<StateExpiry> getExpiries(Job job) {
        return job.findRecorder().map(ExecutionRecorder::getExpiries).orElse(List.of());
    }

    boolean hasKey() {
        return key.isPresent();
    }

    @Override
    public List<Integer> getUpsertKey() {
        return key.orElseThrow();
    }

    @Override
    public boolean mayHaveExpired(int written, int inserted) {
        return hasExpiryBetween(written, inserted, expiry -> true);
    }

    @Override
    public boolean mayRetractOtherValues(int written, int retracted) {
        return hasExpiryBetween(written, retracted, StateExpiry::changesRetractions);
    }

    private boolean hasExpiryBetween(int first, int second, Predicate<StateExpiry> filter) {
        List<StateExpiry> expiries = getExpiries(query);
        long from = changes.getTime(first);
        // The comparator never returns 0, so the search finds the first later expiry.
        int start =
                -1
                        - Collections.binarySearch(
                                expiries,
                                new StateExpiry(from, false, Set.of()),
                                (candidate, probe) -> candidate.time() <= probe.time() ? -1 : 1);
        return expiries.subList(start, expiries.size()).stream()
                .takeWhile(expiry -> expiry.time() <= changes.getTime(second))
                .anyMatch(filter);
    }
}

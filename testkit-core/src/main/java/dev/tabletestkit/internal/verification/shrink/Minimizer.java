package dev.tabletestkit.internal.verification.shrink;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** Holds the smallest failing candidate, and replaces it with each smaller one that fails. */
public final class Minimizer<C> {
    private static final int MAX_REMOVAL_ATTEMPTS = 500;

    private final Predicate<C> fails;
    private C smallest;

    public Minimizer(C failing, Predicate<C> fails) {
        this.smallest = failing;
        this.fails = fails;
    }

    public C getSmallest() {
        return smallest;
    }

    /** Returns whether {@code candidate} fails, in which case it becomes the smallest. */
    public boolean tryCandidate(C candidate) {
        boolean failed = fails.test(candidate);
        smallest = failed ? candidate : smallest;
        return failed;
    }

    /** Binary-searches for the largest reduction, up to {@code maxReduction}, that still fails. */
    public void bisect(int maxReduction, IntFunction<C> reduceBy) {
        int reduction = 0;
        for (int step = Integer.highestOneBit(maxReduction); step > 0; step /= 2) {
            int next = reduction + step;
            if (next <= maxReduction && tryCandidate(reduceBy.apply(next))) {
                reduction = next;
            }
        }
    }

    /** Removes ever smaller chunks, until no element can be removed or attempts run out. */
    public static <E> void removeElements(Minimizer<List<E>> list) {
        int attempts = 0;
        int chunkSize = Math.max(1, list.smallest.size() / 2);
        while (true) {
            int sizeBefore = list.smallest.size();
            int from = 0;
            while (from < list.smallest.size() && attempts++ < MAX_REMOVAL_ATTEMPTS) {
                List<E> candidate = new ArrayList<>(list.smallest);
                candidate.subList(from, Math.min(candidate.size(), from + chunkSize)).clear();
                from += list.tryCandidate(candidate) ? 0 : chunkSize;
            }
            if (chunkSize == 1 && list.smallest.size() == sizeBefore) {
                return;
            }
            chunkSize = Math.max(1, chunkSize / 2);
        }
    }
}

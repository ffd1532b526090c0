package dev.tabletestkit.internal.verification.replay;

import dev.tabletestkit.internal.verification.Replayable.Step;
import dev.tabletestkit.internal.verification.shrink.Minimizer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Covers all {@code points} in {@code stride} replays, each of which interrupts the job at every
 * {@code stride}-th point.
 *
 * @param points in ascending order of {@code position}
 */
record InterruptionPoints<P>(List<P> points, int stride, ToIntFunction<P> position) {

    /**
     * Returns up to {@code limit} evenly spread step counts, from 1 and ascending. Positions with
     * rows on both sides have priority, since they expose the most failures.
     */
    static List<Integer> selectPositions(List<Step> steps, int limit) {
        List<Boolean> isChange = steps.stream().map(Step::isChange).toList();
        int first = isChange.indexOf(true);
        int last = isChange.lastIndexOf(true);
        List<Integer> chosen = new ArrayList<>();
        for (boolean isBetweenRows : List.of(true, false)) {
            int[] candidates =
                    IntStream.rangeClosed(1, steps.size())
                            .filter(index -> isBetweenRows == (first < index && index <= last))
                            .toArray();
            int count = Math.min(candidates.length, limit - chosen.size());
            for (long i = 0; i < count; i++) {
                chosen.add(candidates[(int) ((2 * i + 1) * candidates.length / (2L * count))]);
            }
        }
        return chosen.stream().sorted().toList();
    }

    Stream<List<P>> generateGroups() {
        return IntStream.range(0, Math.min(stride, points.size())).mapToObj(this::getGroup);
    }

    private List<P> getGroup(int start) {
        IntStream indexes = IntStream.iterate(start, i -> i < points.size(), i -> i + stride);
        return indexes.mapToObj(points::get).toList();
    }

    /** Reduces a failing group to the earliest failing point, and earlier ones that it requires. */
    void minimizeGroup(Minimizer<List<P>> minimizer) {
        int failingIndex = points.indexOf(minimizer.getSmallest().getFirst());
        removeSuffix(minimizer);
        for (List<P> group : generateGroups().skip(failingIndex + 1L).toList()) {
            int end = position.applyAsInt(minimizer.getSmallest().getLast());
            List<P> earlier = group.stream().filter(it -> position.applyAsInt(it) < end).toList();
            if (!earlier.isEmpty() && minimizer.tryCandidate(earlier)) {
                removeSuffix(minimizer);
            }
        }
        List<P> earliest = minimizer.getSmallest();
        if (earliest.size() > 1 && !minimizer.tryCandidate(List.of(earliest.getLast()))) {
            Minimizer.removeElements(minimizer);
        }
    }

    private void removeSuffix(Minimizer<List<P>> minimizer) {
        List<P> group = minimizer.getSmallest();
        minimizer.bisect(group.size() - 1, count -> group.subList(0, group.size() - count));
    }
}

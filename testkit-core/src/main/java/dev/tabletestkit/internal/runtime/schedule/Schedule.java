package dev.tabletestkit.internal.runtime.schedule;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which non-empty channel each input gate reads next. Every choice is possible on a
 * cluster.
 */
public sealed interface Schedule {
    Schedule IN_ORDER = new DelaySubtask(null);

    /** Returns the selector for one run. It is called with two or more queues. */
    Function<List<ChannelQueue>, ChannelQueue> createSelector(ScheduleStatistics statistics);

    /** Keeps event order, except that one subtask's output is delayed as long as possible. */
    record DelaySubtask(@Nullable ChannelOrigin delayed) implements Schedule {
        @Override
        public Function<List<ChannelQueue>, ChannelQueue> createSelector(
                ScheduleStatistics statistics) {
            return queues ->
                    queues.stream()
                            .filter(queue -> !queue.origin.equals(delayed))
                            .min(ChannelQueue.BY_HEAD)
                            .orElseThrow();
        }
    }

    /**
     * Drains each lane to its end before the next. The two directions together deliver any two rows
     * of different lanes in both orders.
     */
    record LaneByLane(boolean reversed) implements Schedule {
        @Override
        public Function<List<ChannelQueue>, ChannelQueue> createSelector(
                ScheduleStatistics statistics) {
            return reversed ? List::getLast : List::getFirst;
        }
    }

    /** Selects channels at random, in bursts that model network buffers. */
    record RandomBursts(long seed) implements Schedule {
        @Override
        public Function<List<ChannelQueue>, ChannelQueue> createSelector(
                ScheduleStatistics statistics) {
            SplittableRandom random = new SplittableRandom(seed);
            double stayProbability = random.nextDouble(0.9);
            AtomicReference<@Nullable ChannelQueue> last = new AtomicReference<>();
            return queues -> {
                ChannelQueue previous = last.get();
                ChannelQueue next =
                        previous != null
                                        && queues.contains(previous)
                                        && random.nextDouble() < stayProbability
                                ? previous
                                : queues.get(random.nextInt(queues.size()));
                last.set(next);
                return next;
            };
        }
    }

    /**
     * One path through the tree of all row interleavings. After its last choice it selects the
     * earliest row. Watermarks are never delayed.
     */
    record Path(List<Integer> choices) implements Schedule {
        public static final Path FIRST = new Path(List.of());

        @Override
        public Function<List<ChannelQueue>, ChannelQueue> createSelector(
                ScheduleStatistics statistics) {
            return queues -> {
                List<ChannelQueue> sorted = queues.stream().sorted(ChannelQueue.BY_HEAD).toList();
                return sorted.stream()
                        .filter(queue -> queue.peekHead().row() == null)
                        .findFirst()
                        .orElseGet(() -> {
                            statistics.branchCounts.add(queues.size());
                            return sorted.get(
                                    Math.min(
                                            getChoiceAt(statistics.branchCounts.size() - 1),
                                            queues.size() - 1));
                        });
            };
        }

        private int getChoiceAt(int depth) {
            return depth < choices.size() ? choices.get(depth) : 0;
        }

        /** Returns the next path in depth-first order, given the statistics of this path's run. */
        public Optional<Path> findNext(ScheduleStatistics statistics) {
            for (int depth = statistics.branchCounts.size() - 1; depth >= 0; depth--) {
                if (getChoiceAt(depth) + 1 < statistics.branchCounts.get(depth)) {
                    int branchDepth = depth;
                    return Optional.of(
                            new Path(
                                    IntStream.rangeClosed(0, branchDepth)
                                            .map(i -> getChoiceAt(i) + (i == branchDepth ? 1 : 0))
                                            .boxed()
                                            .toList()));
                }
            }
            return Optional.empty();
        }
    }
}

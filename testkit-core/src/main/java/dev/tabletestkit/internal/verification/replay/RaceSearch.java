package dev.tabletestkit.internal.verification.replay;

import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import dev.tabletestkit.internal.runtime.schedule.ParallelismConfig;
import dev.tabletestkit.internal.runtime.schedule.ParallelismConfigSelector;
import dev.tabletestkit.internal.runtime.schedule.ParallelismConfigSelector.SelectedConfigs;
import dev.tabletestkit.internal.runtime.schedule.Schedule;
import dev.tabletestkit.internal.runtime.schedule.ScheduleEnumerator;
import dev.tabletestkit.internal.verification.Replayable;
import dev.tabletestkit.internal.verification.Replayable.Step;
import dev.tabletestkit.internal.verification.search.Baseline;
import dev.tabletestkit.internal.verification.search.Search;
import dev.tabletestkit.internal.verification.search.Search.Counterexample;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generates parallelism settings and schedules for one search over {@code steps}. */
final class RaceSearch {
    /** More configurations than this would leave too few schedules for each. */
    private static final int MAX_ENUMERATED_CONFIGS = 8;

    /** One parallel execution. {@code scheduler} collects its statistics, and is used once. */
    record Race(
            List<Step> steps,
            ParallelismConfig config,
            Schedule schedule,
            ChannelScheduler scheduler) {}

    private final List<Step> steps;
    private final Search<Race> search;
    private final long seed;

    RaceSearch(Replayable replayable, List<Step> steps, Baseline baseline, ReplayOptions options) {
        this.steps = steps;
        this.seed = options.seed();
        Function<Race, RecordedChangelog> run =
                race -> replayable.runParallel(steps, race.config(), race.scheduler());
        int budget = options.budget().orElse(Integer.MAX_VALUE);
        search = new Search<>(budget, race -> baseline.compareWith(() -> run.apply(race)));
    }

    Optional<Counterexample<Race>> replay(ParallelismConfig config, Schedule schedule) {
        return search.replay(createRace(config, schedule));
    }

    /** Selects configurations for the rows and keys of a run that keeps the order of the events. */
    SelectedConfigs selectConfigs(ParallelismConfig first) {
        Race inOrder = createRace(first, Schedule.IN_ORDER);
        var _ = search.replay(inOrder);
        var statistics = inOrder.scheduler().getStatistics();
        return new ParallelismConfigSelector(statistics, Step.countChanges(steps))
                .selectAfter(first);
    }

    /**
     * Calls {@link #enumerateSchedules}, and then drains the channels of each required
     * configuration in both directions, so that any two rows that it separates arrive in both
     * orders.
     */
    Optional<Counterexample<Race>> findRace(SelectedConfigs configs, int explorationBudget) {
        Stream<Race> bothDirections =
                IntStream.range(0, 2 * configs.required().size())
                        .mapToObj(i ->
                                createRace(
                                        configs.required().get(i / 2),
                                        new Schedule.LaneByLane(i % 2 == 0)));
        return enumerateSchedules(configs, explorationBudget)
                .or(() -> search.findFirst(bothDirections));
    }

    /**
     * Enumerates schedules for each configuration, round-robin. If that cannot be exhaustive, at
     * least a quarter of {@code budget} goes to random sampling.
     */
    Optional<Counterexample<Race>> enumerateSchedules(SelectedConfigs configs, int budget) {
        var required = configs.required().stream().limit(MAX_ENUMERATED_CONFIGS);
        var enumerators = new ArrayList<>(required.map(ScheduleEnumerator::new).toList());
        Deque<ScheduleEnumerator> active = new ArrayDeque<>(enumerators);
        Deque<ParallelismConfig> optionalConfigs = new ArrayDeque<>(configs.optional());
        int budgetPerConfig = budget / 2 / enumerators.size();
        Stream<Race> enumerated =
                IntStream.range(0, budget - budget / 4)
                        .takeWhile(_ -> !active.isEmpty())
                        .mapToObj(_ -> active.element())
                        .map(next -> createRace(next.getParallelismConfig(), next.nextSchedule()));
        Consumer<Race> advance =
                race -> {
                    ScheduleEnumerator current = active.remove();
                    current.recordResult(
                            race.schedule(), race.scheduler().getStatistics(), budgetPerConfig);
                    if (!current.isExhausted()) {
                        active.add(current);
                    }
                    if (active.isEmpty()
                            && !optionalConfigs.isEmpty()
                            && enumerators.stream().allMatch(ScheduleEnumerator::isComplete)) {
                        active.add(new ScheduleEnumerator(optionalConfigs.remove()));
                        enumerators.addAll(active);
                    }
                };
        return search.findFirst(enumerated, advance).or(() -> sampleSchedules(enumerators, budget));
    }

    /** Favors lower parallelism, since the cost of a run grows with its subtasks. */
    private Optional<Counterexample<Race>> sampleSchedules(
            List<ScheduleEnumerator> enumerators, int budget) {
        var incomplete = enumerators.stream().filter(enumerator -> !enumerator.isComplete());
        var configs = incomplete.map(ScheduleEnumerator::getParallelismConfig).toList();
        Random random = new Random(seed);
        Supplier<Race> next =
                () -> {
                    ParallelismConfig first = configs.get(random.nextInt(configs.size()));
                    ParallelismConfig second = configs.get(random.nextInt(configs.size()));
                    Schedule schedule = new Schedule.RandomBursts(random.nextLong());
                    return createRace(
                            first.parallelism() <= second.parallelism() ? first : second, schedule);
                };
        int sampleSize = configs.isEmpty() ? 0 : budget - search.getReplayCount();
        return search.findFirst(Stream.generate(next).limit(sampleSize));
    }

    private Race createRace(ParallelismConfig config, Schedule schedule) {
        return new Race(steps, config, schedule, new ChannelScheduler(schedule, null));
    }
}

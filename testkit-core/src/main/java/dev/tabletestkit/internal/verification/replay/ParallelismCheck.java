package dev.tabletestkit.internal.verification.replay;

import dev.tabletestkit.internal.report.diff.RowOptions;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.runtime.schedule.ParallelismConfig;
import dev.tabletestkit.internal.runtime.schedule.ParallelismConfigSelector.SelectedConfigs;
import dev.tabletestkit.internal.verification.Replayable;
import dev.tabletestkit.internal.verification.Replayable.Step;
import dev.tabletestkit.internal.verification.replay.RaceSearch.Race;
import dev.tabletestkit.internal.verification.search.Baseline;
import dev.tabletestkit.internal.verification.search.Divergence;
import dev.tabletestkit.internal.verification.search.Search;
import dev.tabletestkit.internal.verification.search.Search.Counterexample;
import dev.tabletestkit.internal.verification.shrink.Minimizer;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Searches for a key distribution and a channel schedule that change a job's final rows. */
public record ParallelismCheck(
        Replayable replayable, RowOptions options, ReplayOptions replayOptions) {
    private static final int DEFAULT_BUDGET = 80;
    private static final int BUDGET_PER_SHRINK = 16;

    public void run() {
        List<Step> steps = replayable.getSteps();
        Baseline baseline = new Baseline(() -> replayable.runSteps(steps), options);
        ReplayFailures.requireChanges(steps, "isIndependentOfParallelism");
        RaceSearch search = new RaceSearch(replayable, steps, baseline, replayOptions);
        SelectedConfigs configs = search.selectConfigs(ParallelismConfig.of(2));
        int requiredBudget = 2 * configs.required().size();
        int budget = replayOptions.budget().orElse(DEFAULT_BUDGET + requiredBudget);
        var found = search.findRace(configs, Math.max(0, budget - requiredBudget));
        if (found.isPresent()) {
            Function<List<Step>, Optional<Counterexample<Race>>> reproduce =
                    kept -> reproduce(found.get().candidate(), kept);
            var minimal =
                    Search.minimizeCounterexample(
                            found.get(), steps, Minimizer::removeElements, reproduce);
            Failure.Builder failure = RaceFailure.create(replayable, findSimplestRace(minimal));
            throw ReplayFailures.addSeed(failure, found.get(), replayOptions.seed()).toError();
        }
        baseline.requireOutput();
        if (budget < requiredBudget) {
            throw ReplayFailures.createBudgetError(budget, requiredBudget);
        }
    }

    /** Fewer rows are partitioned differently, so the race may need another schedule. */
    private Optional<Counterexample<Race>> reproduce(Race race, List<Step> kept) {
        if (!replayable.hasValidRetractions(kept)) {
            return Optional.empty();
        }
        Baseline baseline = new Baseline(() -> replayable.runSteps(kept), options);
        var unlimited = replayOptions.withBudget(Integer.MAX_VALUE);
        var search = new RaceSearch(replayable, kept, baseline, unlimited);
        return search.replay(race.config(), race.schedule())
                .or(() -> search.findRace(search.selectConfigs(race.config()), BUDGET_PER_SHRINK));
    }

    /** Searches again from the fewest subtasks and reorderings, for the shortest report. */
    private Counterexample<Race> findSimplestRace(Counterexample<Race> found) {
        Divergence divergence = found.divergence();
        List<Step> steps = found.candidate().steps();
        var unlimited = replayOptions.withBudget(Integer.MAX_VALUE);
        var search = new RaceSearch(replayable, steps, divergence.baseline(), unlimited);
        return search.enumerateSchedules(
                        search.selectConfigs(ParallelismConfig.of(2)), DEFAULT_BUDGET)
                .filter(other -> other.divergence().isSameType(divergence))
                .orElse(found);
    }
}

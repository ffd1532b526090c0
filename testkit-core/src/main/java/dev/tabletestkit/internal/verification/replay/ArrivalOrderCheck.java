package dev.tabletestkit.internal.verification.replay;

import dev.tabletestkit.internal.report.diff.RowOptions;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.verification.Replayable;
import dev.tabletestkit.internal.verification.Replayable.Step;
import dev.tabletestkit.internal.verification.search.Baseline;
import dev.tabletestkit.internal.verification.search.Search;
import dev.tabletestkit.internal.verification.search.Search.Counterexample;
import dev.tabletestkit.internal.verification.shrink.Minimizer;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Searches for an interleaving of the input tables that changes a query's final rows. */
public record ArrivalOrderCheck(
        Replayable replayable, RowOptions options, ReplayOptions replayOptions) {
    private static final int DEFAULT_BUDGET = 200;

    public void run() {
        List<Step> steps = replayable.getSteps();
        Baseline baseline = new Baseline(() -> replayable.runSteps(steps), options);
        ReplayFailures.requireChanges(steps, "isIndependentOfArrivalOrder");
        int budget = replayOptions.budget().orElse(DEFAULT_BUDGET);
        var orders =
                new InterleavingGenerator(steps).generateAlternatives(budget, replayOptions.seed());
        var found = createSearch(baseline, budget).findFirst(orders);
        if (found.isPresent()) {
            List<Step> order = found.get().candidate();
            Function<List<Step>, Optional<Counterexample<List<Step>>>> reproduce =
                    kept -> reproduce(kept, retainSteps(order, kept));
            var minimal =
                    Search.minimizeCounterexample(
                            found.get(), steps, Minimizer::removeElements, reproduce);
            throw createError(steps, minimal);
        }
        baseline.requireOutput();
    }

    private Search<List<Step>> createSearch(Baseline baseline, int budget) {
        return new Search<>(
                budget, order -> baseline.compareWith(() -> replayable.runSteps(order)));
    }

    private Optional<Counterexample<List<Step>>> reproduce(List<Step> original, List<Step> other) {
        if (other.equals(original)) {
            return Optional.empty();
        }
        Baseline baseline = new Baseline(() -> replayable.runSteps(original), options);
        return createSearch(baseline, 1).replay(other);
    }

    private static List<Step> retainSteps(List<Step> order, List<Step> kept) {
        Set<Step> keptSet = Collections.newSetFromMap(new IdentityHashMap<>());
        keptSet.addAll(kept);
        return order.stream().filter(keptSet::contains).toList();
    }

    private AssertionError createError(List<Step> steps, Counterexample<List<Step>> found) {
        List<Step> original = retainSteps(steps, found.candidate());
        FailureKind kind = FailureKind.DEPENDS_ON_ARRIVAL_ORDER;
        var failure = ReplayFailures.ofDependence(kind, "the arrival order", original, steps);
        failure.fact("Order A, as written:\n{orderA}", ReplayFailures.formatSteps(original));
        failure.fact("Order B:\n{orderB}", ReplayFailures.formatSteps(found.candidate()));
        found.divergence().addWithResults(failure, "in A", "in B");
        return ReplayFailures.addSeed(failure, found, replayOptions.seed()).toError();
    }
}

package dev.tabletestkit.internal.verification.search;

import dev.tabletestkit.internal.runtime.scenario.RunOutcome;
import dev.tabletestkit.internal.verification.shrink.Minimizer;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Searches for a candidate whose replay diverges from a {@link Baseline}, and minimizes it.
 *
 * <p>A check supplies a lazy stream of candidates, and a function that runs one and compares it
 * with the baseline. {@link #findFirst} counts the replays of all its calls against one budget.
 * {@link #minimizeCounterexample} is not counted, and accepts only the same type of {@link
 * Divergence}. It skips a candidate that is invalid or whose baseline fails; any other exception
 * propagates.
 *
 * @param <C> what varies between replays, such as an arrival order or a list of restart positions
 */
public final class Search<C> {
    /** {@code replayNumber} is the 1-based number of the replay that first diverged. */
    public record Counterexample<C>(C candidate, Divergence divergence, int replayNumber) {}

    private final int budget;
    private final Function<C, Optional<Divergence>> compare;
    private int replayCount;

    public Search(int budget, Function<C, Optional<Divergence>> compare) {
        this.budget = budget;
        this.compare = compare;
    }

    public int getReplayCount() {
        return replayCount;
    }

    /** Returns the first candidate that diverges. Fails if its baseline is not repeatable. */
    public Optional<Counterexample<C>> findFirst(Stream<C> candidates) {
        return findFirst(candidates, _ -> {});
    }

    /**
     * Passes each candidate that does not diverge to {@code onPass}, before requesting the next.
     */
    public Optional<Counterexample<C>> findFirst(Stream<C> candidates, Consumer<C> onPass) {
        for (var iterator = candidates.iterator(); replayCount < budget && iterator.hasNext(); ) {
            C candidate = iterator.next();
            replayCount++;
            Optional<Counterexample<C>> found = replay(candidate);
            if (found.isPresent()) {
                found.get().divergence().baseline().requireRepeatable();
                return found;
            }
            onPass.accept(candidate);
        }
        return Optional.empty();
    }

    /** Runs one candidate outside the budget. */
    public Optional<Counterexample<C>> replay(C candidate) {
        return compare.apply(candidate).map(it -> new Counterexample<>(candidate, it, replayCount));
    }

    /** Minimizes the candidate of {@code found} with {@code passes}. */
    public Counterexample<C> minimizeCounterexample(
            Counterexample<C> found, Consumer<Minimizer<C>> passes) {
        return minimizeCounterexample(found, found.candidate(), passes, this::replay);
    }

    /** Minimizes {@code input}, from which {@code reproduce} derives a baseline and a candidate. */
    public static <C, I> Counterexample<C> minimizeCounterexample(
            Counterexample<C> found,
            I input,
            Consumer<Minimizer<I>> passes,
            Function<I, Optional<Counterexample<C>>> reproduce) {
        var smallest = new AtomicReference<>(found);
        Predicate<I> fails =
                smaller -> {
                    var outcome = RunOutcome.of(() -> reproduce.apply(smaller));
                    var same =
                            outcome.findResult()
                                    .flatMap(it -> it)
                                    .filter(it -> it.divergence().isSameType(found.divergence()));
                    same.ifPresent(smallest::set);
                    return same.isPresent();
                };
        passes.accept(new Minimizer<>(input, fails));
        Counterexample<C> result = Objects.requireNonNull(smallest.get());
        return new Counterexample<>(result.candidate(), result.divergence(), found.replayNumber());
    }
}

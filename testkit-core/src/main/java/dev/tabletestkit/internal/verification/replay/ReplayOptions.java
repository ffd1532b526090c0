package dev.tabletestkit.internal.verification.replay;

import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.OptionalInt;

/**
 * The search limits of a replay check.
 *
 * @param budget the maximum number of replays; empty for each check's default
 */
public record ReplayOptions(OptionalInt budget, long seed) {

    /** The seed is fixed, so that a check gives the same result on every run. */
    public static final ReplayOptions DEFAULT = new ReplayOptions(OptionalInt.empty(), 1);

    public ReplayOptions withBudget(int replays) {
        if (replays < 1) {
            String summary = "The replay budget must be at least 1, but was {budget}";
            throw Failure.of(FailureKind.INVALID_CALL, summary, replays)
                    .toException(IllegalArgumentException::new);
        }
        return new ReplayOptions(OptionalInt.of(replays), seed);
    }

    public ReplayOptions withSeed(long newSeed) {
        return new ReplayOptions(budget, newSeed);
    }
}

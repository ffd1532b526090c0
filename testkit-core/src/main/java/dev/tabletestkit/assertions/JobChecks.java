package dev.tabletestkit.assertions;

import dev.tabletestkit.internal.verification.Replayable;
import dev.tabletestkit.internal.verification.replay.ArrivalOrderCheck;
import dev.tabletestkit.internal.verification.replay.CrashCheck;
import dev.tabletestkit.internal.verification.replay.ExecutionModeChecks;
import dev.tabletestkit.internal.verification.replay.ParallelismCheck;
import dev.tabletestkit.internal.verification.replay.RestartCheck;
import dev.tabletestkit.internal.verification.replay.StateReleaseCheck;
import java.time.Duration;

/** Implements {@link JobAssertions} for both queries and table outputs. */
record JobChecks(Replayable replayable, AssertModifiers modifiers) {
    void checkArrivalOrder() {
        new ArrivalOrderCheck(replayable, modifiers.rows(), modifiers.replays()).run();
    }

    void checkParallelism() {
        new ParallelismCheck(replayable, modifiers.rows(), modifiers.replays()).run();
    }

    void checkStateRelease(Duration limit) {
        new StateReleaseCheck(replayable, limit).run();
    }

    void checkCrash() {
        new CrashCheck(replayable, modifiers.rows(), modifiers.replays()).run();
    }

    void checkRestart() {
        new RestartCheck(replayable, modifiers.rows(), modifiers.replays()).run();
    }

    void checkBatchResult() {
        new ExecutionModeChecks(replayable, modifiers.rows()).compareWithBatch();
    }

    void checkClusterResult(int parallelism) {
        new ExecutionModeChecks(replayable, modifiers.rows()).compareWithCluster(parallelism);
    }
}

package dev.tabletestkit.internal.runtime.job;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.internal.runtime.plan.Timeout;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EngineThreadTest {
    @Test
    void stalledTaskDoesNotTimeOutUnderDebugger() throws InterruptedException {
        CompletableFuture<Void> resumed = new CompletableFuture<>();
        // The debugger check runs only after the timeout, and here it resumes the task.
        EngineThread thread =
                new EngineThread(
                        new Timeout(
                                Duration.ofMillis(1),
                                () -> {
                                    resumed.complete(null);
                                    return true;
                                }));

        assertThat(thread.run(resumed::join)).isTrue();
        thread.release();
    }

    @Test
    void stalledTaskTimesOutWithoutDebugger() throws InterruptedException {
        CompletableFuture<Void> resumed = new CompletableFuture<>();
        EngineThread thread = new EngineThread(new Timeout(Duration.ofMillis(1), () -> false));

        assertThat(thread.run(resumed::join)).isFalse();
        resumed.complete(null);
        thread.release();
    }

    @Test
    void runReturnsOnlyAfterTaskCompletes() throws InterruptedException {
        EngineThread thread = new EngineThread(Timeout.DEFAULT);
        int[] completedCount = {0};

        for (int step = 1; step <= 5_000; step++) {
            // Some tasks outlast the caller's spin phase, and some pauses the worker's.
            int spinCount = step % 50 == 0 ? 20_000 : 0;
            thread.run(() -> {
                IntStream.range(0, spinCount).forEach(_ -> Thread.onSpinWait());
                completedCount[0]++;
            });
            assertThat(completedCount[0]).isEqualTo(step);
            IntStream.range(0, step % 70 == 0 ? 20_000 : 0).forEach(_ -> Thread.onSpinWait());
        }
        thread.release();
    }

    @Test
    void failureAndInterruptDoNotAffectNextTask() throws InterruptedException {
        EngineThread thread = new EngineThread(Timeout.DEFAULT);
        boolean[] interrupted = {true};

        assertThatThrownBy(() ->
                        thread.run(() -> {
                            Thread.currentThread().interrupt();
                            throw new IllegalStateException("own");
                        }))
                .hasMessage("own");
        thread.run(() -> interrupted[0] = Thread.currentThread().isInterrupted());

        assertThat(interrupted[0]).isFalse();
        thread.release();
    }

    @Test
    void abandonedThreadCleansUpAfterTaskReturns() throws InterruptedException {
        CompletableFuture<Void> resumed = new CompletableFuture<>();
        CompletableFuture<Boolean> cleanedUpAfterTask = new CompletableFuture<>();
        EngineThread thread = new EngineThread(new Timeout(Duration.ofMillis(1), () -> false));
        thread.run(resumed::join);

        thread.abandon(() -> cleanedUpAfterTask.complete(resumed.isDone()));
        resumed.complete(null);

        assertThat(cleanedUpAfterTask.join()).isTrue();
    }
}

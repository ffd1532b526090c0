package dev.tabletestkit.internal.runtime.direct.task;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.ASYNC_QUEUE;
import static java.util.function.Predicate.not;

import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.Node;
import dev.tabletestkit.internal.runtime.direct.time.VirtualClock;
import java.util.List;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.streaming.api.operators.async.AsyncWaitOperator;
import org.apache.flink.streaming.api.operators.async.queue.StreamElementQueue;

/** Completes each async function call before the next row, for deterministic results. */
final class AsyncCallAwaiter {

    private final StreamElementQueue<?> inFlight;
    private final Node node;
    private final HostTask task;
    private final MailboxExecutor mailbox;

    AsyncCallAwaiter(AsyncWaitOperator<?, ?> operator, Node node, HostTask task) {
        // The only public way to wait, endInput(), also disables retries permanently.
        inFlight = ASYNC_QUEUE.get(operator);
        this.node = node;
        this.task = task;
        mailbox = task.getMailboxExecutorFactory().createExecutor(node.index());
    }

    void awaitCompletion() throws Exception {
        // Results arrive through the mailbox, so the only timer so far is the call's timeout.
        List<VirtualClock.Timer> timeouts = task.getTimers(node);
        while (!inFlight.isEmpty()) {
            task.getTaskEnvironment().rethrowFailure();
            var retry = task.getTimers(node).stream().filter(not(timeouts::contains)).findFirst();
            if (retry.isPresent()) {
                retry.get().fireNow();
            } else {
                mailbox.yield();
            }
        }
        task.getTaskEnvironment().rethrowFailure();
    }
}

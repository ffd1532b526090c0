package dev.tabletestkit.internal.runtime.direct.time;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.MINI_BATCH_MILLIS;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.operators.ProcessingTimeService.ProcessingTimeCallback;
import org.apache.flink.runtime.state.ttl.TtlTimeProvider;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.table.runtime.operators.wmassigners.ProcTimeMiniBatchAssignerOperator;
import org.apache.flink.util.clock.Clock;

/**
 * One job's processing time. It fires the timers of all operators in one deterministic order, and
 * also serves as the TTL time provider and the clock of generated code.
 */
public final class VirtualClock extends Clock implements TtlTimeProvider {

    public static final String READ_EXPRESSION = VirtualClock.class.getName() + ".read()";
    private static final ThreadLocal<VirtualClock> CURRENT = new ThreadLocal<>();

    private final PriorityQueue<Timer> timers = new PriorityQueue<>();
    private long now;
    private long nextSequence;

    /** The time at which the job last had work to do. */
    private long lastActivityTime;

    public VirtualClock(long start) {
        now = start;
        lastActivityTime = start;
    }

    /** Called by generated code instead of the wall clock. */
    public static long read() {
        VirtualClock clock = CURRENT.get();
        Objects.requireNonNull(clock, "No direct-engine job is bound to the current thread.");
        return clock.now;
    }

    /** Makes this the clock of the generated code that runs on this thread. */
    public void bindToThread() {
        if (!equals(CURRENT.get())) {
            CURRENT.set(this);
        }
    }

    public static void unbindFromThread() {
        CURRENT.remove();
    }

    @Override
    public long absoluteTimeMillis() {
        return now;
    }

    @Override
    public long relativeTimeMillis() {
        return now;
    }

    @Override
    public long relativeTimeNanos() {
        return TimeUnit.MILLISECONDS.toNanos(now);
    }

    @Override
    public long currentTimestamp() {
        return now;
    }

    /** Records that rows may be in flight. */
    public void recordActivity() {
        lastActivityTime = now;
    }

    /**
     * Returns the time of the earliest timer that can have an effect, or {@code Long.MAX_VALUE}.
     */
    public long getNextTimerTime() {
        timers.removeIf(Timer::isCancelled);
        long next = Long.MAX_VALUE;
        for (Timer timer : timers) {
            next = timer.isIdle() ? next : Math.min(next, timer.time);
        }
        return next;
    }

    /** Advances timer by timer, so that downstream operators see each timer's time. */
    public void advanceTo(long time) throws Exception {
        while (!timers.isEmpty() && timers.peek().time <= time) {
            Timer timer = timers.remove();
            if (timer.isCancelled()) {
                continue;
            }
            if (timer.isIdle()) {
                long limit = Math.min(time, getNextTimerTime());
                long dueTime = Math.floorDiv(limit, timer.batchMillis) * timer.batchMillis;
                if (dueTime > timer.time) {
                    timers.add(new Timer(dueTime, timer.owner, timer.callback));
                    continue;
                }
            }
            now = Math.max(now, timer.time);
            if (timer.batchMillis == 0) {
                recordActivity();
            }
            timer.callback.onProcessingTime(timer.time);
        }
        now = Math.max(now, time);
    }

    /** Returns the pending timers of one operator, oldest registration first. */
    public List<Timer> getTimers(int owner) {
        timers.removeIf(Timer::isCancelled);
        return timers.stream()
                .filter(timer -> timer.owner == owner)
                .sorted(Comparator.comparingLong(timer -> timer.sequence))
                .toList();
    }

    public void clearTimers() {
        timers.clear();
    }

    /** Returns the time service for a timer owner id. Ids follow topological order. */
    public ProcessingTimeService createTimeService(int owner) {
        return new ProcessingTimeService() {
            @Override
            public Clock getClock() {
                return VirtualClock.this;
            }

            @Override
            public long getCurrentProcessingTime() {
                return now;
            }

            @Override
            public ScheduledFuture<?> registerTimer(long time, ProcessingTimeCallback callback) {
                Timer timer = new Timer(time, owner, callback);
                timers.add(timer);
                return timer;
            }

            @Override
            public ScheduledFuture<?> scheduleAtFixedRate(
                    ProcessingTimeCallback callback, long initialDelay, long period) {
                Timer handle = new Timer(now + initialDelay, owner, callback);
                scheduleNext(handle, handle.time, period);
                return handle;
            }

            private void scheduleNext(Timer handle, long fireTime, long period) {
                ProcessingTimeCallback firing =
                        time -> {
                            if (!handle.isCancelled()) {
                                handle.callback.onProcessingTime(time);
                                scheduleNext(handle, time + period, period);
                            }
                        };
                timers.add(new Timer(fireTime, owner, firing));
            }

            @Override
            public ScheduledFuture<?> scheduleWithFixedDelay(
                    ProcessingTimeCallback callback, long initialDelay, long period) {
                return scheduleAtFixedRate(callback, initialDelay, period);
            }

            @Override
            public CompletableFuture<Void> quiesce() {
                getTimers(owner).forEach(timer -> timer.cancel(false));
                return CompletableFuture.completedFuture(null);
            }
        };
    }

    /** At equal times, upstream operators fire first. */
    public final class Timer extends CompletableFuture<Void> implements ScheduledFuture<Void> {
        private final long time;
        private final int owner;
        private final long sequence = nextSequence++;
        private final ProcessingTimeCallback callback;

        /** The mini-batch interval if this timer ends a mini-batch, otherwise 0. */
        private final long batchMillis;

        private Timer(long time, int owner, ProcessingTimeCallback callback) {
            this.time = time;
            this.owner = owner;
            this.callback = callback;
            batchMillis =
                    callback instanceof ProcTimeMiniBatchAssignerOperator
                            ? MINI_BATCH_MILLIS.get(callback)
                            : 0;
        }

        /**
         * After a full interval without activity all mini-batches are empty, so only the last of
         * consecutive mini-batch timers needs to fire.
         */
        private boolean isIdle() {
            return batchMillis > 0 && time - 2 * batchMillis > lastActivityTime;
        }

        /** Fires early without advancing the clock. */
        public void fireNow() throws Exception {
            timers.remove(this);
            callback.onProcessingTime(time);
        }

        /** Advances the clock first, since an operator may read it and set the timer again. */
        public void advanceAndFire() throws Exception {
            now = Math.max(now, time);
            fireNow();
        }

        @Override
        public long getDelay(TimeUnit unit) {
            return unit.convert(time - now, TimeUnit.MILLISECONDS);
        }

        @Override
        public int compareTo(Delayed delayed) {
            Timer other = (Timer) delayed;
            if (time != other.time) {
                return Long.compare(time, other.time);
            }
            return owner != other.owner
                    ? Integer.compare(owner, other.owner)
                    : Long.compare(sequence, other.sequence);
        }
    }
}

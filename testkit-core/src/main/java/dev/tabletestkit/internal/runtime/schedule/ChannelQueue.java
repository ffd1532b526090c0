package dev.tabletestkit.internal.runtime.schedule;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/** The FIFO queue of one channel. */
public final class ChannelQueue {
    static final Comparator<ChannelQueue> BY_HEAD =
            Comparator.comparing(ChannelQueue::peekHead, QueuedStreamElement.BY_SEQUENCE);

    final ChannelOrigin origin;
    final Deque<QueuedStreamElement> elements = new ArrayDeque<>();
    private final ChannelScheduler scheduler;
    int rowCount;

    /** Whether it has carried a watermark that can make a row late. */
    boolean hasWatermark;

    ChannelQueue(ChannelScheduler scheduler, ChannelOrigin origin) {
        this.scheduler = scheduler;
        this.origin = origin;
    }

    public void addRow(Object row, @Nullable RowType type, RunnableWithException delivery) {
        rowCount++;
        elements.add(scheduler.createElement(row, type, delivery));
    }

    public void addControlElement(boolean advancesTime, RunnableWithException delivery) {
        hasWatermark |= advancesTime;
        elements.add(scheduler.createElement(null, null, delivery));
    }

    QueuedStreamElement peekHead() {
        return elements.element();
    }

    QueuedStreamElement removeHead() {
        QueuedStreamElement next = elements.remove();
        rowCount -= next.row() == null ? 0 : 1;
        return next;
    }
}

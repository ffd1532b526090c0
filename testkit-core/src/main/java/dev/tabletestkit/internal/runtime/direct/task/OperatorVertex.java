package dev.tabletestkit.internal.runtime.direct.task;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.BUNDLE_COUNT;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.CEP_NFA;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.MINI_BATCH_LEFT_BUFFER;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.MINI_BATCH_RIGHT_BUFFER;

import dev.tabletestkit.internal.flink.access.OperatorKind;
import dev.tabletestkit.internal.runtime.direct.channel.Vertex;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.Node;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan.NodeComponents;
import dev.tabletestkit.internal.runtime.direct.state.KeyedStateReader;
import dev.tabletestkit.internal.runtime.direct.state.LateRecordTracker;
import dev.tabletestkit.internal.runtime.direct.state.OperatorSnapshots;
import dev.tabletestkit.internal.runtime.direct.state.OperatorStateSchema;
import dev.tabletestkit.internal.runtime.direct.state.StateTtlTracker;
import dev.tabletestkit.internal.runtime.direct.state.WindowBuffers;
import dev.tabletestkit.internal.runtime.direct.time.VirtualClock;
import dev.tabletestkit.internal.runtime.listener.ExecutionListener;
import dev.tabletestkit.internal.runtime.plan.StandInWatermarkAssigner;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.apache.flink.cep.nfa.NFA;
import org.apache.flink.cep.operator.CepOperator;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedMultiInput;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.async.AsyncWaitOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.table.runtime.operators.join.stream.MiniBatchStreamingJoinOperator;
import org.jspecify.annotations.Nullable;

/** A subtask that calls one Flink operator in the same way as a {@code StreamTask}. */
public final class OperatorVertex extends Vertex {

    private static final int MAX_TIMERS_FIRED = 10_000;

    private final HostTask task;

    private final StreamOperator<Object> operator;
    private final List<OperatorInput> inputs;
    private final LateRecordTracker lateTracker;
    private final @Nullable AsyncCallAwaiter asyncAwaiter;
    private final StateTtlTracker ttlTracker;
    private @Nullable Gauge<?> bundleSize;

    @SuppressWarnings("unchecked")
    public OperatorVertex(
            Node node, NodeComponents parts, HostTask task, LateRecordTracker lateTracker) {
        super(node, parts, task.getSubtaskIndex());
        this.task = task;

        this.lateTracker = lateTracker;
        var factory = (StreamOperatorFactory<Object>) parts.operator();
        var config = new OperatorConfig(node, parts, task.getTaskEnvironment().getMemoryFraction());
        operator = task.createOperator(factory, config, node, output);
        inputs = OperatorInput.findAll(operator);
        ttlTracker = new StateTtlTracker(operator);
        asyncAwaiter =
                operator instanceof AsyncWaitOperator<?, ?> async
                        ? new AsyncCallAwaiter(async, node, task)
                        : null;
    }

    @Override
    public void open() throws Exception {
        lateTracker.attachTo(operator);
        task.getTaskEnvironment().setMetricListener(this::registerMetric);
        operator.initializeState(task.createStateInitializer());
        operator.open();
        if (node.usesManagedMemory()) {
            WindowBuffers.shrinkBuffer(operator);
        }
        task.getTaskEnvironment().setMetricListener((name, metric) -> {});
    }

    public void setWatermarkListener(LongConsumer listener) {
        ((StandInWatermarkAssigner) (Object) operator).setWatermarkListener(listener);
    }

    private void registerMetric(String name, Metric metric) {
        if (metric instanceof Gauge<?> gauge && name.equals("bundleSize")) {
            bundleSize = gauge;
        } else {
            lateTracker.registerMetric(name, metric);
        }
    }

    @Override
    public void processRow(int input, StreamRecord<Object> element) throws Exception {
        Object value = element.getValue();
        lateTracker.checkJoinInput(input, element);
        inputs.get(input).rows().accept(element);
        lateTracker.afterRow(input, value);
        if (asyncAwaiter != null) {
            asyncAwaiter.awaitCompletion();
        }
    }

    @Override
    public void processWatermark(int input, Watermark watermark) throws Exception {
        inputs.get(input).watermarks().accept(watermark);
        lateTracker.afterWatermark(input, watermark.getTimestamp());
    }

    @Override
    public void processStatus(int input, WatermarkStatus status) throws Exception {
        inputs.get(input).statuses().accept(status);
    }

    /** Returns the number of rows in this operator's mini-batch buffer. */
    public int countBufferedRows() {
        if ((Object) operator instanceof MiniBatchStreamingJoinOperator) {
            // This operator has no metric for its buffer size.
            return BUNDLE_COUNT.get(MINI_BATCH_LEFT_BUFFER.get(operator))
                    + BUNDLE_COUNT.get(MINI_BATCH_RIGHT_BUFFER.get(operator));
        }
        return bundleSize != null && bundleSize.getValue() instanceof Integer size ? size : 0;
    }

    /** Reads the NFA, because the planner's description of MATCH_RECOGNIZE omits WITHIN. */
    public boolean hasWithinClause() {
        return (Object) operator instanceof CepOperator<?, ?, ?>
                && ((NFA<?>) CEP_NFA.get(operator)).getWindowTime() > 0;
    }

    public List<KeyedStateReader> getKeyedStates() {
        return KeyedStateReader.findAll(operator);
    }

    public OperatorStateSchema getStateSchema() {
        return OperatorStateSchema.of(components.keySerializer(), getKeyedStates());
    }

    /** Emits what the operator buffers outside its state. */
    public void flushBeforeSnapshot(long id) throws Exception {
        operator.prepareSnapshotPreBarrier(id);
    }

    public OperatorSubtaskState takeSnapshot(long id, OperatorSnapshots.Format format)
            throws Exception {
        long now = task.getClock().absoluteTimeMillis();
        OperatorSubtaskState state = OperatorSnapshots.takeSnapshot(operator, id, now, format);
        operator.notifyCheckpointComplete(id);
        return state;
    }

    @Override
    public void finish() throws Exception {
        if (operator instanceof BoundedOneInput bounded) {
            bounded.endInput();
        } else if (operator instanceof BoundedMultiInput bounded) {
            for (int input = 1; input <= inputs.size(); input++) {
                bounded.endInput(input);
            }
        }
        operator.finish();
    }

    /**
     * Returns whether rows are pending on processing-time timers. It fires the timers with the
     * output disconnected, since a timer may also belong to an empty window or a state cleanup.
     * Only for a finished job.
     */
    public boolean hasProcessingTimeRows() throws Exception {
        if (!OperatorKind.TABLE_RUNTIME.matchesClass(unwrapFunction())) {
            return false;
        }
        output.disconnect();
        long emittedBefore = output.getEmittedCount();
        fireTimersWhile(() -> output.getEmittedCount() == emittedBefore);
        return output.getEmittedCount() > emittedBefore;
    }

    private Object unwrapFunction() {
        return operator instanceof AbstractUdfStreamOperator<?, ?> wrapper
                ? wrapper.getUserFunction()
                : operator;
    }

    /** Fires a keyed operator's timers early. Non-keyed operators have only periodic ones. */
    public void fireTimersWhile(BooleanSupplier condition) throws Exception {
        boolean keyed = components.keySerializer() != null;
        for (int i = 0; keyed && i < MAX_TIMERS_FIRED && condition.getAsBoolean(); i++) {
            List<VirtualClock.Timer> timers = task.getTimers(node);
            if (timers.isEmpty()) {
                break;
            }
            timers.getFirst().advanceAndFire();
        }
    }

    /** Reports the state expiry, if any, that advancing the clock to {@code time} causes. */
    public void reportExpiryUntil(long time, ExecutionListener listener) {
        if (components.keySerializer() != null
                && ttlTracker.hasExpiryBetween(task.getClock().absoluteTimeMillis(), time)) {
            boolean changesRetractions =
                    inputs.size() > 1 || OperatorKind.RANK.matchesClass(unwrapFunction());
            listener.onStateExpiry(time, changesRetractions, node.downstreamSinks());
        }
    }

    @Override
    public void close() throws Exception {
        operator.close();
    }
}

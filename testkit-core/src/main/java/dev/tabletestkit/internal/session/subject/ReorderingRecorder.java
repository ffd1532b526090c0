package dev.tabletestkit.internal.session.subject;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import dev.tabletestkit.internal.runtime.job.EventFormatter;
import dev.tabletestkit.internal.runtime.listener.ExecutionListener;
import dev.tabletestkit.internal.runtime.schedule.ChannelOrigin;
import dev.tabletestkit.internal.runtime.schedule.QueuedStreamElement;
import dev.tabletestkit.internal.runtime.schedule.RecordReordering;
import dev.tabletestkit.internal.runtime.schedule.SimulatedInputGate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.RowData;

/** Records descriptions of the stream elements that were reordered in one run. */
final class ReorderingRecorder implements ExecutionListener {
    private static final int MAX_REORDERINGS = 100;

    private final List<RecordReordering> reorderings = new ArrayList<>();
    private final ZoneId zone;

    ReorderingRecorder(ZoneId zone) {
        this.zone = zone;
    }

    List<RecordReordering> getReorderings() {
        return reorderings;
    }

    @Override
    public void onReordering(
            SimulatedInputGate.GateId location,
            ChannelOrigin firstOrigin,
            QueuedStreamElement first,
            ChannelOrigin secondOrigin,
            QueuedStreamElement second) {
        if (reorderings.size() < MAX_REORDERINGS) {
            String fast = formatElement(first);
            String slow = formatElement(second);
            reorderings.add(new RecordReordering(location, firstOrigin, fast, secondOrigin, slow));
        }
    }

    private String formatElement(QueuedStreamElement element) {
        if (element.row() == null) {
            return "a watermark";
        }
        String row =
                element.row() instanceof RowData data && element.type() != null
                        ? EventFormatter.formatRow(
                                RowDataConverter.of(element.type()).toExternal(data),
                                element.type(),
                                zone)
                        : String.valueOf(element.row());
        Event cause =
                element.cause() instanceof Event.Change write && write.inputNumber() == 0
                        ? write.origin()
                        : element.cause();
        return cause instanceof Event.Change change
                ? row + " of input " + change.inputNumber()
                : row;
    }
}

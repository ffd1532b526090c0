package dev.tabletestkit.internal.runtime.schedule;

/**
 * A row that was delivered before an earlier row or watermark.
 *
 * @param firstRow the row that arrived first, as text
 * @param delayedRow the other row as text, or "a watermark"
 */
public record RecordReordering(
        SimulatedInputGate.GateId gate,
        ChannelOrigin fastOrigin,
        String firstRow,
        ChannelOrigin slowOrigin,
        String delayedRow) {}

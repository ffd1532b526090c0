package dev.tabletestkit.internal.runtime.direct.channel;

import org.apache.flink.runtime.event.WatermarkEvent;

/** The methods of Flink's output interfaces that differ between Flink minor versions. */
abstract class OutputCompat {

    /** Unsupported: generalized watermarks exist only in DataStream API V2. */
    @SuppressWarnings("DoNotCallSuggester") // Flink calls it through its interface.
    public final void emitWatermark(WatermarkEvent watermark) {
        throw new UnsupportedOperationException("Generalized watermarks need a cluster.");
    }
}

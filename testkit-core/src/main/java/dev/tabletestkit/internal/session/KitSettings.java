package dev.tabletestkit.internal.session;

import dev.tabletestkit.Engine;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.Watermarks;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.RuntimeExecutionMode;

/** The settings collected by a kit's builder. */
public record KitSettings(
        Map<String, String> config,
        Map<String, String> variables,
        Watermarks watermarks,
        Engine engine,
        int parallelism,
        RuntimeExecutionMode runtimeMode,
        Set<String> realConnectors,
        Instant clock,
        Duration timeout,
        boolean reuse) {
    /** Returns another kit with these settings. */
    TableKit newKit() {
        TableKit.Builder builder =
                TableKit.builder()
                        .watermarks(watermarks)
                        .engine(engine)
                        .parallelism(parallelism)
                        .runtimeMode(runtimeMode)
                        .realConnectors(realConnectors.toArray(String[]::new))
                        .clock(clock)
                        .timeout(timeout)
                        .reuse(reuse);
        config.forEach(builder::config);
        variables.forEach(builder::variable);
        return builder.build();
    }
}

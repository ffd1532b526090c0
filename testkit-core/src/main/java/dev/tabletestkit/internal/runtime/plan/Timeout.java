package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.Fact;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.flink.util.TimeUtils;

/**
 * The time limit for one event, or for one job on the MiniCluster.
 *
 * @param debuggerAttached whether a breakpoint may be blocking the job
 */
public record Timeout(Duration limit, BooleanSupplier debuggerAttached) {
    public static final Timeout DEFAULT = of(Duration.ofSeconds(30));
    public static final Fact ADVICE =
            Fact.of(
                    "If the job needs more time, increase the timeout with {timeoutCall}.",
                    ApiName.TIMEOUT);

    public static Timeout of(Duration limit) {
        // Evaluated lazily, because the management classes are slow to load.
        return new Timeout(
                limit,
                () -> hasDebuggerAgent(ManagementFactory.getRuntimeMXBean().getInputArguments()));
    }

    static boolean hasDebuggerAgent(List<String> jvmArguments) {
        return jvmArguments.stream()
                .anyMatch(argument -> argument.matches("-(agentlib:|Xrun|agentpath:.*)jdwp.*"));
    }

    public boolean isEnforced() {
        return !debuggerAttached.getAsBoolean();
    }

    /** Returns the message text that follows the job's name. */
    public String formatMessage() {
        return "timed out: it did not finish within the timeout of "
                + TimeUtils.formatWithHighestUnit(limit)
                + ".";
    }
}

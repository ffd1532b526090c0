package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.scenario.RunSettings;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import java.time.ZoneId;
import java.util.function.Predicate;

/**
 * The parts of a run that its jobs share.
 *
 * @param channelScheduler immediate unless the run has a schedule
 * @param isRead tests whether a job of the run reads what a sink writes
 */
record RunContext(
        RunSettings settings,
        RunLog log,
        EngineThread thread,
        boolean isReplay,
        ChannelScheduler channelScheduler,
        Predicate<SinkPort> isRead) {
    ZoneId getZone() {
        return settings.zone().get();
    }
}

package dev.tabletestkit.internal.runtime.scenario;

import dev.tabletestkit.internal.runtime.plan.Timeout;
import java.time.ZoneId;
import java.util.function.Supplier;

/**
 * The settings that all runs of a kit share.
 *
 * @param clockStart in epoch milliseconds
 * @param zone supplies the current session time zone, for messages and results
 */
public record RunSettings(
        boolean watermarkPerRow,
        long clockStart,
        Timeout timeout,
        Supplier<ZoneId> zone,
        FixtureDeclarations declarations) {}

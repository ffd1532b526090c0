package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.event.TableId;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * An output at one point in time, before the guards validate it.
 *
 * @param involvedJobs the output's writers and all their upstream jobs
 * @param sinksToOutput for each of those jobs, the sinks from which rows can reach the output
 */
public record OutputSnapshot(
        RecordedChangelog changelog,
        List<Job> involvedJobs,
        Function<Job, Set<TableId>> sinksToOutput) {}

package dev.tabletestkit.internal.runtime.direct;

import dev.tabletestkit.internal.data.event.TableId;
import java.util.Set;

/**
 * Records that some of an operator's state expired by {@code time}.
 *
 * @param changesRetractions whether the operator may now retract values that it did not emit, like
 *     a join that lost one side's state. An aggregate only restarts the key
 * @param sinks the tables that the operator can affect
 */
public record StateExpiry(long time, boolean changesRetractions, Set<TableId> sinks) {}

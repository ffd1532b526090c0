package dev.tabletestkit.internal.runtime.direct;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A row that an operator dropped as late.
 *
 * @param cause the event being processed
 * @param partial whether it was a partial aggregate of rows that arrived on time
 * @param sinks the tables that it could have affected
 */
public record LateRow(@Nullable Event cause, long watermark, boolean partial, Set<TableId> sinks) {}

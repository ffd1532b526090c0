package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.data.event.TableId;
import java.util.Set;

/**
 * An operator that still buffered rows for a processing-time timer when input ended.
 *
 * @param sinks the tables that those rows could have reached
 */
public record OpenWindow(String operator, Set<TableId> sinks) {
    public OpenWindow {
        operator = operator.replaceFirst("\\[\\d+]$", "");
    }
}

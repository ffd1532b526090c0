package dev.tabletestkit.internal.runtime.scenario;

import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.jspecify.annotations.Nullable;

/**
 * The subject of a check: the result of one query, or all writes to one table.
 *
 * @param query null for a table
 */
public record OutputSpec(TableId table, ResolvedSchema schema, @Nullable JobSpec query) {
    public static OutputSpec ofQuery(JobSpec query, ResolvedSchema schema) {
        return new OutputSpec(TableId.QUERY_RESULT, schema, query);
    }

    public static OutputSpec ofTable(TableId table, ResolvedSchema writtenSchema) {
        return new OutputSpec(table, writtenSchema, null);
    }

    public boolean isWrittenBy(int jobNumber, JobPorts ports) {
        return query == null ? ports.writesTable(table) : query.number() == jobNumber;
    }
}

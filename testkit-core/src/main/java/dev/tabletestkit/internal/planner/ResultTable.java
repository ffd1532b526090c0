package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.planner.standin.TableColumns;
import dev.tabletestkit.internal.runtime.plan.JobIoContextHandle;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.StagedSinkModifyOperation;
import org.apache.flink.types.RowKind;

/** The internal sink table to which the kit writes the result of a query. */
public final class ResultTable {

    /** Disables checks meant for user sinks: a result may have any key and several rowtimes. */
    public static final Map<String, String> SETTINGS =
            Map.of(
                    "table.exec.sink.require-on-conflict", "false",
                    "table.exec.sink.rowtime-inserter", "DISABLED");

    private ResultTable() {}

    /** Returns the schema of a query's result, with physical columns only. */
    public static ResolvedSchema getResultSchema(QueryOperation query) {
        return ResolvedSchema.of(TableColumns.asPhysical(query.getResolvedSchema().getColumns()));
    }

    /** Returns an INSERT of the query. The sink accepts upserts if keyed, else all kinds. */
    @SuppressWarnings("deprecation") // The only constructor in all Flink versions.
    public static ModifyOperation createInsert(
            QueryOperation query, List<String> key, JobIoContextHandle ioHandle) {
        List<Column> columns = getResultSchema(query).getColumns();
        UniqueConstraint primaryKey =
                key.isEmpty() ? null : UniqueConstraint.primaryKey("key", key);
        ResolvedSchema schema = new ResolvedSchema(columns, List.of(), primaryKey);
        Schema declared = Schema.newBuilder().fromResolvedSchema(schema).build();
        var descriptor = TableDescriptor.forConnector("result").schema(declared).build();
        var table = new ResolvedCatalogTable(descriptor.toCatalogTable(), schema);
        var target = ContextResolvedTable.anonymous("result", table);
        var sink =
                new ResultSink(
                        TableColumns.toRowType(columns),
                        key,
                        ioHandle,
                        EnumSet.noneOf(RowKind.class));
        // A staged operation carries its sink, so no factory lookup takes place.
        return new StagedSinkModifyOperation(target, query, Map.of(), null, false, Map.of(), sink);
    }
}

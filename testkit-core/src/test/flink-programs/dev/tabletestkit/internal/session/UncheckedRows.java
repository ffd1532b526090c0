package dev.tabletestkit.internal.session;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.internal.data.event.ChangeStore;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.planner.PlanningService;
import dev.tabletestkit.internal.planner.standin.TableColumns;
import dev.tabletestkit.internal.session.job.LiveJobs;
import java.util.List;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.operations.SourceQueryOperation;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;

/** Adds rows to a timeline without validation, for data that violates its own schema. */
public final class UncheckedRows {
    private UncheckedRows() {}

    public static void addRow(FixtureTable fixture, Row row) {
        Table table = fixture.asTable();
        PlanningService planning = PlanningService.of(table).orElseThrow();
        LiveJobs jobs = ((Session) planning.getOwner()).getJobs();
        ContextResolvedTable source =
                ((SourceQueryOperation) table.getQueryOperation()).getContextResolvedTable();
        TableId id =
                planning.getComponents()
                        .getStandIns()
                        .getOrCreate(source.getIdentifier(), source.isTemporary())
                        .getId();
        RowType type =
                TableColumns.toRowType(TableColumns.getFixtureColumns(source.getResolvedSchema()));
        ChangeStore store = new ChangeStore(id, type);
        jobs.appendStep(
                "a change",
                List.of(
                        store.createChange(
                                store.add(RowDataConverter.of(type).toInternal(row)),
                                jobs.getTimeline().getChangeCount() + 1,
                                null,
                                0)));
    }
}

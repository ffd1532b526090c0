package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.data.event.RowDataConverter;
import dev.tabletestkit.internal.flink.access.PlannerAccess;
import java.time.ZoneId;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Function;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.api.internal.ResultProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.utils.print.RowDataToStringConverter;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.jspecify.annotations.Nullable;

/** Provides the rows of a query to Flink's TableResult. */
final class CollectResultProvider implements ResultProvider {

    private final DataType type;
    private final PlannerProvider planners;
    private final ZoneId zone;
    private @Nullable QueryResultFetcher fetcher;
    private @Nullable Row next;
    private @Nullable RowDataToStringConverter stringConverter;
    private boolean hasSeenRow;

    CollectResultProvider(DataType type, PlannerProvider planners) {
        this.type = type;
        this.planners = planners;
        zone = planners.getComponents().getConfig().getLocalTimeZone();
    }

    void setFetcher(QueryResultFetcher startedFetcher) {
        fetcher = startedFetcher;
    }

    @Override
    public ResultProvider setJobClient(JobClient client) {
        return this;
    }

    private boolean hasNext() {
        if (next == null) {
            next = Objects.requireNonNull(fetcher).fetchNext();
        }
        hasSeenRow |= next != null;
        return next != null;
    }

    /** Flink polls until this returns true, so an empty result must also be ready. */
    @Override
    public boolean isFirstRowReady() {
        if (!hasSeenRow) {
            boolean _ = hasNext();
        }
        return true;
    }

    @Override
    public CloseableIterator<Row> toExternalIterator() {
        return createIterator(Function.identity());
    }

    @Override
    public CloseableIterator<RowData> toInternalIterator() {
        return createIterator(RowDataConverter.of((RowType) type.getLogicalType())::toInternal);
    }

    private <T> CloseableIterator<T> createIterator(Function<Row, T> convert) {
        return new CloseableIterator<>() {
            @Override
            public boolean hasNext() {
                return CollectResultProvider.this.hasNext();
            }

            @Override
            public T next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                Row row = Objects.requireNonNull(next);
                next = null;
                return convert.apply(row);
            }

            @Override
            public void close() {
                Objects.requireNonNull(fetcher).cancel();
            }
        };
    }

    /** Flink calls this even if nothing is printed, so the real converter is created lazily. */
    @Override
    public RowDataToStringConverter getRowDataStringConverter() {
        return row -> {
            if (stringConverter == null) {
                stringConverter = planners.withPlanner(this::createStringConverter);
            }
            return stringConverter.convert(row);
        };
    }

    private RowDataToStringConverter createStringConverter(Planner planner) {
        ClassLoader plannerLoader = planner.getClass().getClassLoader();
        ClassLoader userLoader = planners.getComponents().getClassLoader();
        TableConfig config = planners.getComponents().getConfig();
        var legacyCast = config.get(ExecutionConfigOptions.TABLE_EXEC_LEGACY_CAST_BEHAVIOUR);
        Object context =
                PlannerAccess.NEW_CODEGEN_CONTEXT.newInstance(plannerLoader, config, userLoader);
        return PlannerAccess.NEW_STRING_CONVERTER.newInstance(
                plannerLoader, type, zone, userLoader, legacyCast.isEnabled(), context);
    }
}

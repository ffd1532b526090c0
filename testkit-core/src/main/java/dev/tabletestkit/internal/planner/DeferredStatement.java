package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.planner.environment.EnvironmentComponents;
import dev.tabletestkit.internal.planner.standin.StandInRegistry;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.QueryOperationVisitor;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.operations.StatementSetOperation;
import org.jspecify.annotations.Nullable;

/**
 * A query or INSERT with the environment state at the time it was issued.
 *
 * <p>Flink parses it only when a plan is needed, and once per runtime mode, because one mode's
 * planner cannot use the other's operations.
 */
public final class DeferredStatement {
    /** Placeholder for the statement, or for one of its parts, in an operation tree. */
    public interface DeferredOperation {
        DeferredStatement getStatement();

        /** Returns the index that distinguishes this part within the statement. */
        int getIndex();
    }

    private final PlannerProvider planners;
    private final String sql;
    private final EnvironmentSnapshot state;
    private final Map<RuntimeExecutionMode, List<Operation>> operationsByMode =
            new EnumMap<>(RuntimeExecutionMode.class);
    private boolean foldedConstants;
    private List<Object> cacheKey = List.of();

    DeferredStatement(PlannerProvider planners, String sql) {
        this.planners = planners;
        this.sql = sql;
        state = planners.takeSnapshot();
    }

    public String getSql() {
        return sql;
    }

    public EnvironmentSnapshot getState() {
        return state;
    }

    /** Returns whether the parser has folded a constant expression of the statement. */
    public boolean hasFoldedConstants() {
        return foldedConstants;
    }

    /** Parses in the current state, unless a result is cached for the current mode. */
    List<Operation> parseNow() {
        EnvironmentComponents components = planners.getComponents();
        List<Operation> operations = getCachedOperations(components.getRuntimeMode());
        if (operations == null) {
            long foldingCount = components.getFoldingCount();
            operations = planners.withPlanner(planner -> planner.getParser().parse(sql));
            foldedConstants |= components.getFoldingCount() != foldingCount;
            operationsByMode.put(components.getRuntimeMode(), operations);
        }
        return operations;
    }

    private @Nullable List<Operation> getCachedOperations(RuntimeExecutionMode mode) {
        StandInRegistry standIns = planners.getComponents().getStandIns();
        // Parsing resolves each table and creates its source, so it depends on these values.
        var pushDowns = standIns.getPlanningOptions().pushDowns();
        List<Object> currentKey = List.of(standIns.getViews().getVersion(), pushDowns);
        if (!cacheKey.equals(currentKey)) {
            cacheKey = currentKey;
            operationsByMode.clear();
        }
        return operationsByMode.get(mode);
    }

    private Operation resolveOperation() {
        EnvironmentComponents components = planners.getComponents();
        RuntimeExecutionMode mode = components.getRuntimeMode();
        List<Operation> cached = getCachedOperations(mode);
        if (cached != null) {
            return cached.getFirst();
        }
        return state.runWith(() -> {
            components.getConfig().set(ExecutionOptions.RUNTIME_MODE, mode);
            return parseNow().getFirst();
        });
    }

    /** Returns the statement as a query, or the query inside a CREATE TABLE AS. */
    QueryOperation asQuery(
            ResolvedSchema schema, Function<Operation, QueryOperation> extractQuery) {
        return new DeferredQuery(schema, extractQuery);
    }

    /** Returns one INSERT of the statement. */
    ModifyOperation asInsert(ContextResolvedTable sink, int index) {
        return new DeferredInsert(sink, index);
    }

    /** Replaces deferred INSERTs with the parsed operations that Flink's planner needs. */
    @SuppressWarnings("unchecked")
    static <T extends Operation> List<T> resolve(List<T> operations) {
        return operations.stream()
                .map(op -> op instanceof DeferredInsert insert ? (T) insert.unwrap() : op)
                .toList();
    }

    static List<ModifyOperation> getInserts(Operation operation) {
        return switch (operation) {
            case StatementSetOperation set -> set.getOperations();
            case ModifyOperation insert -> List.of(insert);
            default -> List.of();
        };
    }

    private final class DeferredQuery implements QueryOperation, DeferredOperation {
        private final ResolvedSchema schema;
        private final Function<Operation, QueryOperation> extractQuery;

        DeferredQuery(ResolvedSchema schema, Function<Operation, QueryOperation> extractQuery) {
            this.schema = schema;
            this.extractQuery = extractQuery;
        }

        QueryOperation unwrap() {
            return extractQuery.apply(resolveOperation());
        }

        @Override
        public ResolvedSchema getResolvedSchema() {
            return schema;
        }

        @Override
        public List<QueryOperation> getChildren() {
            return List.of();
        }

        @Override
        public <T> T accept(QueryOperationVisitor<T> visitor) {
            return unwrap().accept(visitor);
        }

        @Override
        public String asSummaryString() {
            return unwrap().asSummaryString();
        }

        @Override
        public String asSerializableString() {
            return planners.derivingJobName ? sql : unwrap().asSerializableString();
        }

        @Override
        public DeferredStatement getStatement() {
            return DeferredStatement.this;
        }

        @Override
        public int getIndex() {
            return -1;
        }
    }

    private final class DeferredInsert extends SinkModifyOperation implements DeferredOperation {
        private final int index;

        DeferredInsert(ContextResolvedTable sink, int index) {
            Function<Operation, QueryOperation> query = op -> getInserts(op).get(index).getChild();
            super(sink, new DeferredQuery(sink.getResolvedSchema(), query));
            this.index = index;
        }

        ModifyOperation unwrap() {
            return getInserts(resolveOperation()).get(index);
        }

        @Override
        public DeferredStatement getStatement() {
            return DeferredStatement.this;
        }

        @Override
        public int getIndex() {
            return index;
        }
    }
}

package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.flink.access.PlannerAccess;
import dev.tabletestkit.internal.planner.StatementSignature.InsertSignature;
import dev.tabletestkit.internal.planner.StatementSignature.ParsedOperation;
import dev.tabletestkit.internal.planner.StatementSignature.QuerySignature;
import dev.tabletestkit.internal.planner.StatementSignature.TableAs;
import dev.tabletestkit.internal.planner.environment.EnvironmentComponents;
import dev.tabletestkit.internal.planner.environment.SandboxOperations;
import dev.tabletestkit.internal.util.LruCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.UnresolvedIdentifier;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.operations.CreateTableASOperation;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.ReplaceTableAsOperation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.operations.StatementSetOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** The parser of a kit's environment. Returns queries and INSERTs as deferred operations. */
final class DeferringParser implements Parser {
    private static final LruCache<String, UnresolvedIdentifier> IDENTIFIER_CACHE =
            new LruCache<>(512);

    private final PlannerProvider planners;
    private final EnvironmentComponents components;
    private final PlanCache cache;

    private final PlanningService planning;

    DeferringParser(PlanningService planning, PlannerProvider planners, PlanCache cache) {
        this.planning = planning;
        this.cache = cache;
        this.planners = planners;
        components = planners.getComponents();
    }

    @Override
    public List<Operation> parse(String sql) {
        NestingLimit.checkDepth(sql);
        DeferredStatement statement = new DeferredStatement(planners, sql);
        return cache.getOrParse(statement, () -> toSignature(statement.parseNow()))
                .map(signature -> List.of(toOperation(signature, statement)))
                .orElseGet(statement::parseNow);
    }

    private static Optional<StatementSignature> toSignature(List<Operation> operations) {
        return operations.size() == 1
                ? Optional.of(toSignature(operations.getFirst()))
                : Optional.empty();
    }

    private static StatementSignature toSignature(Operation operation) {
        return switch (operation) {
            case QueryOperation query when !(query instanceof ModifyOperation) ->
                    new QuerySignature(query.getResolvedSchema());
            case CreateTableASOperation created -> {
                CreateTableOperation create = created.getCreateTableOperation();
                // Flink's CTAS syntax has neither a static partition nor OVERWRITE.
                yield new TableAs(
                        create,
                        extractQuery(operation).getResolvedSchema(),
                        query -> new CreateTableASOperation(create, Map.of(), query, false));
            }
            case ReplaceTableAsOperation replaced -> {
                CreateTableOperation create = replaced.getCreateTableOperation();
                boolean orCreate = replaced.isCreateOrReplace();
                yield new TableAs(
                        create,
                        extractQuery(operation).getResolvedSchema(),
                        query -> new ReplaceTableAsOperation(create, query, orCreate));
            }
            default -> toInsertSignature(operation);
        };
    }

    private static StatementSignature toInsertSignature(Operation operation) {
        List<ObjectIdentifier> sinks = new ArrayList<>();
        for (ModifyOperation insert : DeferredStatement.getInserts(operation)) {
            if (!(insert instanceof SinkModifyOperation sink)
                    || sink.isUpdate()
                    || sink.isDelete()) {
                return new ParsedOperation(operation);
            }
            sinks.add(sink.getContextResolvedTable().getIdentifier());
        }
        boolean isStatementSet = operation instanceof StatementSetOperation;
        return sinks.isEmpty()
                ? new ParsedOperation(operation)
                : new InsertSignature(sinks, isStatementSet);
    }

    private Operation toOperation(StatementSignature signature, DeferredStatement statement) {
        return switch (signature) {
            case QuerySignature(var schema) ->
                    statement.asQuery(schema, QueryOperation.class::cast);
            case InsertSignature(var sinks, boolean isStatementSet) -> {
                List<ModifyOperation> inserts = new ArrayList<>();
                for (ObjectIdentifier sink : sinks) {
                    var table = components.getCatalogManager().getTableOrError(sink);
                    inserts.add(statement.asInsert(table, inserts.size()));
                }
                yield isStatementSet ? new StatementSetOperation(inserts) : inserts.getFirst();
            }
            case TableAs(_, var schema, var withQuery) ->
                    applySandbox(
                            withQuery.apply(
                                    statement.asQuery(schema, DeferringParser::extractQuery)));
            case ParsedOperation(Operation operation) -> applySandbox(operation);
        };
    }

    private static QueryOperation extractQuery(Operation tableAs) {
        return tableAs instanceof CreateTableASOperation
                ? PlannerAccess.CREATE_AS_QUERY.get(tableAs)
                : PlannerAccess.REPLACE_AS_QUERY.get(tableAs);
    }

    private Operation applySandbox(Operation operation) {
        return SandboxOperations.rewrite(
                PlanFileOperation.rewrite(operation, planning), components);
    }

    @Override
    public UnresolvedIdentifier parseIdentifier(String identifier) {
        String key = components.getConfig().getSqlDialect() + identifier;
        return IDENTIFIER_CACHE.getOrCompute(
                key, () -> withParser(parser -> parser.parseIdentifier(identifier)));
    }

    @Override
    public ResolvedExpression parseSqlExpression(
            String expression, RowType input, @Nullable LogicalType output) {
        NestingLimit.checkDepth(expression);
        return withParser(parser -> parser.parseSqlExpression(expression, input, output));
    }

    @Override
    public String[] getCompletionHints(String statement, int position) {
        return withParser(parser -> parser.getCompletionHints(statement, position));
    }

    private <T> T withParser(Function<Parser, T> action) {
        return planners.withPlanner(planner -> action.apply(planner.getParser()));
    }
}

package dev.tabletestkit.internal.planner;

import java.util.List;
import java.util.function.Function;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;

/** The properties of a parsed statement that callers need before it is planned. */
public sealed interface StatementSignature {
    record QuerySignature(ResolvedSchema schema) implements StatementSignature {}

    record InsertSignature(List<ObjectIdentifier> sinks, boolean isStatementSet)
            implements StatementSignature {}

    /** A CREATE or REPLACE TABLE AS statement without its query. */
    record TableAs(
            CreateTableOperation create,
            ResolvedSchema querySchema,
            Function<QueryOperation, Operation> withQuery)
            implements StatementSignature {}

    /** Any other statement, as its complete operation. */
    record ParsedOperation(Operation operation) implements StatementSignature {}
}

package dev.tabletestkit.assertions;

import org.apache.flink.table.catalog.ResolvedSchema;

/** Checks on a {@link ResolvedSchema}. */
public class SchemaAssert extends AbstractSchemaAssert<SchemaAssert, ResolvedSchema> {

    static final AssertFactory<SchemaAssert, ResolvedSchema> TYPE =
            new AssertFactory<>(SchemaAssert.class, ResolvedSchema.class, SchemaAssert::new);

    /** For AssertJ's soft proxies. Tests call {@link TableKitAssertions}. */
    public SchemaAssert(ResolvedSchema actual) {
        super(actual, TYPE);
    }

    @Override
    final ResolvedSchema getSchema() {
        return actual;
    }
}

package dev.tabletestkit.assertions;

import dev.tabletestkit.internal.report.diff.ComparedSchema;
import dev.tabletestkit.internal.report.diff.RowOptions;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.DataType;

/**
 * Checks on columns, which run no job. The examples use {@code id BIGINT NOT NULL, name STRING}.
 *
 * @param <SELF> the assert's own class
 * @param <ACTUAL> the class of the subject
 */
public abstract class AbstractSchemaAssert<SELF extends AbstractSchemaAssert<SELF, ACTUAL>, ACTUAL>
        extends AbstractKitAssert<SELF, ACTUAL> {

    AbstractSchemaAssert(ACTUAL actual, AssertFactory<SELF, ACTUAL> type) {
        super(actual, type);
    }

    abstract ResolvedSchema getSchema();

    /** Returns the table that has the schema, if the subject is a table. */
    Optional<Table> findTable() {
        return Optional.empty();
    }

    /** Treats a type and its {@code NOT NULL} form as equal, at any depth. */
    public final SELF ignoringNullability() {
        return withModifiers(modifiers.with(modifiers.schema().ignoringNullability()));
    }

    /** Treats CHAR, VARCHAR and STRING of any length as equal, and likewise binary types. */
    public final SELF ignoringLength() {
        return withModifiers(modifiers.with(modifiers.schema().ignoringLength()));
    }

    /** Accepts the columns in any order. The field order of a ROW is still compared. */
    public final SELF ignoringColumnOrder() {
        return withModifiers(modifiers.with(modifiers.schema().ignoringColumnOrder()));
    }

    /**
     * Checks the names, types and order of all columns, written as in {@code CREATE TABLE}. A
     * {@code PRIMARY KEY}, a {@code WATERMARK}, {@code METADATA} and comments are checked if they
     * are given.
     *
     * <pre>{@code
     * assertThat(users).hasSchema("id BIGINT NOT NULL, name STRING"); // passes
     * assertThat(users).hasSchema("id BIGINT, name STRING"); // fails
     * }</pre>
     */
    public SELF hasSchema(String columnsDdl) {
        return runCheck(() -> createSchemaChecks().checkSchema(columnsDdl));
    }

    /**
     * Checks the names and order of all columns.
     *
     * <pre>{@code
     * assertThat(users).hasColumnNames("id", "name"); // passes
     * assertThat(users).hasColumnNames("name"); // fails
     * }</pre>
     */
    public SELF hasColumnNames(String... names) {
        return runCheck(() -> createSchemaChecks().checkColumnNames(List.of(names)));
    }

    /**
     * Checks that there is a column of this name and type.
     *
     * <pre>{@code
     * assertThat(users).hasColumn("name", "STRING"); // passes
     * assertThat(users).hasColumn("name", "VARCHAR(20)"); // fails
     * }</pre>
     */
    public SELF hasColumn(String name, String type) {
        return runCheck(() -> createSchemaChecks().checkColumn(name, type));
    }

    /** Like {@link #hasColumn(String, String)}, also for types that DDL cannot express. */
    public SELF hasColumn(String name, DataType type) {
        return runCheck(() -> createSchemaChecks().checkColumn(name, type.getLogicalType()));
    }

    /**
     * Checks the declared primary key. A query's result has none: see {@link
     * TableAssert#hasUpsertKey}.
     *
     * <pre>{@code
     * assertThat(users).hasPrimaryKey("id"); // passes
     * assertThat(users).hasPrimaryKey("id", "name"); // fails
     * }</pre>
     */
    public SELF hasPrimaryKey(String... names) {
        return runCheck(() ->
                createSchemaChecks()
                        .checkPrimaryKey(RowOptions.validateColumns("hasPrimaryKey", names)));
    }

    /**
     * Checks that a column is an event-time attribute, by which a later query can window.
     *
     * <pre>{@code
     * assertThat(windows).hasRowtime("window_time"); // passes
     * assertThat(windows).hasRowtime("window_end"); // fails
     * }</pre>
     */
    public SELF hasRowtime(String name) {
        return runCheck(() -> createSchemaChecks().checkRowtime(name));
    }

    /** Navigates to the column changes relative to {@code before}. */
    public final ColumnChangesAssert comparedTo(ResolvedSchema before) {
        return navigateToColumnChanges(new TableTransformation(before, null, null));
    }

    final ColumnChangesAssert navigateToColumnChanges(TableTransformation transformation) {
        ColumnChangesAssert next =
                navigate(
                        this::getSchema,
                        ResolvedSchema::of,
                        after -> createNextAssert(ColumnChangesAssert.TYPE, after));
        next.transformation = transformation;
        return next;
    }

    private SchemaChecks createSchemaChecks() {
        return new SchemaChecks(ComparedSchema.of(getSchema()), modifiers.schema(), findTable());
    }
}

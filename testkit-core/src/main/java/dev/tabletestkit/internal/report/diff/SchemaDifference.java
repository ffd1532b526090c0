package dev.tabletestkit.internal.report.diff;

import dev.tabletestkit.internal.report.diff.ComparedSchema.TimeAttribute;
import java.util.List;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** One difference from an expected schema. A path identifies a column or nested field. */
public sealed interface SchemaDifference {

    record Missing(String path) implements SchemaDifference {}

    record Unexpected(String path) implements SchemaDifference {}

    /** Positions are 1-based. */
    record Moved(String path, int expected, int actual) implements SchemaDifference {}

    record TypeMismatch(String path, LogicalType expected, LogicalType actual)
            implements SchemaDifference {}

    record KeyMismatch(List<String> expected, List<String> actual) implements SchemaDifference {}

    /** {@code actual} is null if the clause is missing. */
    record ClauseMismatch(ComparedSchema.Clause clause, String expected, @Nullable String actual)
            implements SchemaDifference {}

    record MissingTimeAttribute(String column, TimeAttribute expected)
            implements SchemaDifference {}
}

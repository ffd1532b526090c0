package dev.tabletestkit.assertions;

import dev.tabletestkit.internal.report.diff.ProjectionAnalyzer;
import java.util.Set;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.jspecify.annotations.Nullable;

/**
 * The input and output that a {@link ColumnChangesAssert} compares. A table is null if the test
 * passed only a schema.
 */
record TableTransformation(
        ResolvedSchema schemaBefore, @Nullable Table before, @Nullable Table after) {

    Set<String> findRecomputedColumns() {
        return before == null || after == null
                ? Set.of()
                : ProjectionAnalyzer.findRecomputedColumns(before, after);
    }
}

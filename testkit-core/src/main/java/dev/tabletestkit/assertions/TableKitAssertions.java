package dev.tabletestkit.assertions;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.internal.session.AssertionSubjects;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.types.Row;

/**
 * The entry point to the kit's assertions.
 *
 * <p>Import {@code assertThat} by name. It then works beside AssertJ's, whereas a wildcard import
 * loses to AssertJ's without a word.
 *
 * <pre>{@code
 * import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
 *
 * assertThat(totals).hasSchema("username STRING, total DOUBLE");
 * assertThat(totals).rows().containsExactlyInAnyOrder(rowOf("ann", 180), rowOf("bob", 20));
 * }</pre>
 */
public final class TableKitAssertions {

    private TableKitAssertions() {}

    /** Starts checks on a table's schema, plan, changes and final rows. */
    public static TableAssert assertThat(Table table) {
        return new TableAssert(table);
    }

    /** Starts checks on a schema. */
    public static SchemaAssert assertThat(ResolvedSchema schema) {
        return new SchemaAssert(schema);
    }

    /** Starts checks on a changelog. */
    public static ChangelogAssert assertThat(Changelog changelog) {
        return new ChangelogAssert(changelog);
    }

    /** Starts checks on all that a live job has emitted so far. */
    public static TableOutputAssert assertThat(TableOutput output) {
        return new TableOutputAssert(output);
    }

    /** Runs a stream that was converted from a table, and starts checks on its changes. */
    public static ChangelogAssert assertThat(DataStream<Row> stream) {
        return new ChangelogAssert(AssertionSubjects.collectChangelog(stream));
    }
}

package dev.tabletestkit.assertions;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.internal.session.AssertionSubjects;
import java.util.function.Consumer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.types.Row;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.api.SoftAssertionsProvider;

/**
 * Collects the failures of several checks, the kit's and AssertJ's, and reports them together. It
 * also works as a parameter under AssertJ's {@code SoftAssertionsExtension}.
 *
 * <pre>{@code
 * TableKitSoftAssertions.assertAllOf(softly -> {
 *     softly.assertThat(totals).hasColumnNames("username", "total");
 *     softly.assertThat(totals).rows().hasSize(2);
 * });
 * }</pre>
 */
public class TableKitSoftAssertions extends SoftAssertions {

    /** Starts with no failures. End with {@link #assertAll()}. */
    public TableKitSoftAssertions() {}

    /** Runs the checks, and then throws if any of them failed. */
    public static void assertAllOf(Consumer<TableKitSoftAssertions> checks) {
        SoftAssertionsProvider.assertSoftly(TableKitSoftAssertions.class, checks);
    }

    /** Starts soft checks on a table's schema, plan, changes and final rows. */
    public TableAssert assertThat(Table table) {
        return TableAssert.TYPE.create(table, this);
    }

    /** Starts soft checks on a schema. */
    public SchemaAssert assertThat(ResolvedSchema schema) {
        return SchemaAssert.TYPE.create(schema, this);
    }

    /** Starts soft checks on a changelog. */
    public ChangelogAssert assertThat(Changelog changelog) {
        return ChangelogAssert.TYPE.create(changelog, this);
    }

    /** Starts soft checks on all that a live job has emitted so far. */
    public TableOutputAssert assertThat(TableOutput output) {
        return TableOutputAssert.TYPE.create(output, this);
    }

    /** Runs a stream that was converted from a table, and starts soft checks on its changes. */
    public ChangelogAssert assertThat(DataStream<Row> stream) {
        return ChangelogAssert.navigateFrom(
                assertThat(ChangelogAssert.createPlaceholder()),
                () -> AssertionSubjects.collectChangelog(stream));
    }
}

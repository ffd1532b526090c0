package dev.tabletestkit.assertions;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.internal.data.changelog.ChangeTrace;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.codec.ExternalTypes;
import dev.tabletestkit.internal.data.codec.FixtureRowConverter;
import dev.tabletestkit.internal.data.codec.TestTypes;
import dev.tabletestkit.internal.report.diff.ColumnDdlParser;
import dev.tabletestkit.internal.report.model.FailureAssert;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Builds changelogs without running an engine. */
public final class TestChangelogs {

    /** A trace that attributes change n to input n. */
    public record FixedTrace(Optional<List<String>> findLateRows, List<String> getHints)
            implements ChangeTrace {
        @Override
        public Optional<String> findCause(int index) {
            return Optional.of("input " + (index + 1));
        }
    }

    public static final ChangeTrace DEFAULT_TRACE =
            new FixedTrace(Optional.of(List.of()), List.of());

    private TestChangelogs() {}

    public static ResolvedSchema schema(String ddl) {
        return ResolvedSchema.of(
                ColumnDdlParser.parse(ddl).columns().entrySet().stream()
                        .<Column>map(
                                c -> Column.physical(c.getKey(), ExternalTypes.of(c.getValue())))
                        .toList());
    }

    /** Builds a changelog, converting {@code changes} to the column types. */
    public static RecordedChangelog changelog(String ddl, Row... changes) {
        ResolvedSchema schema = schema(ddl);
        return rawChangelog(
                schema,
                TestTypes.convertRows(
                        new FixtureRowConverter("t", schema.getColumns(), ZoneOffset.UTC),
                        List.of(changes)));
    }

    public static RecordedChangelog rawChangelog(ResolvedSchema schema, List<Row> changes) {
        boolean updating = changes.stream().anyMatch(row -> row.getKind() != RowKind.INSERT);
        return new RecordedChangelog(
                schema, changes, 0, ZoneOffset.UTC, updating, List.of(), DEFAULT_TRACE);
    }

    public static RecordedChangelog withKey(RecordedChangelog source, Integer... key) {
        return new RecordedChangelog(
                source.schema(),
                source.history(),
                source.start(),
                source.zone(),
                true,
                List.of(key),
                source.trace());
    }

    public static RecordedChangelog withStart(int start, RecordedChangelog source) {
        return new RecordedChangelog(
                source.schema(),
                source.history(),
                start,
                source.zone(),
                source.updating(),
                source.getKeyIndexes(),
                source.trace());
    }

    public static RecordedChangelog withTrace(RecordedChangelog source, ChangeTrace trace) {
        return new RecordedChangelog(
                source.schema(),
                source.history(),
                source.start(),
                source.zone(),
                source.updating(),
                source.getKeyIndexes(),
                trace);
    }

    public static AbstractThrowableAssert<?, ? extends Throwable> assertFails(
            ThrowingCallable check) {
        return assertThatThrownBy(check).isInstanceOf(AssertionError.class);
    }

    static FailureAssert assertFails(FailureKind expectedKind, ThrowingCallable check) {
        return FailureAssert.assertFailure(expectedKind, check).isInstanceOf(AssertionError.class);
    }
}

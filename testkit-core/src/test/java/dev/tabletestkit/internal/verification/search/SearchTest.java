package dev.tabletestkit.internal.verification.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.internal.data.changelog.ChangeTrace;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.changelog.RowIdentity;
import dev.tabletestkit.internal.report.diff.RowOptions;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.verification.search.Search.Counterexample;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

class SearchTest {
    private final Baseline baseline = new Baseline(() -> createChangelog(0), RowOptions.STRICT);

    private static RecordedChangelog createChangelog(int value) {
        ResolvedSchema schema = ResolvedSchema.of(Column.physical("n", DataTypes.INT()));
        return new RecordedChangelog(
                schema,
                List.of(Row.of(value)),
                0,
                ZoneOffset.UTC,
                false,
                RowIdentity.getColumnIndexes(List.of(), schema),
                ChangeTrace.UNKNOWN);
    }

    /** Candidates from 10 diverge, and those below 10 throw {@code belowTen}. */
    private int minimizeWith(RuntimeException belowTen) {
        Search<Integer> search =
                new Search<>(
                        1,
                        value ->
                                baseline.compareWith(() -> {
                                    if (value < 10) {
                                        throw belowTen;
                                    }
                                    return createChangelog(value);
                                }));
        var found = search.findFirst(Stream.of(15)).orElseThrow();
        return search.minimizeCounterexample(
                        found, it -> it.bisect(15, reduction -> 15 - reduction))
                .candidate();
    }

    @Test
    void budgetIsSharedByAllCalls() {
        Search<Integer> search =
                new Search<>(3, value -> baseline.compareWith(() -> createChangelog(value)));

        assertThat(search.findFirst(Stream.of(0))).isEmpty();
        assertThat(search.findFirst(Stream.of(0, 7, 8)).orElseThrow())
                .returns(7, Counterexample::candidate)
                .returns(3, Counterexample::replayNumber);
        assertThat(search.findFirst(Stream.of(9))).isEmpty();
    }

    @Test
    void minimizationKeepsTypeOfDivergence() {
        assertThat(minimizeWith(new JobFailedException("failed", null))).isEqualTo(10);
    }

    @Test
    void minimizationSkipsInvalidCandidates() {
        var invalid = Failure.of(FailureKind.INVALID_INPUT, "invalid");

        assertThat(minimizeWith(invalid.toException(IllegalArgumentException::new))).isEqualTo(10);
    }

    @Test
    void minimizationPropagatesKitBug() {
        RuntimeException bug = new IllegalStateException("bug");

        assertThatThrownBy(() -> minimizeWith(bug)).isSameAs(bug);
    }
}

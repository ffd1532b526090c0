package dev.tabletestkit.assertions;

import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.changelog.ResultView;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.types.Row;

/** Checks on the rows that remain once all changes are applied. */
public class RowsAssert extends AbstractRowsAssert<RowsAssert, List<Row>> {

    @SuppressWarnings("unchecked")
    private static final Class<List<Row>> ROW_LIST_CLASS = (Class<List<Row>>) (Class<?>) List.class;

    static final AssertFactory<RowsAssert, List<Row>> TYPE =
            new AssertFactory<>(RowsAssert.class, ROW_LIST_CLASS, RowsAssert::new);

    /** For AssertJ's soft proxies. Tests call {@link TableKitAssertions}. */
    public RowsAssert(List<Row> actual) {
        super(actual, TYPE);
    }

    /** Navigates from {@code previous} to the final rows of {@code changelog}. */
    static RowsAssert navigateFrom(
            AbstractKitAssert<?, ?> previous, Supplier<RecordedChangelog> changelog) {
        return previous.navigate(
                () -> ResultView.ofFinalRows(changelog.get()),
                () -> ResultView.ofFinalRows(ChangelogAssert.createPlaceholder()),
                rows -> previous.createNextAssert(TYPE, rows.copyRows()));
    }

    @Override
    final ResultView getResult() {
        return ResultView.unwrapResult(actual);
    }
}

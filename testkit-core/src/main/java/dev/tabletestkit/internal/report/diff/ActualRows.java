package dev.tabletestkit.internal.report.diff;

import static dev.tabletestkit.internal.report.model.FailureKind.INVALID_CALL;

import dev.tabletestkit.internal.data.changelog.ResultColumns;
import dev.tabletestkit.internal.data.changelog.ResultView;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.util.LazyLists;
import dev.tabletestkit.internal.util.text.TableHeader;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.types.Row;

/** A result with the options of a check applied. */
public record ActualRows(ResultView result, RowOptions options, ResultColumns columns) {

    /**
     * Applies {@code options} to {@code result}.
     *
     * @throws AssertionError if the options name an unknown column or exclude all columns
     */
    public static ActualRows of(ResultView result, RowOptions options) {
        List<String> allNames = result.changelog().schema().getColumnNames();
        requireKnownColumns("onColumns", options.selected(), "result's", allNames);
        requireKnownColumns("ignoringColumns", options.ignored(), "result's", allNames);
        List<String> compared =
                new ArrayList<>(options.selected().isEmpty() ? allNames : options.selected());
        compared.removeAll(options.ignored());
        if (compared.isEmpty()) {
            throw Failure.of(INVALID_CALL, "ignoringColumns leaves no column to compare").toError();
        }

        return new ActualRows(result, options, new ResultColumns(result.changelog(), compared));
    }

    /** Fails unless all {@code names} passed to {@code method} are in {@code known}. */
    public static void requireKnownColumns(
            String method, List<String> names, String owner, List<String> known) {
        for (String name : names) {
            if (!known.contains(name)) {
                String template =
                        "{method} names `{column}`, which is not among the {owner} columns: {known}";
                String columns = TableHeader.formatNames(known);
                throw Failure.of(INVALID_CALL, template, method, name, owner, columns).toError();
            }
        }
    }

    /** Returns a lazy list that creates each row on access. */
    public List<ComparedRow> getRows() {
        return LazyLists.of(
                result.size(),
                i -> {
                    Row change = result.getRow(i);
                    Row values = columns.project(change);
                    return new ComparedRow(
                            result.getKind(change),
                            values,
                            columns.toCanonicalRow(values),
                            result.historyIndexes().get(i));
                });
    }

    public RowComparison compareWith(List<ComparedRow> expected) {
        return new RowComparison(expected, getRows(), options.tolerance());
    }
}

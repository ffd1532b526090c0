package dev.tabletestkit.internal.report.diff;

import static dev.tabletestkit.internal.report.model.FailureKind.INVALID_CALL;

import dev.tabletestkit.internal.report.model.Failure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/**
 * The options of a row comparison.
 *
 * @param selected the columns to compare; empty for all
 * @param orderKey the key within which order is compared; empty to compare the total order
 */
public record RowOptions(
        List<String> selected, List<String> ignored, Tolerance tolerance, List<String> orderKey) {

    public static final RowOptions STRICT =
            new RowOptions(List.of(), List.of(), Tolerance.NONE, List.of());

    public RowOptions onColumns(String... names) {
        return new RowOptions(validateColumns("onColumns", names), ignored, tolerance, orderKey);
    }

    public RowOptions ignoringColumns(String... names) {
        List<String> all = new ArrayList<>(ignored);
        all.addAll(validateColumns("ignoringColumns", names));
        return new RowOptions(selected, all, tolerance, orderKey);
    }

    public RowOptions withTolerance(double limit) {
        return new RowOptions(selected, ignored, new Tolerance(limit), orderKey);
    }

    public RowOptions perKey(String... names) {
        return new RowOptions(selected, ignored, tolerance, validateColumns("perKey", names));
    }

    /** Checks that the {@code names} passed to {@code method} are non-empty and distinct. */
    public static List<String> validateColumns(String method, String... names) {
        List<String> list = List.of(names);
        if (list.isEmpty()) {
            throw Failure.of(INVALID_CALL, "{method} needs at least one column", method)
                    .toException(IllegalArgumentException::new);
        }
        if (new HashSet<>(list).size() < list.size()) {
            throw Failure.of(INVALID_CALL, "{method} names a column twice: {columns}", method, list)
                    .toException(IllegalArgumentException::new);
        }
        return list;
    }
}

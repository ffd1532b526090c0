package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.assertions.AbstractRowsAssert;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** The columns and the tolerance with which an expectation or a check compares rows. */
record RowModifiers(
        List<String> onColumns, List<String> ignoredColumns, Optional<Double> tolerance) {
    static final List<String> KEYS = List.of("on-columns", "ignoring-columns", "tolerance");

    static RowModifiers parseFields(YamlValue.MappingFields fields) {
        return new RowModifiers(
                parseColumnNames(fields, "on-columns"),
                parseColumnNames(fields, "ignoring-columns"),
                fields.get("tolerance")
                        .map(number ->
                                number.parseAs(
                                        "a number", text -> new BigDecimal(text).doubleValue())));
    }

    static List<String> parseColumnNames(YamlValue.MappingFields fields, String key) {
        List<String> names = fields.getList(key, YamlValue::asNonBlankText);
        if (names.isEmpty()) {
            fields.rejectKeys(List.of(key), "without a column name");
        }
        return names;
    }

    <A extends AbstractRowsAssert<A, ?>> A applyTo(A plain) {
        A selected =
                onColumns.isEmpty() ? plain : plain.onColumns(onColumns.toArray(String[]::new));
        A remaining =
                ignoredColumns.isEmpty()
                        ? selected
                        : selected.ignoringColumns(ignoredColumns.toArray(String[]::new));
        return tolerance.map(remaining::withTolerance).orElse(remaining);
    }
}

package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.assertions.AbstractRowsAssert;
import dev.tabletestkit.assertions.ChangelogAssert;
import dev.tabletestkit.assertions.TableKitAssertions;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.types.Row;

/** A test's expectation of the changes or the final rows of one output. */
final class YamlExpectation {
    private static final List<String> CHECKS =
            List.of("rows", "contains", "does-not-contain", "size", "late-rows");
    private static final List<String> KEYS =
            Stream.concat(CHECKS.stream(), RowModifiers.KEYS.stream()).toList();
    private static final List<String> CHANGELOG_KEYS =
            Stream.concat(KEYS.stream(), Stream.of("in-any-order", "per-key")).toList();

    private final boolean isChangelog;
    private final Map<String, YamlRows> rows = new LinkedHashMap<>();
    private final Optional<Integer> size;
    private final Optional<Integer> lateRows;
    private final RowModifiers modifiers;
    private final List<String> perKey;
    private final boolean inAnyOrder;

    YamlExpectation(YamlValue value, boolean isChangelog, TestFileDependencies files) {
        this.isChangelog = isChangelog;
        YamlValue.MappingFields fields =
                value.isMap()
                        ? value.asFields(isChangelog ? CHANGELOG_KEYS : KEYS)
                        : new YamlValue.MappingFields(value.location, Map.of("rows", value));
        if (Collections.disjoint(fields.values().keySet(), CHECKS)) {
            throw value.location.createError(
                    "this checks nothing. Add one of: " + String.join(", ", CHECKS) + ".");
        }
        for (String key : CHECKS.subList(0, 3)) {
            fields.get(key)
                    .ifPresent(rowsValue -> rows.put(key, YamlRows.parse(rowsValue, files, false)));
        }
        size = fields.get("size").map(number -> number.asInt(0));
        lateRows = fields.get("late-rows").map(number -> number.asInt(0));
        modifiers = RowModifiers.parseFields(fields);
        perKey = RowModifiers.parseColumnNames(fields, "per-key");
        inAnyOrder = fields.get("in-any-order").map(YamlValue::asBoolean).orElse(!isChangelog);
        if (rows.isEmpty()) {
            String condition = "without 'rows', 'contains' or 'does-not-contain'";
            fields.rejectKeys(RowModifiers.KEYS, condition);
            fields.rejectKeys(List.of("in-any-order"), condition);
        }
        if (inAnyOrder) {
            fields.rejectKeys(List.of("per-key"), "with 'in-any-order: true'");
        } else if (!rows.containsKey("rows")) {
            fields.rejectKeys(
                    List.of("per-key", "in-any-order"),
                    "without 'rows', the only key that compares order");
        }
        rows.forEach((key, rowsValue) -> {
            if (rowsValue instanceof YamlRows.FileReference
                    && (!key.equals("rows") || (isChangelog && inAnyOrder))) {
                throw fields.require(key)
                        .location
                        .createError(
                                "an expectation file contains a complete result, with changes in order. Write these rows inline instead.");
            }
        });
    }

    Optional<Double> getTolerance() {
        return modifiers.tolerance();
    }

    void verify(TableOutput output) {
        Changelog changes = isChangelog ? output.drain() : output.changelog();
        ChangelogAssert changelogAssert = modifiers.applyTo(TableKitAssertions.assertThat(changes));
        Supplier<List<String>> columns = () -> changes.schema().getColumnNames();
        if (isChangelog) {
            verifyRows(
                    perKey.isEmpty()
                            ? changelogAssert
                            : changelogAssert.perKey(perKey.toArray(String[]::new)),
                    columns);
        } else {
            verifyRows(changelogAssert.rows(), columns);
        }
        lateRows.ifPresent(changelogAssert::hasDroppedLateRows);
    }

    private void verifyRows(AbstractRowsAssert<?, ?> actual, Supplier<List<String>> columns) {
        rows.forEach((key, expected) -> {
            switch (expected) {
                case YamlRows.FileReference(Path file) -> actual.matchesFile(file);
                case YamlRows.TableText(String text) -> {
                    switch (key) {
                        case "contains" -> actual.contains(text);
                        case "does-not-contain" -> actual.doesNotContain(text);
                        case String _ when inAnyOrder -> actual.containsExactlyInAnyOrder(text);
                        default -> actual.containsExactly(text);
                    }
                }
                case YamlRows.RowMaps maps -> {
                    Row[] namedRows = maps.toNamedRows(columns);
                    switch (key) {
                        case "contains" -> actual.contains(namedRows);
                        case "does-not-contain" -> actual.doesNotContain(namedRows);
                        case String _ when inAnyOrder ->
                                actual.containsExactlyInAnyOrder(namedRows);
                        default -> actual.containsExactly(namedRows);
                    }
                }
            }
        });
        size.ifPresent(actual::hasSize);
    }
}

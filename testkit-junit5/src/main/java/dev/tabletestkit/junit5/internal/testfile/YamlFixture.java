package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.Message;
import dev.tabletestkit.TableKit;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.flink.table.api.Table;

/** The rows or messages that a test adds to one table. */
record YamlFixture(
        String table,
        YamlLocation location,
        BiConsumer<FixtureTable, Supplier<List<String>>> loader) {

    static List<YamlFixture> parseAll(Map<String, YamlValue> tables, TestFileDependencies files) {
        return tables.entrySet().stream()
                .map(table ->
                        new YamlFixture(
                                table.getKey(),
                                table.getValue().location,
                                createLoader(table.getValue(), files)))
                .toList();
    }

    private static BiConsumer<FixtureTable, Supplier<List<String>>> createLoader(
            YamlValue value, TestFileDependencies files) {
        Map.Entry<String, YamlValue> variant =
                value.isMap()
                        ? value.asChoice(List.of("rows", "messages"))
                        : Map.entry("rows", value);
        if (variant.getKey().equals("messages")) {
            Message[] messages =
                    variant.getValue().asList().stream()
                            .map(message -> YamlMessage.parse(message).message())
                            .toArray(Message[]::new);
            return (table, columns) -> table.addMessages(messages);
        }
        return switch (YamlRows.parse(variant.getValue(), files, true)) {
            case YamlRows.RowMaps maps -> (table, columns) -> table.add(maps.toNamedRows(columns));
            case YamlRows.TableText(String text) -> (table, _) -> table.add(text);
            case YamlRows.FileReference(Path file) -> (table, _) -> table.load(file);
        };
    }

    /** Fails immediately for an unknown table, since nothing could create it later. */
    void addTo(TableKit kit) {
        Table existing = kit.from(table);
        loader.accept(kit.given(table), () -> existing.getResolvedSchema().getColumnNames());
    }
}

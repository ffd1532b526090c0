package dev.tabletestkit.internal.data.file;

import dev.tabletestkit.internal.data.codec.FixtureRowConverter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.types.Row;

/** Reads fixture rows from a file, in the format given by its extension. */
public final class FixtureFiles {

    private FixtureFiles() {}

    public static void loadFile(Path file, FixtureRowConverter converter, Consumer<Row> rows) {
        read(file.toString(), Utf8Files.read(file), converter, rows);
    }

    /** Reads a resource; {@code name} is relative to the classpath root. */
    public static void loadResource(
            String name, ClassLoader loader, FixtureRowConverter converter, Consumer<Row> rows) {
        read(name, Utf8Files.readResource(name, loader), converter, rows);
    }

    /**
     * Returns whether a file is CSV, TSV or JSON. An expectation file with any extension may
     * contain a text table.
     */
    public static boolean isDataFormat(String name, String text) {
        return Set.of("csv", "tsv", "tab", "json", "jsonl", "ndjson")
                        .contains(detectFormat(name, text))
                && !text.stripLeading().matches("(?s)([|+]|Empty set).*");
    }

    /**
     * Excel saves tab-delimited text as .txt. Its header has tabs between the names, where a text
     * table's has pipes.
     */
    private static String detectFormat(String name, String text) {
        String extension = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        boolean tabDelimited =
                extension.equals("txt")
                        && text.lines()
                                .map(String::strip)
                                .filter(line -> line.contains("\t") || line.contains("|"))
                                .limit(1)
                                .anyMatch(line -> !line.contains("|"))
                        && text.lines().noneMatch(line -> line.strip().startsWith("|"));
        return tabDelimited ? "tsv" : extension;
    }

    /** Emits each row as it is read, so an error may follow rows already emitted. */
    public static void read(
            String name, String text, FixtureRowConverter converter, Consumer<Row> rows) {
        String origin = "file " + name + ", ";
        try {
            switch (detectFormat(name, text)) {
                case "csv" -> new CsvRowReader(origin, text, ",;\t|", converter).read(rows);
                case "tsv", "tab" -> new CsvRowReader(origin, text, "\t,;|", converter).read(rows);
                case "json", "jsonl", "ndjson" -> JsonRowReader.read(origin, text, converter, rows);
                default -> {
                    if (text.contains(",") && !text.contains("|")) {
                        throw new MalformedFileException(
                                1,
                                "this is not a text table. Other formats are selected by the file extension: .csv, .tsv, .json or .jsonl");
                    }
                    converter.parseTable(text, origin, rows);
                }
            }
        } catch (MalformedFileException e) {
            throw converter.createError(origin + e.getMessage());
        }
    }
}

package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.internal.util.text.TableHeader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Rows in a test file: a text table, a list of maps, or the name of another file. */
sealed interface YamlRows {
    record TableText(String table) implements YamlRows {}

    record FileReference(Path file) implements YamlRows {}

    record RowMaps(List<Map<String, YamlValue>> rows) implements YamlRows {
        /** The key `op` gives the kind, unless the table has a column of that name. */
        Row[] toNamedRows(Supplier<List<String>> columns) {
            boolean hasKinds =
                    rows.stream().anyMatch(row -> row.containsKey(TableHeader.KIND_COLUMN))
                            && !columns.get().contains(TableHeader.KIND_COLUMN);
            return rows.stream()
                    .map(cells -> {
                        Row row = Row.withNames();
                        cells.forEach((name, cell) -> {
                            if (hasKinds && name.equals(TableHeader.KIND_COLUMN)) {
                                row.setKind(parseKind(cell));
                            } else {
                                row.setField(name, cell.asCellValue());
                            }
                        });
                        return row;
                    })
                    .toArray(Row[]::new);
        }
    }

    static RowKind parseKind(YamlValue symbol) {
        return symbol.parseAs("+I, -U, +U or -D", TableHeader::parseKind);
    }

    static YamlRows parse(YamlValue value, TestFileDependencies files, boolean mustExist) {
        if (!value.isText()) {
            if (value.isNull()) {
                throw value.location.createError(
                        "expected rows, but found nothing. For no rows, write [].");
            }
            value.asList().stream()
                    .filter(row -> row.asMap().isEmpty())
                    .findFirst()
                    .ifPresent(row -> {
                        throw row.location.createError(
                                "the row is empty. For a row of NULLs, set a column to null.");
                    });
            return new RowMaps(value.asList().stream().map(YamlValue::asMap).toList());
        }
        boolean isTable =
                value.asText().contains("|")
                        || value.asText().strip().contains("\n")
                        || value.asText().strip().equals("Empty set");
        return isTable
                ? new TableText(value.asLineAlignedText())
                : new FileReference(files.add(value, mustExist));
    }
}

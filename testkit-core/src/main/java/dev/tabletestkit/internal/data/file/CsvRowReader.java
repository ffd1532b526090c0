package dev.tabletestkit.internal.data.file;

import dev.tabletestkit.internal.data.codec.FixtureRowConverter;
import dev.tabletestkit.internal.data.codec.Literal;
import dev.tabletestkit.internal.data.file.CsvRecordReader.Field;
import dev.tabletestkit.internal.data.file.CsvRecordReader.Line;
import dev.tabletestkit.internal.util.text.Quoting;
import dev.tabletestkit.internal.util.text.TableHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Reads the rows below the header of a CSV or TSV file. */
final class CsvRowReader {

    private final String origin;
    private final FixtureRowConverter converter;
    private final CsvRecordReader records;
    private final Line headerLine;
    private final List<String> headerTexts;
    private final List<String> names;
    private final boolean headerQuoted;

    /** The indexes of named fields. Spreadsheets may export empty unnamed columns. */
    private final int[] namedIndexes;

    private final TableHeader header;
    private final DecimalMarkTracker decimalMarks;

    /** For each cell, the name of its column if that is numeric, or else null. */
    private final @Nullable String[] numericColumns;

    private int rowCount;

    /** {@code text} is delimited by one of {@code separators}; the first wins a tie. */
    CsvRowReader(String origin, String text, String separators, FixtureRowConverter converter) {
        List<String> columns = converter.getColumnNames();
        CsvLayout layout = CsvLayout.detect(text, separators, columns);
        this.records = new CsvRecordReader(text, layout.separator());
        this.origin = origin;
        this.converter = converter;
        this.headerLine = layout.header();
        this.headerTexts = List.copyOf(headerLine.getTexts());
        this.names = new ArrayList<>(headerTexts);
        // pandas gives its index column this name when it re-reads its own export.
        if (names.getFirst().equals("Unnamed: 0")
                && !TableHeader.isKnownName(names.getFirst(), columns)) {
            names.set(0, "");
        }
        this.namedIndexes =
                IntStream.range(0, names.size()).filter(i -> !names.get(i).isBlank()).toArray();
        this.headerQuoted = isAllQuoted(headerLine);
        List<String> cellNames = IntStream.of(namedIndexes).mapToObj(names::get).toList();
        this.header = converter.matchHeader(cellNames, origin + "line " + headerLine.number());
        this.decimalMarks = new DecimalMarkTracker(layout.separator());
        this.numericColumns = new String[namedIndexes.length];
        for (int column = 0; column < columns.size(); column++) {
            if (header.getCellIndex(column) >= 0 && converter.isNumeric(column)) {
                numericColumns[header.getCellIndex(column)] = columns.get(column);
            }
        }
    }

    void read(Consumer<Row> rows) {
        for (Line line = records.readNext(); line != null; line = records.readNext()) {
            if (line.number() < headerLine.number()) {
                validateTitleLine(line);
            } else if (line.number() > headerLine.number()) {
                rows.accept(convertLine(line));
                rowCount++;
            }
        }
        decimalMarks.checkUnambiguous();
    }

    // Sorting a sheet with its header moves rows above it; they must not be dropped.
    private void validateTitleLine(Line line) {
        long valueCount = line.getTexts().stream().filter(text -> !text.isEmpty()).count();
        if (valueCount < Math.min(2, namedIndexes.length)) {
            return;
        }
        try {
            convertLine(line);
        } catch (IllegalArgumentException | MalformedFileException expected) {
            return;
        }
        throw new MalformedFileException(
                line.number(),
                "this may be a title or a row, above the header on line %s. Remove it, or move it below the header"
                        .formatted(headerLine.number()));
    }

    private Row convertLine(Line line) {
        validateFields(line);
        // If every field is quoted, quotes do not distinguish a string from NULL.
        boolean honorQuotes = !(headerQuoted && isAllQuoted(line));
        List<@Nullable Literal> cells = new ArrayList<>(namedIndexes.length);
        for (int index : namedIndexes) {
            Field field = line.fields().get(index);
            String text = field.text();
            boolean isNull =
                    (Quoting.isNull(text) || text.equals("\\N"))
                            && !(field.quoted() && honorQuotes);
            String column = numericColumns[cells.size()];
            if (!isNull && column != null) {
                text = decimalMarks.normalizeNumber(text, line.number(), column);
            }
            cells.add(isNull ? null : new Literal(text, Literal.Source.FIELD));
        }
        return converter.convert(header, cells, _ -> origin + "line " + line.number());
    }

    private void validateFields(Line line) {
        List<String> texts = line.getTexts();
        if (texts.size() <= namedIndexes[namedIndexes.length - 1]) {
            throw new MalformedFileException(
                    line.number(),
                    "the header has " + names.size() + " fields and this row has " + texts.size());
        }
        for (int i = isPandasIndex(texts.getFirst()) ? 1 : 0; i < texts.size(); i++) {
            if (!texts.get(i).isEmpty() && (i >= names.size() || names.get(i).isBlank())) {
                throw new MalformedFileException(
                        line.number(),
                        "%s in field %s has no name in the header. A value that contains the separator needs double quotes"
                                .formatted(Quoting.quoteExcerpt(texts.get(i)), i + 1));
            }
        }
        if (texts.equals(headerTexts)) {
            throw new MalformedFileException(
                    line.number(), "the header is repeated. Remove this line");
        }
    }

    /**
     * pandas writes row numbers in an unnamed first column. Other numbers there may belong to a
     * column that is missing from the header.
     */
    private boolean isPandasIndex(String first) {
        return names.getFirst().isBlank()
                && StringUtils.isNumeric(first)
                && (first.equals(Integer.toString(rowCount))
                        || IntStream.range(0, converter.getColumnNames().size())
                                .allMatch(column -> header.getCellIndex(column) >= 0));
    }

    private static boolean isAllQuoted(Line line) {
        return line.fields().stream().allMatch(Field::quoted);
    }
}

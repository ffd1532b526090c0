package dev.tabletestkit.internal.data.file;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.tabletestkit.internal.util.LazyLists;
import dev.tabletestkit.internal.util.text.Quoting;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the records of a CSV text one at a time, skipping empty records. */
final class CsvRecordReader {

    // FastCSV reads an unclosed quote to the end of the text. That is detected when the field
    // includes this sentinel, which no file contains because Utf8Files rejects NUL.
    private static final String END_SENTINEL = "\0";

    /** A field, verbatim if it was quoted and stripped of whitespace otherwise. */
    record Field(String text, boolean quoted) {}

    /** The fields of a record, and the line on which it starts. */
    record Line(long number, List<Field> fields) {

        List<String> getTexts() {
            return LazyLists.of(fields.size(), i -> fields.get(i).text());
        }

        boolean isBlank() {
            return fields.getFirst().text().isEmpty() && String.join("", getTexts()).isEmpty();
        }
    }

    private final RecordHandler handler = new RecordHandler();
    private final Iterator<Line> lines;

    CsvRecordReader(String text, char separator) {
        this.lines =
                CsvReader.builder()
                        .fieldSeparator(separator)
                        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                        .trimWhitespacesAroundQuotes(separator != '\t')
                        .maxBufferSize(2 * Utf8Files.MAX_BYTES)
                        .build(handler, new StringReader(text + "\n" + END_SENTINEL))
                        .iterator();
    }

    /** Returns the next record, or null at the end. */
    @Nullable Line readNext() {
        try {
            while (lines.hasNext()) {
                Line line = lines.next();
                Field last = line.fields().getLast();
                if (last.text().endsWith(END_SENTINEL)) {
                    if (last.quoted()) {
                        throw new MalformedFileException(
                                line.number(), "a double quote is never closed");
                    }
                    return null;
                }
                if (!line.isBlank() || (line.fields().size() == 1 && last.quoted())) {
                    return line;
                }
            }
            return null;
        } catch (CsvParseException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new MalformedFileException(
                    handler.getLineNumber(),
                    cause.getMessage() + ". Inside double quotes, a double quote is written twice");
        }
    }

    private static final class RecordHandler extends AbstractBaseCsvCallbackHandler<Line> {

        private List<Field> fields = new ArrayList<>();

        long getLineNumber() {
            return getStartingLineNumber();
        }

        @Override
        protected void handleBegin(long startingLineNumber) {
            fields = new ArrayList<>();
        }

        @Override
        protected void handleField(
                int index, char[] buffer, int offset, int length, boolean quoted) {
            String text = new String(buffer, offset, length);
            // Normalize line breaks in values, so that they are platform-independent.
            text = quoted ? text.replace("\r\n", "\n").replace('\r', '\n') : Quoting.strip(text);
            fields.add(new Field(text, quoted));
        }

        @Override
        protected Line buildRecord() {
            return new Line(getStartingLineNumber(), fields);
        }
    }
}

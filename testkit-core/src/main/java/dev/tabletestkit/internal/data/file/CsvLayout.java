package dev.tabletestkit.internal.data.file;

import dev.tabletestkit.internal.data.file.CsvRecordReader.Line;
import dev.tabletestkit.internal.util.text.TableHeader;
import java.util.List;
import java.util.stream.Stream;

/** The separator and header of a CSV file, detected from the table's column names. */
record CsvLayout(char separator, Line header) {

    private static final int MAX_SCANNED_RECORDS = 20;

    /** Selects the separator and leading record that match the most column names. */
    static CsvLayout detect(String text, String separators, List<String> columns) {
        CsvLayout best = null;
        long maxKnown = 0;
        MalformedFileException firstError = null;
        for (int i = 0; i < separators.length(); i++) {
            CsvRecordReader records = new CsvRecordReader(text, separators.charAt(i));
            try {
                for (int count = 0; count < MAX_SCANNED_RECORDS; count++) {
                    Line line = records.readNext();
                    if (line == null) {
                        break;
                    }
                    Stream<String> names = line.getTexts().stream().distinct();
                    long knownCount =
                            names.filter(n -> TableHeader.isKnownName(n, columns)).count();
                    if (knownCount > maxKnown) {
                        best = new CsvLayout(separators.charAt(i), line);
                        maxKnown = knownCount;
                    }
                }
            } catch (MalformedFileException e) {
                // A wrong separator causes quoting errors, so keep only the default's.
                firstError = i == 0 ? e : firstError;
            }
        }
        if (best != null) {
            return best;
        }
        String cause =
                text.isBlank() ? "the file is empty. It needs" : "the file does not start with";
        String header =
                " a header that names some of the columns " + TableHeader.formatNames(columns);
        throw firstError != null ? firstError : new MalformedFileException(1, cause + header);
    }
}

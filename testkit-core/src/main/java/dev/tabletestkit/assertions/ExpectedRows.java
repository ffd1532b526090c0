package dev.tabletestkit.assertions;

import static dev.tabletestkit.internal.report.model.FailureKind.INVALID_EXPECTATION;

import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.codec.FixtureRowConverter;
import dev.tabletestkit.internal.data.file.FixtureFiles;
import dev.tabletestkit.internal.report.diff.ActualRows;
import dev.tabletestkit.internal.report.diff.ComparedRow;
import dev.tabletestkit.internal.report.diff.ExpectedRowsParser;
import dev.tabletestkit.internal.report.model.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.types.Row;

/** Expected rows as the test wrote them, before conversion to the actual column types. */
interface ExpectedRows {

    List<ComparedRow> convert(ActualRows actual);

    static ExpectedRows ofRows(Row... rows) {
        return actual -> ExpectedRowsParser.fromRows(actual, rows);
    }

    /**
     * Parses a file's {@code text}. A compared column that a CSV or JSON file omits is expected to
     * be NULL.
     */
    static ExpectedRows ofFile(Path file, String text) {
        if (!FixtureFiles.isDataFormat(file.toString(), text)) {
            return actual -> ExpectedRowsParser.fromText(actual, text, " in " + file);
        }
        return actual -> {
            RecordedChangelog result = actual.result().changelog();
            List<Column> columns =
                    result.schema().getColumns().stream()
                            .map(column -> column.copy(column.getDataType().nullable()))
                            .toList();
            try {
                List<Row> rows = new ArrayList<>();
                FixtureFiles.read(
                        file.toString(),
                        text,
                        new FixtureRowConverter("expected", columns, result.zone()),
                        row -> rows.add(actual.columns().project(row)));
                return ExpectedRowsParser.fromRows(actual, rows.toArray(Row[]::new));
            } catch (IllegalArgumentException e) {
                throw describeUnreadable(e).cause(e).toError();
            }
        };
    }

    /** Starts the failure for an expectation that could not be read because of {@code error}. */
    static Failure.Builder describeUnreadable(Throwable error) {
        return Failure.of(INVALID_EXPECTATION, "{problem}", String.valueOf(error.getMessage()));
    }

    static ExpectedRows ofText(String textTable) {
        return actual -> ExpectedRowsParser.fromText(actual, textTable, "");
    }
}

package dev.tabletestkit.cli;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.planner.standin.TableColumns;
import dev.tabletestkit.internal.session.spi.JobOverview;
import dev.tabletestkit.internal.session.spi.SessionAccess;
import dev.tabletestkit.internal.util.text.TextTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.io.JsonStringEncoder;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;

/**
 * Generates a test file from a script's tables and columns. The test expects a row of placeholders,
 * so it fails until it is edited.
 */
record TestFileTemplate(TableKit kit, String script, Map<String, String> variables) {
    String render() {
        List<JobOverview> jobs = SessionAccess.listJobOverviews(kit);
        // A script without a job is tested through its views.
        List<String> outputs =
                jobs.isEmpty()
                        ? List.of(kit.env().listViews())
                        : getTableNames(jobs.stream().map(JobOverview::sinks));
        var sources =
                Stream.concat(
                        jobs.stream().map(JobOverview::lookups),
                        jobs.stream().map(JobOverview::sources));
        List<String> inputs =
                new ArrayList<>(
                        jobs.isEmpty() ? List.of(kit.env().listTables()) : getTableNames(sources));
        inputs.removeAll(outputs);
        if (outputs.isEmpty()) {
            throw new InvalidInputException(
                    script + " has no INSERT and no view, so there is nothing to test.");
        }

        StringBuilder text = new StringBuilder("scripts: [" + toYamlScalar(script) + "]\n");
        text.append(variables.isEmpty() ? "" : "variables:\n");
        variables.forEach((name, value) ->
                text.append("  " + toYamlScalar(name) + ": " + toYamlScalar(value) + "\n"));
        text.append("tests:\n  - name: describe the expected behavior\n")
                .append(inputs.isEmpty() ? "" : "    given:\n");
        for (String name : inputs) {
            ResolvedSchema schema = kit.from(name).getResolvedSchema();
            text.append(renderTable(name, TableColumns.getFixtureColumns(schema), false));
        }
        text.append("    expect:\n");
        for (String name : outputs) {
            ResolvedSchema schema = kit.from(name).getResolvedSchema();
            List<Column> columns =
                    jobs.isEmpty() ? schema.getColumns() : TableColumns.getOutputColumns(schema);
            text.append(renderTable(name, columns, true));
        }
        return text.toString();
    }

    private static List<String> getTableNames(Stream<List<JobOverview.TableUsage>> tables) {
        return tables.flatMap(List::stream).map(JobOverview.TableUsage::table).distinct().toList();
    }

    private static String renderTable(String name, List<Column> columns, boolean isExpectation) {
        String types =
                TableColumns.asPhysical(columns).stream()
                        .map(column -> column.getName() + " " + column.getDataType())
                        .collect(Collectors.joining(", "));
        List<String> placeholders = Collections.nCopies(columns.size(), "TODO");
        List<String> header = columns.stream().map(Column::getName).toList();
        String rows = TextTable.render(header, isExpectation ? List.of(placeholders) : List.of());
        String comment = types.replaceAll("\\R|\\p{Cc}", " ");
        return "# %s\n%s: |\n%s".formatted(comment, toYamlScalar(name), rows.indent(2)).indent(6);
    }

    /** Quotes {@code text} if needed. A JSON string is also a valid YAML scalar. */
    private static String toYamlScalar(String text) {
        return text.matches("(?!null$|Null$|NULL$)\\w[\\w.-]*")
                ? text
                : "\"" + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)) + "\"";
    }
}

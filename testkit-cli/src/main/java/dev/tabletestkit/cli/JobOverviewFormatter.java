package dev.tabletestkit.cli;

import dev.tabletestkit.internal.session.spi.JobOverview;
import dev.tabletestkit.internal.util.text.Quoting;
import dev.tabletestkit.internal.util.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.flink.types.RowKind;

/** Formats the job descriptions that {@code check} prints. */
final class JobOverviewFormatter {
    private JobOverviewFormatter() {}

    static String format(List<JobOverview> jobs) {
        StringJoiner listing = new StringJoiner("\n");
        for (int i = 0; i < jobs.size(); i++) {
            String details = formatTables(jobs.get(i)) + formatState(jobs.get(i));
            listing.add("Job " + (i + 1) + "\n" + details.indent(2));
        }
        if (listing.toString().contains(" not validated ")) {
            listing.add(
                    "Options are validated where a connector's jar is on --classpath, and its factory is known to do no I/O.\n");
        }
        return listing.toString();
    }

    private static String formatTables(JobOverview job) {
        List<List<String>> rows = new ArrayList<>();
        job.sources()
                .forEach(table -> rows.add(buildRow("source", table, formatChangelogMode(table))));
        job.lookups().forEach(table -> rows.add(buildRow("lookup", table, "")));
        job.sinks().forEach(table -> rows.add(buildRow("sink", table, formatChangelogMode(table))));
        return TextTable.render(
                List.of("role", "table", "connector", "changelog", "options"), rows);
    }

    private static List<String> buildRow(String role, JobOverview.TableUsage table, String mode) {
        String connector = table.validation().connector();
        return List.of(
                role,
                Quoting.quoteCell(table.table()),
                connector.isEmpty() ? "none" : Quoting.quoteCell(connector),
                mode,
                switch (table.validation().level()) {
                    case FACTORY -> "valid";
                    case PROFILE -> "not validated";
                    case NONE -> connector.isEmpty() ? "" : "not validated: unknown connector";
                });
    }

    private static String formatChangelogMode(JobOverview.TableUsage table) {
        String name =
                table.kinds().equals(Set.of(RowKind.INSERT))
                        ? "append"
                        : table.kinds().contains(RowKind.UPDATE_BEFORE) ? "retract" : "upsert";
        return table.kinds().stream()
                        .sorted()
                        .map(RowKind::shortString)
                        .collect(Collectors.joining(" ", name + " (", ")"))
                + (name.equals("append") || table.key().isEmpty()
                        ? ""
                        : " by " + String.join(", ", table.key()));
    }

    private static String formatState(JobOverview job) {
        if (job.state().isEmpty()) {
            return "State: unknown, because the job runs in batch mode or needs the MiniCluster.";
        }
        List<String> nonExpiring =
                job.state().get().stream()
                        .filter(operator ->
                                operator.states().stream().anyMatch(part -> !part.expires()))
                        .map(operator -> "\n  " + operator.operator())
                        .toList();
        return "State that never expires:"
                + (nonExpiring.isEmpty() ? " none" : String.join("", nonExpiring));
    }
}

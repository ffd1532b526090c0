package dev.tabletestkit.internal.data.changelog;

import dev.tabletestkit.internal.util.text.TableHeader;
import java.util.List;
import org.apache.flink.types.Row;

/** Thrown if a change retracts a missing row, so that materialization is impossible. */
public final class DanglingRetractionException extends IllegalStateException {

    private static final long serialVersionUID = 1L;

    DanglingRetractionException(RecordedChangelog changelog, int position) {
        super(buildMessage(changelog, position));
    }

    private static String buildMessage(RecordedChangelog changelog, int position) {
        Row change = changelog.history().get(position);
        ResultColumns columns = ResultColumns.allOf(changelog);
        String table =
                columns.formatTable(true, List.of(columns.formatRow(change.getKind(), change)));
        return "Change "
                + (position + 1)
                + " of "
                + changelog.history().size()
                + (changelog.start() > 0 ? " since the job started" : "")
                + " retracts a row that does not exist\n\n"
                + table.indent(5)
                + changelog
                        .trace()
                        .findCause(position)
                        .map("\nIt was caused by %s\n"::formatted)
                        .orElse("")
                + (changelog.getKeyIndexes().isEmpty()
                        ? "\nThe result has no key, so a retraction must equal an earlier row in"
                                + " every column.\nA non-deterministic function such as NOW() or RAND() violates this."
                        : "\nNo row had that value in the key "
                                + TableHeader.formatNames(changelog.getKeyNames())
                                + ".");
    }
}

package dev.tabletestkit.internal.session.spi;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.session.Session;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.catalog.ContextResolvedTable;

/** Gives the JUnit and CLI modules access to the session of a {@link TableKit}. */
public final class SessionAccess {
    private SessionAccess() {}

    /** Executes {@code sql}, and names {@code origin} as the file in error locations. */
    public static void executeScript(TableKit kit, String origin, String sql) {
        Session.of(kit).executeScript(origin, sql);
    }

    /** Attributes the fixture operations that {@code action} defers to {@code location}. */
    public static void runWithSourceLocation(TableKit kit, String location, Runnable action) {
        Session.of(kit).getTables().runWithSourceLocation(location, action);
    }

    public static Optional<ContextResolvedTable> findTable(TableKit kit, String name) {
        return Session.of(kit).getTables().findTable(name);
    }

    /** Returns the tables that the started jobs write. */
    public static List<TableId> listSinks(TableKit kit) {
        return Session.of(kit).getJobs().getStartedJobs().stream()
                .flatMap(job -> job.getSinkTables().stream())
                .filter(sink -> !sink.equals(TableId.QUERY_RESULT))
                .toList();
    }

    public static List<JobOverview> listJobOverviews(TableKit kit) {
        return Session.of(kit).inspectJobs(JobOverview::listAll);
    }
}

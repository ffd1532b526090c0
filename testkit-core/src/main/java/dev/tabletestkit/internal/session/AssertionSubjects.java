package dev.tabletestkit.internal.session;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.planner.PlanningService;
import dev.tabletestkit.internal.planner.environment.KitExecutionEnvironment;
import dev.tabletestkit.internal.session.subject.ExternalEnvironmentQuery;
import dev.tabletestkit.internal.verification.QuerySubject;
import dev.tabletestkit.internal.verification.Replayable;
import dev.tabletestkit.internal.verification.Upgradable;
import java.util.function.Consumer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.Table;
import org.apache.flink.types.Row;

/** Resolves a Flink object to the kit that created it, for the assertions. */
public final class AssertionSubjects {

    private AssertionSubjects() {}

    public static QuerySubject of(Table table) {
        return PlanningService.of(table)
                .map(planning -> Session.of(planning.getOwner()).createSubject(planning, table))
                .orElseGet(() -> new ExternalEnvironmentQuery(table));
    }

    public static RecordedChangelog collectChangelog(DataStream<Row> stream) {
        return stream.getExecutionEnvironment() instanceof KitExecutionEnvironment kitEnvironment
                ? Session.of(kitEnvironment.getOwner()).collectChangelog(stream)
                : ExternalEnvironmentQuery.collectChangelog(stream);
    }

    public static Replayable createReplayable(TableOutput output) {
        return requireLiveOutput(output).createReplayable();
    }

    /**
     * Calls {@code check} with the upgrade scenarios from {@code oldVersion} to the output's jobs.
     */
    public static void runUpgradeCheck(
            TableOutput output, Consumer<TableKit> oldVersion, Consumer<Upgradable> check) {
        requireLiveOutput(output).runUpgradeCheck(oldVersion, check);
    }

    private static LiveOutput requireLiveOutput(TableOutput output) {
        if (!(output instanceof LiveOutput live)) {
            throw new IllegalArgumentException(
                    "Only a TableOutput created by a TableKit can be replayed.");
        }
        return live;
    }
}

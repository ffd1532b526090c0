package dev.tabletestkit.internal.session.subject;

import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.planner.OptimizedQuery;
import dev.tabletestkit.internal.planner.PlanAdvice;
import dev.tabletestkit.internal.planner.ResultTable;
import dev.tabletestkit.internal.planner.RowStreams;
import dev.tabletestkit.internal.planner.script.ScriptRunner;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.plan.JobIoContextHandle;
import dev.tabletestkit.internal.runtime.plan.WriteOperator;
import dev.tabletestkit.internal.verification.QuerySubject;
import dev.tabletestkit.internal.verification.Replayable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.api.internal.TableImpl;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.types.Row;

/** A query of an environment that no kit created. It runs on that environment's executor. */
public final class ExternalEnvironmentQuery implements QuerySubject {

    private final TableEnvironmentImpl env;
    private final QueryOperation query;

    public ExternalEnvironmentQuery(Table table) {
        env = (TableEnvironmentImpl) ((TableImpl) table).getTableEnvironment();
        query = table.getQueryOperation();
    }

    public static RecordedChangelog collectChangelog(DataStream<Row> stream) {
        StreamExecutionEnvironment env = stream.getExecutionEnvironment();
        return ExternalEnvironmentRun.collect(
                RowStreams.getSchema(stream),
                ZoneId.systemDefault(),
                false,
                List.of(),
                ioHandle -> {
                    Transformation<?> sink = RowStreams.createSink(stream, List.of(), ioHandle);
                    return env.executeAsync(env.generateStreamGraph(List.of(sink)));
                });
    }

    @Override
    public boolean isUpdating() {
        var sinks = withResultSettings(() -> env.getPlanner().translate(List.of(createInsert())));
        var operator = ((OneInputTransformation<?, ?>) sinks.getFirst()).getOperator();
        return ((WriteOperator) operator).getPort().isUpdating();
    }

    @Override
    public List<List<String>> getUpsertKeys() {
        return optimizeQuery().upsertKeys();
    }

    @Override
    public Set<String> getTimeAttributes() {
        return optimizeQuery().timeAttributes();
    }

    @Override
    public List<String> findNonDeterministicUpdates() {
        return withResultSettings(
                () -> PlanAdvice.getWarnings(env.getPlanner(), List.of(createInsert())));
    }

    private OptimizedQuery optimizeQuery() {
        return withResultSettings(() -> OptimizedQuery.of(env.getPlanner(), createInsert()));
    }

    @Override
    public RecordedChangelog collectUpsertChangelog(List<String> key) {
        return ExternalEnvironmentRun.collect(
                ResultTable.getResultSchema(query),
                env.getConfig().getLocalTimeZone(),
                isUpdating(),
                key,
                ioHandle ->
                        withResultSettings(() -> env.executeInternal(createInsert(key, ioHandle)))
                                .getJobClient()
                                .orElseThrow());
    }

    @Override
    public Replayable prepareReplay() {
        String summary =
                "A replay check requires a timeline, but this Table does not belong to a TableKit's environment.";
        throw Failure.of(FailureKind.UNSUPPORTED, summary).toError();
    }

    private ModifyOperation createInsert() {
        return createInsert(List.of(), new JobIoContextHandle());
    }

    private ModifyOperation createInsert(List<String> key, JobIoContextHandle ioHandle) {
        return ResultTable.createInsert(query, key, ioHandle);
    }

    /** Flink copies settings to the execution environment, so both are restored afterwards. */
    private <T> T withResultSettings(Supplier<T> action) {
        Map<String, String> settings = new HashMap<>(ResultTable.SETTINGS);
        settings.put(TableConfigOptions.TABLE_DML_SYNC.key(), "false");
        List<Runnable> undoActions = new ArrayList<>();
        var config = env.getConfig();
        for (var layer : List.of(config.getConfiguration(), config.getRootConfiguration())) {
            if (layer instanceof Configuration mutable) {
                settings.forEach(
                        (key, _) -> undoActions.add(ScriptRunner.createUndoAction(mutable, key)));
            }
        }
        settings.forEach(env.getConfig()::set);
        try {
            return action.get();
        } finally {
            undoActions.forEach(Runnable::run);
        }
    }
}

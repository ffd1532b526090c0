package dev.tabletestkit.internal.planner.script;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.internal.planner.environment.EnvironmentComponents;
import dev.tabletestkit.internal.util.LruCache;
import dev.tabletestkit.internal.util.sql.HasSourceLocation;
import dev.tabletestkit.internal.util.text.Secrets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.operations.CreateTableASOperation;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.ddl.CreateCatalogOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;

/** Executes the statements of scripts, as a SQL client would. */
public final class ScriptRunner {
    /** Runs a statement, and keeps the function that adds its location to a later error. */
    public interface LocatingExecutor {
        void run(UnaryOperator<RuntimeException> addLocation, Runnable action);
    }

    private record ScriptKey(String origin, String text, Map<String, String> variables) {}

    private static final LruCache<ScriptKey, List<ScriptStatement>> PARSE_CACHE =
            new LruCache<>(16);

    private final Set<String> fixedKeys;
    private final Map<String, String> variables;
    private final EnvironmentComponents components;
    private final TableEnvironmentInternal env;
    private final LocatingExecutor locatingExecutor;
    private final Map<String, Runnable> undoByKey = new HashMap<>();

    /** {@code fixedKeys} are the options set by the test, which a script cannot change. */
    public ScriptRunner(
            Set<String> fixedKeys,
            Map<String, String> variables,
            EnvironmentComponents components,
            TableEnvironmentInternal env,
            LocatingExecutor locatingExecutor) {
        this.fixedKeys = fixedKeys;
        this.variables = variables;
        this.components = components;
        this.env = env;
        this.locatingExecutor = locatingExecutor;
    }

    public void execute(String origin, String text) {
        Secrets.trackOptions(() -> SqlScriptParser.findOptions(origin, text, variables));
        ScriptKey scriptKey = new ScriptKey(origin, text, variables);
        List<ScriptStatement> statements =
                PARSE_CACHE.getOrCompute(
                        scriptKey, () -> SqlScriptParser.parse(origin, text, variables));
        for (ScriptStatement statement : statements) {
            switch (statement) {
                case ScriptStatement.Setting setting -> setOption(setting.key(), setting.value());
                case ScriptStatement.Reset(var key) ->
                        key.map(List::of)
                                .orElseGet(() -> List.copyOf(undoByKey.keySet()))
                                .forEach(this::resetOption);
                case ScriptStatement.Sql sql -> execute(sql);
            }
        }
    }

    private void setOption(String key, String value) {
        if (fixedKeys.contains(key)) {
            return;
        }
        Configuration tableConfig = components.getConfig().getConfiguration();
        // Flink copies table settings into the underlying execution environment.
        Runnable undoTable = createUndoAction(tableConfig, key);
        Runnable undoExecution = createUndoAction(components.getExecutionSettings(), key);
        undoByKey.putIfAbsent(
                key,
                () -> {
                    undoTable.run();
                    undoExecution.run();
                });
        tableConfig.setString(key, value);
    }

    /** Returns an action that restores the option's current value. */
    public static Runnable createUndoAction(Configuration configuration, String key) {
        String previousValue =
                configuration.get(ConfigOptions.key(key).stringType().noDefaultValue());
        return previousValue == null
                ? () -> configuration.removeKey(key)
                : () -> configuration.setString(key, previousValue);
    }

    /** Discards the undo actions, so that a later RESET keeps the current settings. */
    public void clearUndoActions() {
        undoByKey.clear();
    }

    private void resetOption(String key) {
        Runnable undo = undoByKey.remove(key);
        if (undo != null) {
            undo.run();
        }
    }

    private void execute(ScriptStatement.Sql sql) {
        UnaryOperator<RuntimeException> addLocation =
                error ->
                        error instanceof JobFailedException || error instanceof HasSourceLocation
                                ? error
                                : sql.addLocation(error);
        Operation operation;
        try {
            operation = SqlErrors.parseStatement(env.getParser(), sql.getText());
        } catch (RuntimeException e) {
            throw addLocation.apply(e);
        }
        checkVariables(sql, operation);
        // A bare SELECT is skipped, because nothing would fetch its rows.
        if (operation instanceof QueryOperation && !(operation instanceof ModifyOperation)) {
            return;
        }
        try {
            locatingExecutor.run(addLocation, () -> env.executeInternal(operation));
        } catch (RuntimeException e) {
            throw addLocation.apply(e);
        }
        if (operation instanceof CreateTableOperation create) {
            components
                    .getStandIns()
                    .getOrCreate(create.getTableIdentifier(), create.isTemporary())
                    .setDeclaredAt(sql.getLocation());
        }
    }

    /** Allows an unresolved variable in an option, unless a real connector or catalog reads it. */
    private void checkVariables(ScriptStatement.Sql sql, Operation operation) {
        Operation definition =
                operation instanceof CreateTableASOperation ctas
                        ? ctas.getCreateTableOperation()
                        : operation;
        var standIns = components.getStandIns();
        boolean isReal =
                definition instanceof CreateCatalogOperation
                        || (definition instanceof CreateTableOperation create
                                && standIns.isReal(create.getCatalogTable().getOptions()));
        for (ScriptStatement.UnresolvedOption option : sql.getUnresolvedOptions()) {
            if (isReal || option.key().equals("connector")) {
                throw option.toException();
            }
            standIns.rejectInRealOptions("${" + option.variable() + "}", option::toException);
        }
    }
}

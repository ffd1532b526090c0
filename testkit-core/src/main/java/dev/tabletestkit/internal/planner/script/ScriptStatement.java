package dev.tabletestkit.internal.planner.script;

import dev.tabletestkit.internal.util.sql.SourceMappedText;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.api.ValidationException;

/**
 * One statement of a script. {@code executeSql} rejects SET and RESET, so they have their own
 * types.
 */
public sealed interface ScriptStatement {

    /** A {@code SET} command, with key and value unquoted. */
    record Setting(String key, String value) implements ScriptStatement {}

    /** A {@code RESET} of one key, or of all keys if {@code key} is empty. */
    record Reset(Optional<String> key) implements ScriptStatement {}

    /** An unresolved variable in an option. It is an error only if a connector reads it. */
    record UnresolvedOption(String key, String variable, String location) {

        /** Returns the error to throw if a real connector would get this option. */
        public RuntimeException toException() {
            return createNoValueError(variable, location);
        }

        static RuntimeException createNoValueError(String variable, String location) {
            return new ValidationException(
                    ("%s: the variable ${%s} has no value. Set it with"
                                    + " @FlinkTableTest(variables = \"%2$s=...\"),"
                                    + " TableKit.builder().variable(\"%2$s\", ...), 'variables' in a test file, or --var %2$s=...")
                            .formatted(location, variable));
        }
    }

    /** One statement for {@code executeSql}. */
    final class Sql implements ScriptStatement {
        private final SourceMappedText text;
        private final List<UnresolvedOption> unresolvedOptions;
        private final ErrorLocator locator;

        Sql(SourceMappedText text, List<UnresolvedOption> unresolvedOptions, ErrorLocator locator) {
            this.text = text;
            this.unresolvedOptions = List.copyOf(unresolvedOptions);
            this.locator = locator;
        }

        /** Returns the statement from its first token, without the trailing semicolon. */
        public String getText() {
            return text.toString();
        }

        /** Returns the file, line and column at which the statement starts. */
        public String getLocation() {
            return text.getLocation(0);
        }

        /** Returns the unresolved variables in this statement's options. */
        public List<UnresolvedOption> getUnresolvedOptions() {
            return unresolvedOptions;
        }

        /** Adds the script location to an error that Flink threw for {@link #getText()}. */
        public RuntimeException addLocation(RuntimeException flinkError) {
            return locator.addLocation(flinkError, text);
        }
    }
}

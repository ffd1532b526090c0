package dev.tabletestkit.internal.planner.script;

import dev.tabletestkit.internal.planner.environment.OptionKeyValidator;
import dev.tabletestkit.internal.planner.script.ScriptStatement.Reset;
import dev.tabletestkit.internal.planner.script.ScriptStatement.Setting;
import dev.tabletestkit.internal.util.sql.SourceMappedText;
import dev.tabletestkit.internal.util.sql.Token;
import java.time.DateTimeException;
import java.util.List;
import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.TableConfigOptions;

/** Parses SET and RESET commands, with or without quotes. */
final class SetCommandParser {
    private SetCommandParser() {}

    static Setting parseSet(List<Token> tokens, SourceMappedText script) {
        if (tokens.size() >= 4 && tokens.get(2).is("=")) {
            String key = tokens.get(1).getUnquotedText();
            List<Token> value = tokens.subList(3, tokens.size());
            if (value.size() == 1) {
                return validateSetting(
                        new Setting(key, value.getFirst().getUnquotedText()), tokens, script);
            }
            String unquoted =
                    script.toString().substring(value.getFirst().start(), value.getLast().getEnd());
            // A line break indicates a missing semicolon; do not consume the next statement.
            if (!unquoted.contains("\n") && !unquoted.contains("'")) {
                return validateSetting(new Setting(key, unquoted), tokens, script);
            }
        }
        throw createSyntaxError("SET 'key' = 'value';", tokens, script);
    }

    /** Flink would ignore a misspelled key, and report an invalid time zone much later. */
    private static Setting validateSetting(
            Setting setting, List<Token> tokens, SourceMappedText script) {
        String key = setting.key();
        runWithLocation(tokens.get(1), script, () -> OptionKeyValidator.validateKeys(List.of(key)));
        if (key.equals(TableConfigOptions.LOCAL_TIME_ZONE.key())) {
            TableConfig config = TableConfig.getDefault().set(key, setting.value());
            runWithLocation(tokens.get(3), script, config::getLocalTimeZone);
        }
        return setting;
    }

    private static void runWithLocation(Token token, SourceMappedText script, Runnable check) {
        try {
            check.run();
        } catch (ValidationException | IllegalArgumentException | DateTimeException e) {
            throw new ValidationException(
                    script.getLocation(token.start()) + ": " + e.getMessage(), e);
        }
    }

    static Reset parseReset(List<Token> tokens, SourceMappedText script) {
        if (tokens.size() > 2) {
            throw createSyntaxError("RESET 'key'; or RESET;", tokens, script);
        }
        return new Reset(tokens.stream().skip(1).findFirst().map(Token::getUnquotedText));
    }

    private static SqlParserException createSyntaxError(
            String expectedSyntax, List<Token> tokens, SourceMappedText script) {
        return new SqlParserException(
                script.getLocation(tokens.getFirst().start()) + ": expected " + expectedSyntax);
    }
}

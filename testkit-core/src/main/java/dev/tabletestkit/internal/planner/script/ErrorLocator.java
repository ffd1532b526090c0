package dev.tabletestkit.internal.planner.script;

import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.util.sql.Lexer;
import dev.tabletestkit.internal.util.sql.SourceMappedText;
import dev.tabletestkit.internal.util.sql.Token;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.table.api.SqlParserEOFException;
import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;

/** Translates the position in a statement's error into a location in the script file. */
final class ErrorLocator {
    private static final String POSITION = "line (\\d{1,9}), column (\\d{1,9})";
    private static final Pattern FIRST_POSITION = Pattern.compile(POSITION);
    private static final Pattern POSITION_PHRASE =
            Pattern.compile(
                    " at " + POSITION + "|(From|At) " + POSITION + "( to " + POSITION + ")?: ");
    private static final Pattern LINE_BREAK = Pattern.compile("\r\n?|\n");

    private final OptionValueRedactor redactor;

    ErrorLocator(OptionValueRedactor redactor) {
        this.redactor = redactor;
    }

    RuntimeException addLocation(RuntimeException error, SourceMappedText statement) {
        List<Throwable> chain = ExceptionUtils.getThrowableList(error);
        int offset = findErrorOffset(chain, statement.toString()).orElse(0);
        String reason = SqlErrors.explainMessage(getRootMessage(chain));
        boolean unparsable =
                error instanceof SqlParserException || error instanceof SqlParserEOFException;
        if (unparsable) {
            List<Token> tokens = Lexer.tokenize(statement);
            reason = SqlErrors.shortenMessage(reason);
            // The parser quotes the token in escaped form, which the redactor would not match.
            if (OptionToken.findAll(tokens).stream()
                    .anyMatch(option -> option.containsOffset(offset))) {
                reason =
                        reason.replaceFirst(
                                "Encountered.*", "Unexpected token in the option list.");
            }
            reason = SqlErrors.findCommonMistake(tokens, offset).orElse(reason);
        }
        String message = statement.getLocation(offset) + ": " + redactor.redact(reason);
        if (unparsable) {
            return new SqlParserException(message, error);
        }
        // Flink does not wrap Calcite's exception for the query of a view.
        RuntimeException located =
                error instanceof ValidationException || isCalciteError(error)
                        ? new ValidationException(message, error)
                        : new TableException(message, error);
        return chain.stream()
                .flatMap(cause -> Failure.find(cause).stream())
                .findFirst()
                .map(failure ->
                        Failure.of(failure.kind(), "{message}", message).build().attachTo(located))
                .orElse(located);
    }

    /** Compares names, because Calcite's classes may be in the planner's own class loader. */
    private static boolean isCalciteError(Throwable error) {
        return error.getClass().getName().contains(".calcite.");
    }

    private static OptionalInt findErrorOffset(List<Throwable> chain, String statement) {
        for (Throwable cause : chain) {
            Matcher position = FIRST_POSITION.matcher(String.valueOf(cause.getMessage()));
            if ((isCalciteError(cause) || String.valueOf(cause.getMessage()).startsWith("At line "))
                    && position.find()) {
                Matcher lineBreak = LINE_BREAK.matcher(statement);
                int lineStart = 0;
                for (int line = Integer.parseInt(position.group(1)); line > 1; line--) {
                    if (!lineBreak.find()) {
                        return OptionalInt.empty();
                    }
                    lineStart = lineBreak.end();
                }
                int offset = lineStart + Math.max(Integer.parseInt(position.group(2)) - 1, 0);
                return offset < statement.length() ? OptionalInt.of(offset) : OptionalInt.empty();
            }
        }
        return OptionalInt.empty();
    }

    /** Strips positions, because they are relative to the statement rather than the file. */
    private static String getRootMessage(List<Throwable> chain) {
        for (Throwable cause : chain.reversed()) {
            String message = cause.getMessage();
            if (cause instanceof ClassNotFoundException) {
                return "The class "
                        + message
                        + " is not on the classpath. Add its jar to the test's dependencies, or to the command's --classpath: ADD JAR and USING JAR do not load classes in a test.";
            }
            if (message != null && !message.isBlank()) {
                return POSITION_PHRASE.matcher(message).replaceAll("").strip();
            }
        }
        return chain.getLast().toString();
    }
}

package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.util.sql.Lexer;
import dev.tabletestkit.internal.util.sql.SourceMappedText;
import dev.tabletestkit.internal.util.sql.Token;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.ValidationException;

/** Reports SQL that is nested too deeply for Flink's recursive parser and planner. */
final class NestingLimit {
    private static final int MAX_DEPTH = 4_000;
    private static final String LIMIT =
            " The limit is 4,000 levels of brackets and CASE, or fewer if the thread's stack (-Xss)"
                    + " overflows first. Each operator in a chain such as a + b + c also uses stack space.";

    private static final List<String> PLANNER_PACKAGES =
            List.of(
                    "org.apache.calcite.",
                    "org.apache.flink.sql.",
                    "org.apache.flink.table.planner.");

    private NestingLimit() {}

    /** Rejects {@code sql} before the parser's lookahead spends minutes on it. */
    static void checkDepth(String sql) {
        if (sql.length() <= MAX_DEPTH) {
            return;
        }
        List<Token> tokens;
        try {
            tokens = Lexer.tokenize(SourceMappedText.ofFile("sql", sql));
        } catch (SqlParserException _) {
            // Flink's parser reports the unterminated quote or comment.
            return;
        }
        int depth = 0;
        for (Token token : tokens) {
            if (token.is(")") || token.is("]") || token.is("END")) {
                depth--;
            } else if ((token.is("(") || token.is("[") || token.is("CASE"))
                    && ++depth > MAX_DEPTH) {
                throw new ValidationException("The SQL is nested too deeply." + LIMIT);
            }
        }
    }

    /**
     * Calls {@code planning}, and replaces a stack overflow in it with an error about the limit.
     */
    static <T> T translateOverflow(Supplier<T> planning) {
        try {
            return planning.get();
        } catch (RuntimeException | Error e) {
            if (ExceptionUtils.getThrowableList(e).stream().noneMatch(NestingLimit::isOverflow)) {
                throw e;
            }
            // No cause: Calcite wraps the overflow once per level, each time with the expression.
            throw new ValidationException(
                    "The SQL is nested too deeply: Flink overflowed the stack." + LIMIT);
        }
    }

    private static boolean isOverflow(Throwable failure) {
        StackTraceElement[] frames = failure.getStackTrace();
        if (failure instanceof NullPointerException) {
            // CalciteParser dereferences the message of the overflow, which is null.
            return frames.length > 0 && frames[0].getClassName().endsWith(".CalciteParser");
        }
        // Unbounded recursion in a user's function has none of Flink's frames at the bottom.
        return failure instanceof StackOverflowError
                && Arrays.stream(frames)
                        .skip(frames.length / 2)
                        .map(StackTraceElement::getClassName)
                        .anyMatch(name -> PLANNER_PACKAGES.stream().anyMatch(name::startsWith));
    }
}

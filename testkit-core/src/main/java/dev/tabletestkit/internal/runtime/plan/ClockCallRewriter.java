package dev.tabletestkit.internal.runtime.plan;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.GENERATED_CODE;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.GENERATED_SPLIT_CODE;

import dev.tabletestkit.internal.flink.access.FieldAccessor;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.runtime.generated.GeneratedClass;

/**
 * Rewrites the wall-clock calls that generated code makes for NOW() and similar functions. Unlike
 * overriding the SQL function, this also covers the Table API.
 */
public final class ClockCallRewriter {

    // String literals are matched first, so that user text is never rewritten.
    private static final Pattern CLOCK_CALL_PATTERN =
            Pattern.compile(
                    "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]|\\\\.)'"
                            + "|(java\\.lang\\.System\\.currentTimeMillis\\(\\))"
                            + "|(org\\.apache\\.flink\\.table\\.utils\\.DateTimeUtils\\s*"
                            + "\\.unixTimestamp\\(\\s*\\))");
    private static final List<FieldAccessor<String>> CODE_FIELDS =
            List.of(GENERATED_CODE, GENERATED_SPLIT_CODE);

    private ClockCallRewriter() {}

    static boolean mayReadClock(GeneratedClass<?> generated) {
        String code = generated.getCode();
        return code.contains("currentTimeMillis(") || code.contains("unixTimestamp(");
    }

    /** Replaces wall-clock calls with a Java expression that yields epoch milliseconds. */
    static void redirectClockCalls(GeneratedClass<?> generated, String millisExpression) {
        for (FieldAccessor<String> field : CODE_FIELDS) {
            Matcher matcher = CLOCK_CALL_PATTERN.matcher(field.get(generated));
            field.set(
                    generated, matcher.replaceAll(call -> getReplacement(call, millisExpression)));
        }
    }

    private static String getReplacement(MatchResult call, String millisExpression) {
        if (call.group(1) != null) {
            return millisExpression;
        }
        return call.group(2) != null ? "(" + millisExpression + " / 1000)" : "$0";
    }
}

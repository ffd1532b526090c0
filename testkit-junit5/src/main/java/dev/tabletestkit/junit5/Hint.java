package dev.tabletestkit.junit5;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.flink.util.ExceptionUtils;

/** Advice on a common mistake, attached to Flink's exception as a suppressed exception. */
final class Hint extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private static final List<Rule> RULES =
            List.of(
                    new Rule(
                            "Cannot resolve field",
                            Set.of("addColumns", "addOrReplaceColumns"),
                            "$(\"name\") refers to an existing column. A new column needs an expression and .as(...), such as lit(\"Online\").as(\"source\")."),
                    new Rule(
                            "Ambiguous column name",
                            Set.of("addColumns"),
                            "addColumns does not accept the name of an existing column. Use addOrReplaceColumns to replace it, or another name in .as(...)."),
                    new Rule(
                            "doesn't support consuming",
                            Set.of("toDataStream", "toAppendStream"),
                            "toDataStream and toAppendStream accept only inserts, and this query updates its result. Use toChangelogStream, or check assertThat(table).changelog()."));

    private Hint(String advice) {
        super("Hint: " + advice, null, false, false);
    }

    /** Returns {@code failure} itself, so that its type, message and trace are unchanged. */
    static Throwable attachTo(Throwable failure) {
        for (Rule rule : RULES) {
            if (ExceptionUtils.findThrowable(failure, rule::matches).isPresent()) {
                failure.addSuppressed(new Hint(rule.advice()));
            }
        }
        return failure;
    }

    /** Matches the method too: for another, such as {@code select}, the advice would be wrong. */
    private record Rule(String messagePart, Set<String> methodNames, String advice) {
        boolean matches(Throwable error) {
            return String.valueOf(error.getMessage()).contains(messagePart)
                    && Arrays.stream(error.getStackTrace())
                            .anyMatch(frame ->
                                    frame.getClassName().startsWith("org.apache.flink.table.api.")
                                            && methodNames.contains(frame.getMethodName()));
        }
    }
}

package dev.tabletestkit.internal.report.model;

import dev.tabletestkit.internal.util.text.Quoting;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Renders a failure as text, always in the order summary, diff, facts, advice. The two renderers
 * differ only in how they spell an {@link ApiName}.
 */
public enum FailureRenderer {
    JAVA,
    TEST_FILE;

    /** The indentation of a block, which leaves room for a diff marker. */
    public static final int INDENT = 5;

    public String render(Failure failure) {
        return Stream.of(
                        Stream.of(render(failure.summary())),
                        Stream.ofNullable(failure.diff()).map(Failure.Diff::table),
                        failure.facts().stream().map(this::render),
                        failure.advice().stream().map(this::render))
                .flatMap(paragraphs -> paragraphs)
                .filter(paragraph -> !paragraph.isBlank())
                .map(paragraph -> Quoting.truncateLongLines(paragraph.stripTrailing()))
                .collect(Collectors.joining("\n\n"));
    }

    public String render(Fact fact) {
        return Fact.PLACEHOLDER
                .matcher(fact.template())
                .replaceAll(match -> Matcher.quoteReplacement(renderValue(fact, match)));
    }

    private String renderValue(Fact fact, MatchResult placeholder) {
        String text =
                switch (fact.values().get(placeholder.group(1))) {
                    case null -> "null";
                    case ApiName name -> this == JAVA ? name.javaName : name.testFileName;
                    case Fact nested -> render(nested);
                    case Integer number -> String.format(Locale.ROOT, "%,d", number);
                    case Object other -> other.toString();
                };
        boolean isBlock = fact.template().startsWith(":\n", placeholder.start() - 2);
        return isBlock ? text.indent(INDENT).stripTrailing() : text;
    }
}

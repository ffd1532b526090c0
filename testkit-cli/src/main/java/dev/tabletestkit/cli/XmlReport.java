package dev.tabletestkit.cli;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.flink.util.ExceptionUtils;

/** Renders results as JUnit XML. Unlike JUnit's own report, it has no system properties. */
final class XmlReport {
    private XmlReport() {}

    static String renderSuite(List<CaseResult> results) {
        List<Throwable> failures =
                results.stream().map(CaseResult::failure).filter(Objects::nonNull).toList();
        long failureCount = failures.stream().filter(AssertionError.class::isInstance).count();
        Duration total =
                results.stream().map(CaseResult::duration).reduce(Duration.ZERO, Duration::plus);
        return """
        <?xml version="1.0" encoding="UTF-8"?>
        <testsuite name="tabletestkit" tests="%s" skipped="0" failures="%s" errors="%s" time="%s" timestamp="%s">
        %s</testsuite>
        """
                .formatted(
                        results.size(),
                        failureCount,
                        failures.size() - failureCount,
                        toSeconds(total),
                        LocalDateTime.now(ZoneId.systemDefault())
                                .truncatedTo(ChronoUnit.SECONDS)
                                .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME),
                        results.stream().map(XmlReport::renderCase).collect(Collectors.joining()));
    }

    private static String renderCase(CaseResult result) {
        Throwable failure = result.failure();
        return "<testcase name=\"%s\" classname=\"%s\" time=\"%s\">%s</testcase>\n"
                .formatted(
                        escapeText(result.test().name()),
                        escapeText(result.test().file().toString()),
                        toSeconds(result.duration()),
                        failure == null ? "" : renderFailure(failure));
    }

    private static String renderFailure(Throwable failure) {
        return "<%1$s message=\"%2$s\" type=\"%3$s\">%4$s</%1$s>"
                .formatted(
                        failure instanceof AssertionError ? "failure" : "error",
                        escapeText(Main.getErrorMessage(failure)).replace("\n", "&#10;"),
                        failure.getClass().getName(),
                        escapeText(ExceptionUtils.stringifyException(failure)));
    }

    private static BigDecimal toSeconds(Duration duration) {
        return BigDecimal.valueOf(duration.toMillis(), 3);
    }

    /** Also replaces the characters that XML 1.0 cannot represent. */
    private static String escapeText(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replaceAll(
                        "[^\\t\\n\\r -\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]",
                        "\uFFFD");
    }
}

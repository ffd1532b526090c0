package dev.tabletestkit.internal.connector.profile;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.FlinkVersion;

/**
 * The table properties against which the conditions in profiles.txt are evaluated.
 *
 * @param batch whether the job runs in batch mode
 * @param jarPresent whether the connector's jar is on the classpath
 */
public record ProfileConditions(
        Map<String, String> options,
        List<String> primaryKey,
        List<String> columns,
        boolean partitioned,
        boolean batch,
        boolean jarPresent) {
    private static final boolean IS_FLINK_1 = FlinkVersion.current().toString().startsWith("1.");

    boolean evaluate(String condition) {
        if (condition.startsWith("!")) {
            return !evaluate(condition.substring(1));
        }
        return switch (condition) {
            case "keyed" -> !primaryKey.isEmpty();
            case "partitioned" -> partitioned;
            case "batch" -> batch;
            case "jar-present" -> jarPresent;
            case "flink-1" -> IS_FLINK_1;
            case "legacy" -> options.containsKey(Connectors.LEGACY_MARKER_KEY);
            case "insert-only-format" ->
                    FormatSpec.findValueFormat(options).map(FormatSpec::isInsertOnly).orElse(true);
            case "cdc-format" ->
                    FormatSpec.findAll(options).stream().anyMatch(FormatSpec::isChangeData);
            case "multiple-topics" ->
                    options.containsKey("topic-pattern")
                            || options.getOrDefault("topic", "").contains(";");
            default -> evaluateNamedCondition(condition);
        };
    }

    private boolean evaluateNamedCondition(String condition) {
        if (condition.startsWith("key:")) {
            return primaryKey.equals(List.of(condition.substring("key:".length())));
        }
        if (condition.startsWith("column:")) {
            return columns.contains(condition.substring("column:".length()));
        }
        String[] parts = condition.split("=", 2);
        Predicate<String> valueMatches =
                value ->
                        parts.length == 1
                                || Stream.of(parts[1].split("\\|", -1))
                                        .anyMatch(value::equalsIgnoreCase);
        if (!parts[0].contains("*")) {
            return options.containsKey(parts[0]) && valueMatches.test(options.get(parts[0]));
        }
        Pattern key = Pattern.compile(parts[0].replace(".", "\\.").replace("*", ".*"));
        return options.entrySet().stream()
                .anyMatch(option ->
                        key.matcher(option.getKey()).matches()
                                && valueMatches.test(option.getValue()));
    }
}

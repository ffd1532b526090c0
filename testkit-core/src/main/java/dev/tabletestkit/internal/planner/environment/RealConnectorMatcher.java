package dev.tabletestkit.internal.planner.environment;

import java.util.Locale;
import java.util.Set;

/** Matches the entries of realConnectors against a class that Java code uses directly. */
final class RealConnectorMatcher {
    private RealConnectorMatcher() {}

    /** An identifier also matches the classes named after it: 'kafka' matches KafkaSource. */
    static boolean matchesClass(Set<String> realConnectors, Class<?> type) {
        String simpleName = type.getSimpleName().toLowerCase(Locale.ROOT);
        return realConnectors.contains(type.getName())
                || realConnectors.contains(type.getSimpleName())
                || realConnectors.stream()
                        .filter(name -> !name.isBlank())
                        .map(name -> name.replaceFirst("-cdc$|(?<=^file)system$|^upsert-", ""))
                        .anyMatch(simpleName::startsWith);
    }
}

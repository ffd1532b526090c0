package dev.tabletestkit.internal.util.text;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.GlobalConfiguration;

/** Redacts the values of secret options in messages. */
public final class Secrets {
    private static final Pattern OPTION =
            Pattern.compile("'([^'\\s]++)'\\s*+=\\s*+'((?:[^'\\n]|'')*+)'");

    /** The options of the current test. They are evaluated only if it fails. */
    private static final ThreadLocal<Queue<Supplier<Stream<Map.Entry<String, String>>>>> TRACKED =
            new InheritableThreadLocal<>();

    private Secrets() {}

    /** Starts to track the options of a test on this thread, and discards those of the last. */
    public static void startTracking() {
        TRACKED.set(new ConcurrentLinkedQueue<>());
    }

    /** Discards the tracked options. */
    public static void stopTracking() {
        TRACKED.remove();
    }

    /** Adds {@code options} to those of the current test, if there is one. */
    public static void trackOptions(Supplier<Stream<Map.Entry<String, String>>> options) {
        Optional.ofNullable(TRACKED.get()).ifPresent(tracked -> tracked.add(options));
    }

    /** Hides the secrets of tracked options, of system properties and of options in the text. */
    public static String redactText(String text) {
        var tracked =
                Stream.ofNullable(TRACKED.get()).flatMap(Queue::stream).flatMap(Supplier::get);
        var properties =
                System.getProperties().stringPropertyNames().stream()
                        .filter(key -> isSecret(key, ""))
                        .map(key -> Map.entry(key, System.getProperty(key, "")));
        var inText = OPTION.matcher(text).results().map(m -> Map.entry(m.group(1), m.group(2)));
        return hideValues(text, Stream.concat(tracked, Stream.concat(properties, inText)));
    }

    /** A URL may contain credentials under a key that Flink does not treat as sensitive. */
    public static boolean isSecret(String key, String value) {
        return GlobalConfiguration.isSensitive(key)
                || value.contains("://")
                || value.startsWith("jdbc:");
    }

    public static String redact(String message, Map<String, String> options) {
        return hideValues(message, options.entrySet().stream());
    }

    private static String hideValues(String message, Stream<Map.Entry<String, String>> options) {
        // Redact the longest values first, since one secret may contain another.
        List<String> secrets =
                options.filter(option -> isSecret(option.getKey(), option.getValue()))
                        .map(Map.Entry::getValue)
                        .filter(value -> !value.isBlank())
                        .sorted(Comparator.comparingInt(String::length).reversed())
                        .toList();
        String redacted = message;
        for (String secret : secrets) {
            String pattern = "(?<!\\w)" + Pattern.quote(secret) + "(?!\\w)";
            redacted = redacted.replaceAll(pattern, GlobalConfiguration.HIDDEN_CONTENT);
        }
        return redacted;
    }
}

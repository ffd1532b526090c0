package dev.tabletestkit.internal.planner.environment;

import dev.tabletestkit.internal.data.file.Utf8Files;
import dev.tabletestkit.internal.util.text.Spelling;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.table.api.ValidationException;

/** Rejects misspelled Flink option keys, which Flink would silently ignore. */
public final class OptionKeyValidator {
    private static final int LONG_KEY_LENGTH = 20;

    /** The job options of all supported Flink versions, so that none counts as a misspelling. */
    static final Set<String> KNOWN_KEYS =
            Utf8Files.readResource(
                            "dev/tabletestkit/internal/planner/environment/flink-options.txt",
                            OptionKeyValidator.class.getClassLoader())
                    .lines()
                    .collect(Collectors.toUnmodifiableSet());

    private OptionKeyValidator() {}

    public static void validateKeys(Collection<String> keys) {
        for (String key : keys) {
            Optional<String> suggestion =
                    KNOWN_KEYS.contains(key) || key.startsWith("__")
                            ? Optional.empty()
                            : suggestKey(key);
            if (suggestion.isPresent()) {
                throw new ValidationException(
                        "'%s' is not a Flink option, and Flink would ignore it. Did you mean '%s'?"
                                .formatted(key, suggestion.get()));
            }
        }
    }

    private static Optional<String> suggestKey(String key) {
        String normalized = key.strip().toLowerCase(Locale.ROOT).replace('_', '-');
        return Spelling.findClosest(normalized, KNOWN_KEYS, key.length() < LONG_KEY_LENGTH ? 1 : 2)
                // The entries of a map option are keys that extend the option's key.
                .filter(option -> !key.startsWith(option + "."))
                // A short user-defined key can be one edit away from an unrelated option.
                .filter(option ->
                        key.length() >= LONG_KEY_LENGTH
                                || option.startsWith(
                                        normalized.substring(0, normalized.indexOf('.') + 1))
                                || option.startsWith("parallelism."));
    }
}

package dev.tabletestkit.internal.connector.profile;

import dev.tabletestkit.internal.data.file.Utf8Files;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Registry of the known connectors, whose behavior is defined in profiles.txt. */
public final class Connectors {
    /** Option key that marks a table declared with the legacy 'connector.type'. */
    public static final String LEGACY_MARKER_KEY = "connector.legacy-type";

    private static final String UNKNOWN = "unknown";

    record ProfileRule(ProfileProperty property, String value, List<String> conditions) {}

    private static final Map<String, List<ProfileRule>> PROFILES =
            parseProfiles(
                    Utf8Files.readResource(
                            "dev/tabletestkit/internal/connector/profile/profiles.txt",
                            Connectors.class.getClassLoader()));

    private Connectors() {}

    private static Map<String, List<ProfileRule>> parseProfiles(String text) {
        Map<String, List<ProfileRule>> profiles = new TreeMap<>();
        List<ProfileRule> rules = new ArrayList<>();
        for (String line : text.lines().toList()) {
            if (line.isBlank() || line.startsWith("#")) {
                continue;
            }
            if (line.startsWith("[")) {
                rules = new ArrayList<>();
                profiles.put(line.substring(1, line.length() - 1), rules);
                continue;
            }
            String name = line.substring(0, line.indexOf(": "));
            String remainder = line.substring(name.length() + 2);

            if (name.equals("extends")) {
                rules.addAll(Objects.requireNonNull(profiles.get(remainder), remainder));
            } else {
                var property = parseEnum(ProfileProperty.class, name);
                String[] parts = remainder.split(" if (?!.* if )", 2);
                List<String> conditions =
                        parts.length == 1 ? List.of() : List.of(parts[1].split(" ", -1));
                rules.add(new ProfileRule(property, parts[0], conditions));
            }
        }
        profiles.keySet().removeIf(name -> name.startsWith("any-"));
        return profiles;
    }

    static <E extends Enum<E>> E parseEnum(Class<E> type, String token) {
        return Enum.valueOf(type, token.replace('-', '_').toUpperCase(Locale.ROOT));
    }

    /** Returns the value of the 'connector' option, or of the legacy 'connector.type'. */
    public static Optional<String> findConnectorName(Map<String, String> options) {
        return Optional.ofNullable(
                options.getOrDefault("connector", options.get("connector.type")));
    }

    public static Set<String> getKnownNames() {
        Set<String> names = new TreeSet<>(PROFILES.keySet());
        names.remove(UNKNOWN);
        return names;
    }

    public static boolean isKnown(String connector) {
        return PROFILES.containsKey(connector) && !connector.equals(UNKNOWN);
    }

    public static ConnectorProfile resolveProfile(ProfileConditions table) {
        String name =
                findConnectorName(table.options())
                        .orElse(table.options().containsKey("changelog.mode") ? "confluent" : "");
        Map<ProfileProperty, String> values = new EnumMap<>(ProfileProperty.class);
        for (ProfileRule rule :
                Objects.requireNonNull(PROFILES.get(isKnown(name) ? name : UNKNOWN))) {
            if (rule.conditions().stream().allMatch(table::evaluate)) {
                values.put(rule.property(), rule.value());
            }
        }
        return new ConnectorProfile(name, table, values);
    }
}

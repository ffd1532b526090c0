package dev.tabletestkit.internal.connector.profile;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The key or value format of a table's messages.
 *
 * @param optionPrefix the prefix of the format's options, such as {@code value.json.}
 */
public record FormatSpec(String name, String optionPrefix) {
    private static final Set<String> INSERT_ONLY =
            Set.of("json", "csv", "avro", "avro-confluent", "protobuf", "raw", "parquet", "orc");
    private static final Set<String> CHANGE_DATA =
            Set.of(
                    "debezium-json",
                    "debezium-avro-confluent",
                    "canal-json",
                    "maxwell-json",
                    "ogg-json");

    public static Set<String> listKnownNames() {
        return Stream.concat(INSERT_ONLY.stream(), CHANGE_DATA.stream())
                .collect(Collectors.toSet());
    }

    public static Optional<FormatSpec> findValueFormat(Map<String, String> options) {
        return findByOption(options, "value.format", "value.")
                .or(() -> findByOption(options, "format", ""));
    }

    public static Optional<FormatSpec> findKeyFormat(Map<String, String> options) {
        return findByOption(options, "key.format", "key.");
    }

    /** Returns the value format and then the key format, each if {@code options} selects one. */
    public static List<FormatSpec> findAll(Map<String, String> options) {
        return Stream.concat(findValueFormat(options).stream(), findKeyFormat(options).stream())
                .toList();
    }

    private static Optional<FormatSpec> findByOption(
            Map<String, String> options, String key, String scope) {
        return Optional.ofNullable(options.get(key))
                .map(name -> new FormatSpec(name, scope + name + "."));
    }

    /** Returns the key of the option that selects this format. */
    public String getOptionKey() {
        return optionPrefix.substring(0, optionPrefix.length() - name.length() - 1) + "format";
    }

    public boolean isKnown() {
        return isInsertOnly() || isChangeData();
    }

    public boolean needsRegistry() {
        return name.matches(".*(confluent|glue|apicurio|registry).*");
    }

    /** Returns the Maven coordinates of the format, assuming that Flink provides it. */
    public String getArtifactName() {
        return "org.apache.flink:flink-" + name.substring(name.lastIndexOf('-') + 1);
    }

    public boolean isInsertOnly() {
        return INSERT_ONLY.contains(name);
    }

    /** A CDC format decodes all row kinds and encodes an update as -D and +I. */
    public boolean isChangeData() {
        return CHANGE_DATA.contains(name);
    }
}

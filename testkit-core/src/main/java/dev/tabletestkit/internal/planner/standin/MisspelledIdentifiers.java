package dev.tabletestkit.internal.planner.standin;

import dev.tabletestkit.internal.connector.profile.Connectors;
import dev.tabletestkit.internal.connector.profile.FormatSpec;
import dev.tabletestkit.internal.util.text.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.factories.Factory;

/** Rejects a misspelling of a known connector or format, which would otherwise skip validation. */
final class MisspelledIdentifiers {
    private static final List<String> OPTIONS =
            List.of("connector", "connector.type", "format", "key.format", "value.format");

    /** Other connectors and formats whose identifiers are within the edit distance. */
    private static final Set<String> OTHER_IDENTIFIERS =
            Set.of(
                    "mssql-cdc",
                    "pgsql-cdc",
                    "tdsql-cdc",
                    "postgresql-cdc",
                    "odbc",
                    "adbc",
                    "bson",
                    "gson",
                    "hjson",
                    "jsonb",
                    "jsonl",
                    "json5",
                    "tsv",
                    "psv",
                    "debezium-bson");

    private static final int MIN_LENGTH_FOR_TWO_EDITS = 9;

    private MisspelledIdentifiers() {}

    static Optional<TableRejectedException> findRejection(ResolvedConnectorTable table) {
        for (String option : OPTIONS) {
            String value = table.catalogTable.getOptions().get(option);
            Set<String> known =
                    option.startsWith("connector")
                            ? Connectors.getKnownNames()
                            : FormatSpec.listKnownNames();
            String likely = value == null ? null : findLikelyIdentifier(value, known).orElse(null);
            if (value != null
                    && likely != null
                    && table.findFactory(Factory.class, value).isEmpty()) {
                String reason =
                        "Option '%s' is '%s', but no factory on the classpath has that identifier. Did you mean '%s'?"
                                .formatted(option, value, likely);
                return Optional.of(
                        TableRejectedException.of(table, new ValidationException(reason)));
            }
        }
        return Optional.empty();
    }

    private static Optional<String> findLikelyIdentifier(String value, Set<String> known) {
        // ChunJun appends -x to the identifiers of its connectors and formats.
        if (known.contains(value) || OTHER_IDENTIFIERS.contains(value) || value.endsWith("-x")) {
            return Optional.empty();
        }
        // Another version of a known connector, such as hbase-2.6.
        String versionPattern = value.replaceAll("\\d+", "0");
        if (known.stream().anyMatch(name -> name.replaceAll("\\d+", "0").equals(versionPattern))) {
            return Optional.empty();
        }
        String normalized = value.strip().toLowerCase(Locale.ROOT).replace('_', '-');
        int maxEdits = normalized.length() < MIN_LENGTH_FOR_TWO_EDITS ? 1 : 2;
        return known.stream()
                .filter(name -> name.replace("-", "").equals(normalized))
                .findFirst()
                .or(() -> Spelling.findClosest(normalized, known, maxEdits));
    }
}

package dev.tabletestkit.internal.connector.profile;

import static dev.tabletestkit.internal.connector.profile.Connectors.parseEnum;

import dev.tabletestkit.internal.util.LruCache;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Describes how a real connector behaves for one table: changelog modes, push-downs, metadata, sink
 * operators and rejections.
 *
 * <p>{@link Connectors#resolveProfile} builds it from the rules in profiles.txt whose conditions
 * the table satisfies. Stand-ins consult it so that the planner produces the same plan as with the
 * real connector.
 */
public final class ConnectorProfile {
    /** The kind of filter push-down that a source supports. */
    public enum FilterPushDown {
        NONE,
        INEXACT,
        EXACT,
        PARTITIONS
    }

    /** The structure of the table's messages. */
    public enum MessageKind {
        NONE,
        VALUES,
        KEYED,
        UPSERTS
    }

    private static final LruCache<String, Map<String, DataType>> METADATA_CACHE =
            new LruCache<>(64);

    private final String connector;
    private @Nullable MergePolicy mergePolicy;
    private final ProfileConditions conditions;
    private final Map<ProfileProperty, String> values;

    ConnectorProfile(
            String connector, ProfileConditions conditions, Map<ProfileProperty, String> values) {
        this.connector = connector;
        this.conditions = conditions;
        this.values = values;
    }

    /** Returns the connector identifier, or an empty string if the table has none. */
    public String getConnector() {
        return connector;
    }

    public boolean isKnown() {
        return Connectors.isKnown(connector);
    }

    private String getValue(ProfileProperty property) {
        return values.getOrDefault(property, "");
    }

    private List<String> getTokens(ProfileProperty property) {
        return getValue(property).isEmpty()
                ? List.of()
                : List.of(getValue(property).split(" ", -1));
    }

    /** Resolves the value "format" to a mode name, or to fallback for an unknown format. */
    private String resolveModeName(ProfileProperty property, String fallback) {
        if (!getValue(property).equals("format")) {
            return getValue(property);
        }
        // A table without a format is insert-only, unless the real factory rejects it.
        Optional<FormatSpec> format = FormatSpec.findValueFormat(conditions.options());
        return format.map(FormatSpec::isInsertOnly).orElse(true)
                ? "inserts"
                : format.get().isChangeData() ? "all" : fallback;
    }

    /** Returns the scan's changelog mode, or empty if it depends on the table's rows. */
    public Optional<ChangelogMode> findScanMode() {
        return switch (resolveModeName(ProfileProperty.SCAN_MODE, "from-rows")) {
            case "from-rows" -> Optional.empty();
            case "upserts" ->
                    Optional.of(ChangelogModes.of(List.of(RowKind.UPDATE_AFTER, RowKind.DELETE)));
            case "upserts-and-inserts" -> Optional.of(ChangelogModes.UPSERT);
            case "upserts-by-key" -> Optional.of(ChangelogMode.upsert());
            case "all" -> Optional.of(ChangelogMode.all());
            default -> Optional.of(ChangelogMode.insertOnly());
        };
    }

    /** Returns the changelog mode that the real sink accepts, or throws its rejection. */
    public ChangelogMode getSinkMode(ChangelogMode requested) {
        boolean keyed = !conditions.primaryKey().isEmpty();
        String modeName = resolveModeName(ProfileProperty.SINK_MODE, "by-key");
        if (modeName.equals("upserts-if-keyed")
                && !keyed
                && !requested.containsOnly(RowKind.INSERT)) {
            throw createRejection(
                    "requires a PRIMARY KEY on a table that receives updates or deletes");
        }
        return switch (modeName) {
            case "upserts", "upserts-if-keyed" -> ChangelogModes.UPSERT;
            case "by-key" -> keyed ? ChangelogModes.UPSERT : requested;
            case "requested" -> requested;
            case "requested-upserts" ->
                    ChangelogModes.of(
                            requested.getContainedKinds().stream()
                                    .filter(kind -> kind != RowKind.UPDATE_BEFORE)
                                    .toList());
            case "all" -> ChangelogMode.all();
            default -> ChangelogMode.insertOnly();
        };
    }

    /** Returns whether the table can be scanned. Some connectors support only lookups. */
    public boolean supportsScan() {
        return values.containsKey(ProfileProperty.SCAN_MODE);
    }

    public boolean supportsLookup() {
        return values.containsKey(ProfileProperty.LOOKUP);
    }

    public boolean isBounded(boolean hasLimit) {
        return getValue(ProfileProperty.BOUNDED).equals("yes")
                || (hasLimit && getValue(ProfileProperty.BOUNDED).equals("by-limit"));
    }

    public Set<ConnectorAbility> getSourceAbilities() {
        return parseAbilities(ProfileProperty.SOURCE);
    }

    public Set<ConnectorAbility> getSinkAbilities() {
        return parseAbilities(ProfileProperty.SINK);
    }

    private Set<ConnectorAbility> parseAbilities(ProfileProperty property) {
        Set<ConnectorAbility> abilities = EnumSet.noneOf(ConnectorAbility.class);
        getTokens(property).forEach(name -> abilities.add(parseEnum(ConnectorAbility.class, name)));
        return abilities;
    }

    public FilterPushDown getFilterPushDown() {
        return parseEnum(
                FilterPushDown.class, values.getOrDefault(ProfileProperty.FILTERS, "none"));
    }

    public List<String> getExactFilters() {
        return getTokens(ProfileProperty.EXACT_FILTERS);
    }

    public Map<String, DataType> getReadableMetadata() {
        return parseMetadata(ProfileProperty.READABLE_METADATA);
    }

    public Map<String, DataType> getWritableMetadata() {
        return parseMetadata(ProfileProperty.WRITABLE_METADATA);
    }

    private Map<String, DataType> parseMetadata(ProfileProperty property) {
        String text = getValue(property);
        return text.isEmpty()
                ? Map.of()
                : METADATA_CACHE.getOrCompute(text, () -> parseTypes(text));
    }

    private Map<String, DataType> parseTypes(String text) {
        Map<String, DataType> types = new LinkedHashMap<>();
        for (String entry : text.split("; ", -1)) {
            String[] keyAndType = entry.split(" ", 2);
            var type = LogicalTypeParser.parse(keyAndType[1], getClass().getClassLoader());
            types.put(keyAndType[0], DataTypes.of(type));
        }
        return Collections.unmodifiableMap(types);
    }

    /** Returns the key prefix of the format's metadata, if the connector exposes it. */
    public Optional<String> findFormatMetadataPrefix() {
        return Optional.ofNullable(values.get(ProfileProperty.FORMAT_METADATA));
    }

    public List<SinkStageSpec> getSinkStages() {
        return Stream.of(values.getOrDefault(ProfileProperty.STAGES, "writer").split(" ", -1))
                .map(SinkStageSpec::parse)
                .toList();
    }

    public boolean isExactlyOnce() {
        return values.containsKey(ProfileProperty.EXACTLY_ONCE);
    }

    public boolean readsUncommitted() {
        return values.containsKey(ProfileProperty.READS_UNCOMMITTED);
    }

    public MergePolicy getMergePolicy() {
        if (mergePolicy == null) {
            mergePolicy = parseMergePolicy();
        }
        return mergePolicy;
    }

    private MergePolicy parseMergePolicy() {
        String[] rule = values.getOrDefault(ProfileProperty.MERGE, "append").split(" ", 2);
        Function<ProfileProperty, MergePolicy.RetractionEffect> parseRetraction =
                property -> {
                    String name =
                            rule.length > 1 ? "deletes" : values.getOrDefault(property, "deletes");
                    return parseEnum(MergePolicy.RetractionEffect.class, name);
                };
        return new MergePolicy(
                connector,
                parseEnum(MergePolicy.Rule.class, rule[0]),
                parseRetraction.apply(ProfileProperty.UPDATE_BEFORE),
                parseRetraction.apply(ProfileProperty.DELETE),
                rule.length > 1 ? rule[1] : "");
    }

    public MessageKind getMessageKind() {
        return parseEnum(MessageKind.class, values.getOrDefault(ProfileProperty.MESSAGES, "none"));
    }

    public boolean hasSafeFactory() {
        return values.containsKey(ProfileProperty.FACTORY);
    }

    /** Returns whether the stand-in's graph is verified to equal the real connector's. */
    public boolean hasVerifiedTopology() {
        return connector.isEmpty() || getValue(ProfileProperty.TOPOLOGY).equals("verified");
    }

    /** Throws if the real connector rejects the table as a scan or lookup source. */
    public void checkSource() {
        checkRole(
                supportsScan() || supportsLookup(), "can only be used as a sink, not as a source");
    }

    /** Throws if a job that scans the table would fail to start. */
    public void checkScanInJob() {
        rejectIfSet(ProfileProperty.REJECT_JOB);
    }

    public void checkLookup() {
        rejectIfSet(ProfileProperty.REJECT_LOOKUP);
    }

    private void rejectIfSet(ProfileProperty property) {
        if (values.containsKey(property)) {
            throw createRejection(getValue(property));
        }
    }

    /** Throws if the real connector rejects the table as a sink. */
    public void checkSink() {
        checkRole(
                values.containsKey(ProfileProperty.SINK_MODE),
                "can only be used as a source, not as a sink");
    }

    /** Returns whether the format encodes an update as a delete and an insert. */
    public boolean writesUpdatesAsDeleteAndInsert() {
        return getValue(ProfileProperty.SINK_MODE).equals("format")
                && FormatSpec.findValueFormat(conditions.options())
                        .filter(FormatSpec::isChangeData)
                        .isPresent();
    }

    private void checkRole(boolean hasRole, String reason) {
        if (!hasRole) {
            throw createRejection(reason);
        }
        rejectIfSet(ProfileProperty.REJECT);
    }

    public ValidationException createRejection(String reason) {
        return new ValidationException("The '" + connector + "' connector " + reason + ".");
    }
}

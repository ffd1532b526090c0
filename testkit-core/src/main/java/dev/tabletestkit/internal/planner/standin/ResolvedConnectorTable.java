package dev.tabletestkit.internal.planner.standin;

import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.apache.flink.types.RowKind.UPDATE_BEFORE;

import dev.tabletestkit.internal.connector.format.CodecTemplate;
import dev.tabletestkit.internal.connector.format.KafkaTopics;
import dev.tabletestkit.internal.connector.format.TableFormats;
import dev.tabletestkit.internal.connector.profile.ConnectorAbility;
import dev.tabletestkit.internal.connector.profile.ConnectorProfile;
import dev.tabletestkit.internal.connector.profile.Connectors;
import dev.tabletestkit.internal.connector.profile.FormatSpec;
import dev.tabletestkit.internal.connector.profile.MergePolicy;
import dev.tabletestkit.internal.connector.profile.ProfileConditions;
import dev.tabletestkit.internal.connector.storage.ConnectorRowLayout;
import dev.tabletestkit.internal.connector.storage.SinkRecordEncoder;
import dev.tabletestkit.internal.connector.storage.TableReadSpec;
import dev.tabletestkit.internal.connector.storage.TableWriteSpec;
import dev.tabletestkit.internal.data.event.MetadataCasts;
import dev.tabletestkit.internal.runtime.plan.ProfileVerificationStatus;
import dev.tabletestkit.internal.util.text.Spelling;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeCasts;
import org.apache.flink.types.RowKind;

/**
 * Combines a table's definition with its connector's profile and formats.
 *
 * <p>Stand-in sources and sinks use it to resolve changelog modes and metadata, and to create the
 * {@link TableReadSpec} and {@link TableWriteSpec} that a plan stores.
 */
public final class ResolvedConnectorTable {
    final StandIn standIn;
    final ResolvedCatalogTable catalogTable;
    private final DynamicTableFactory.Context context;
    private final ConnectorProfile profile;
    private final TableFormats formats;
    private final ResolvedSchema schema;
    private final ZoneId zone;

    /** Whether the connector's jar is on the classpath. */
    final boolean jarPresent;

    public ResolvedConnectorTable(StandIn standIn, DynamicTableFactory.Context context) {
        this.standIn = standIn;
        this.context = context;
        catalogTable = context.getCatalogTable();
        ReadableConfig settings = context.getConfiguration();
        jarPresent =
                Connectors.findConnectorName(catalogTable.getOptions())
                        .filter(Connectors::isKnown)
                        .flatMap(name -> findFactory(DynamicTableFactory.class, name))
                        .isPresent();
        schema = catalogTable.getResolvedSchema();
        boolean batch = settings.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH;
        var conditions =
                new ProfileConditions(
                        catalogTable.getOptions(),
                        getPrimaryKey(),
                        schema.getColumnNames(),
                        catalogTable.isPartitioned(),
                        batch,
                        jarPresent);
        profile = Connectors.resolveProfile(conditions);
        formats = new TableFormats(standIn.getId().label(), context, profile.getMessageKind());
        String zoneName = settings.get(TableConfigOptions.LOCAL_TIME_ZONE);
        zone =
                zoneName.equals(TableConfigOptions.LOCAL_TIME_ZONE.defaultValue())
                        ? ZoneId.systemDefault()
                        : ZoneId.of(zoneName);
    }

    public ConnectorProfile getProfile() {
        return profile;
    }

    public TableFormats getFormats() {
        return formats;
    }

    DynamicTableFactory.Context getContext() {
        return context;
    }

    /**
     * Returns the value of {@code option}, or empty if it is unset or has an unresolved variable.
     */
    <T> Optional<T> findResolvedOption(ConfigOption<T> option) {
        Map<String, String> options = catalogTable.getOptions();
        return options.getOrDefault(option.key(), "${").contains("${")
                ? Optional.empty()
                : Configuration.fromMap(options).getOptional(option);
    }

    <F extends Factory> Optional<F> findFactory(Class<F> factoryType, String identifier) {
        return TableFormats.findFactory(factoryType, identifier, context.getClassLoader());
    }

    List<String> getPrimaryKey() {
        return TableColumns.getPrimaryKey(schema);
    }

    /** Returns the name of the table's source or sink in Flink's messages. */
    String getSummary() {
        return profile.getConnector().isEmpty()
                ? "Stand-in"
                : "Stand-in for '" + profile.getConnector() + "'";
    }

    ProfileVerificationStatus getVerificationStatus() {
        return new ProfileVerificationStatus(profile.getConnector(), profile.hasVerifiedTopology());
    }

    /** Returns the row kinds that a test may add, if the test or the connector defines them. */
    public Optional<ChangelogMode> findAllowedKinds() {
        boolean anyKind = profile.getMergePolicy().rule() == MergePolicy.Rule.CHANGES_AS_INSERTS;
        return standIn.findScanOverride()
                .or(() -> anyKind ? Optional.of(ChangelogMode.all()) : profile.findScanMode());
    }

    /** Returns the scan's changelog mode for a job that is planned now. */
    public ChangelogMode getScanMode() {
        return standIn.findScanOverride()
                .or(profile::findScanMode)
                .orElseGet(() -> standIn.inferChangelogMode(!getPrimaryKey().isEmpty()));
    }

    Map<String, DataType> getReadableMetadata() {
        Map<String, DataType> available = new LinkedHashMap<>();
        profile.findFormatMetadataPrefix()
                .ifPresent(prefix -> available.putAll(getFormatMetadata(prefix)));
        available.putAll(
                profile.getSourceAbilities().contains(ConnectorAbility.ANY_METADATA)
                        ? getDeclaredMetadata()
                        : profile.getReadableMetadata());
        return resolveMetadataTypes(available);
    }

    /**
     * An unavailable format is assumed to have the declared keys, unless it is known to have none.
     */
    private Map<String, DataType> getFormatMetadata(String prefix) {
        Map<String, DataType> available = new LinkedHashMap<>();
        Optional<Map<String, DataType>> formatMetadata = formats.findReadableMetadata();
        if (formatMetadata.isPresent()) {
            formatMetadata.get().forEach((key, type) -> available.put(prefix + key, type));
        } else if (FormatSpec.findValueFormat(catalogTable.getOptions())
                .filter(FormatSpec::isInsertOnly)
                .isEmpty()) {
            available.putAll(getDeclaredMetadata());
            available.keySet().removeIf(key -> !key.startsWith(prefix));
        }
        return available;
    }

    Map<String, DataType> getWritableMetadata() {
        boolean anyKey = profile.getSinkAbilities().contains(ConnectorAbility.ANY_METADATA);
        var available = anyKey ? getDeclaredMetadata() : profile.getWritableMetadata();
        return resolveMetadataTypes(new LinkedHashMap<>(available));
    }

    /** Flink validates this too, but would name the stand-in's class instead of the connector. */
    Map<String, DataType> validateMetadata(Map<String, DataType> available, boolean forWriting) {
        for (Map.Entry<String, Column.MetadataColumn> declared :
                TableColumns.getMetadataColumns(schema).entrySet()) {
            String key = declared.getKey();
            if (!available.containsKey(key) && !(forWriting && declared.getValue().isVirtual())) {
                String hint =
                        forWriting && getReadableMetadata().containsKey(key)
                                ? " Declare the column VIRTUAL to make it read-only."
                                : Spelling.findClosest(key, available.keySet(), 2)
                                        .map(suggestion -> " Did you mean '" + suggestion + "'?")
                                        .orElse("");
                throw new ValidationException(
                        "Invalid metadata key '%s' in column '%s'. The '%s' connector supports the following metadata keys for %s: %s.%s"
                                .formatted(
                                        key,
                                        declared.getValue().getName(),
                                        profile.getConnector(),
                                        forWriting ? "writing" : "reading",
                                        String.join(", ", available.keySet()),
                                        hint));
            }
        }
        return available;
    }

    private Map<String, DataType> getDeclaredMetadata() {
        return TableColumns.getMetadataTypes(schema);
    }

    /**
     * A key keeps the connector's type, so that the plan has the same casts as in production. It
     * takes its column's type if Flink supports the cast and the kit does not.
     */
    private Map<String, DataType> resolveMetadataTypes(Map<String, DataType> available) {
        Map<String, DataType> declared = getDeclaredMetadata();
        available.replaceAll((key, connectorType) ->
                resolveMetadataType(connectorType, declared.getOrDefault(key, connectorType)));
        return available;
    }

    private DataType resolveMetadataType(DataType connectorType, DataType declared) {
        LogicalType column = declared.getLogicalType();
        if (column.copy(true).equals(connectorType.getLogicalType().copy(true))
                || !LogicalTypeCasts.supportsExplicitCast(connectorType.getLogicalType(), column)) {
            return connectorType;
        }
        if (MetadataCasts.findCast(column, connectorType.getLogicalType(), zone).isEmpty()) {
            return declared;
        }
        // A test may omit the column, and a cast from NOT NULL would turn NULL into a value.
        return column.isNullable() ? connectorType.nullable() : connectorType;
    }

    /** Creates a layout of the physical columns followed by the declared, available metadata. */
    private ConnectorRowLayout createLayout(Map<String, DataType> available) {
        List<Column> physical = schema.getColumns().stream().filter(Column::isPhysical).toList();
        List<RowType.RowField> fields =
                new ArrayList<>(TableColumns.toRowType(physical).getFields());
        List<ConnectorRowLayout.Metadata> metadata = new ArrayList<>();
        Map<String, Column.MetadataColumn> declared = TableColumns.getMetadataColumns(schema);
        available.forEach((key, type) -> {
            Column column = declared.get(key);
            if (column != null) {
                fields.add(new RowType.RowField(column.getName(), type.getLogicalType()));
                String defaultValue =
                        key.equals("timestamp-type")
                                ? "CreateTime"
                                : catalogTable.getOptions().getOrDefault(key.replace('_', '-'), "");
                boolean required = !column.getDataType().getLogicalType().isNullable();
                metadata.add(new ConnectorRowLayout.Metadata(key, defaultValue, required));
            }
        });
        return new ConnectorRowLayout(new RowType(false, fields), List.copyOf(metadata), zone);
    }

    /** Creates the read spec for a job planned now. Only message tables need a decoder. */
    public TableReadSpec createReadSpec(boolean needsDecoder) {
        boolean hasMetadata = !TableColumns.getMetadataColumns(schema).isEmpty();
        ConnectorRowLayout layout = createLayout(hasMetadata ? getReadableMetadata() : Map.of());
        String prefix = profile.findFormatMetadataPrefix().orElse("value.");
        List<String> formatKeys =
                !needsDecoder || layout.metadata().isEmpty()
                        ? List.of()
                        : formats.findReadableMetadata().orElse(Map.of()).keySet().stream()
                                .filter(key -> layout.indexOfMetadata(prefix + key) >= 0)
                                .toList();
        boolean overridden = standIn.findScanOverride().isPresent();
        return new TableReadSpec(
                standIn.getId(),
                layout,
                getScanMode().getContainedKinds(),
                getPrimaryKey(),
                overridden ? MergePolicy.NONE : profile.getMergePolicy(),
                KafkaTopics.of(catalogTable.getOptions()),
                formats.getValueFormatName(),
                needsDecoder
                        ? formats.createDecoder(formatKeys)
                        : CodecTemplate.unavailable("it is not decoded."),
                formatKeys.stream().map(key -> layout.indexOfMetadata(prefix + key)).toList(),
                !overridden && profile.getMessageKind() == ConnectorProfile.MessageKind.UPSERTS,
                profile.readsUncommitted());
    }

    /** Creates the write spec from the sink's metadata keys and accepted changelog mode. */
    TableWriteSpec createWriteSpec(List<String> metadataKeys, ChangelogMode accepted) {
        Map<String, DataType> available = getWritableMetadata();
        Map<String, DataType> written = new LinkedHashMap<>();
        metadataKeys.forEach(key -> written.put(key, Objects.requireNonNull(available.get(key))));
        Map<RowKind, RowKind> kindMapping = Map.of();
        if (profile.writesUpdatesAsDeleteAndInsert()) {
            kindMapping = Map.of(UPDATE_BEFORE, DELETE, UPDATE_AFTER, INSERT);
        } else if (!accepted.contains(UPDATE_BEFORE) && !profile.getMergePolicy().isKeyed()) {
            // Flink sends -U to an upsert sink if a filter may drop the +U. The sink then deletes.
            kindMapping = Map.of(UPDATE_BEFORE, DELETE);
        }
        String delivery = profile.isExactlyOnce() ? "is exactly-once" : "is at-least-once";
        String guarantee =
                profile.getConnector().isEmpty()
                        ? "has no connector, so it is assumed to be at-least-once"
                        : "is a '%s' sink, which with its options %s"
                                .formatted(
                                        profile.getConnector(),
                                        profile.isKnown()
                                                ? delivery
                                                : "is assumed to be at-least-once");
        return new TableWriteSpec(
                createLayout(written),
                getPrimaryKey(),
                profile.getMergePolicy(),
                kindMapping,
                KafkaTopics.of(catalogTable.getOptions()),
                formats.getValueFormatName(),
                formats.createEncoder(),
                profile.isExactlyOnce(),
                guarantee);
    }

    /** Creates the encoder that publishes fixture rows to other tables on the same topic. */
    public SinkRecordEncoder createEncoder() {
        List<String> keys =
                TableColumns.getMetadataColumns(schema).keySet().stream()
                        .filter(profile.getWritableMetadata()::containsKey)
                        .toList();
        return new SinkRecordEncoder(createWriteSpec(keys, ChangelogMode.all()));
    }
}

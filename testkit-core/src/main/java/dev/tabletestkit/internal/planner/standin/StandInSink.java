package dev.tabletestkit.internal.planner.standin;

import static dev.tabletestkit.internal.planner.standin.SourceAbilities.addIf;

import dev.tabletestkit.internal.connector.profile.ChangelogModes;
import dev.tabletestkit.internal.connector.profile.ConnectorAbility;
import dev.tabletestkit.internal.connector.profile.ConnectorProfile;
import dev.tabletestkit.internal.connector.profile.SinkStageSpec;
import dev.tabletestkit.internal.connector.storage.TableWriteSpec;
import dev.tabletestkit.internal.runtime.plan.JobIoContextHandle;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.plan.SinkStages;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.TableDistribution;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsBucketing;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.connector.sink.abilities.SupportsWritingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.RowKind;

/**
 * The sink of a stand-in. Implements all sink abilities, and exposes only those in its connector's
 * profile.
 */
final class StandInSink
        implements DynamicTableSink,
                SupportsWritingMetadata,
                SupportsPartitioning,
                SupportsBucketing,
                SupportsOverwrite {
    private final StandInRegistry standIns;
    private final ResolvedConnectorTable table;
    private final Optional<TableRejectedException> rejection;
    private final Set<ConnectorAbility> abilities;

    /** The query's row kinds. Shared between copies, because the planner asks only one. */
    private final Set<RowKind> requestedKinds;

    private List<String> metadataKeys = List.of();
    private Map<String, String> staticPartition = Map.of();
    private boolean overwrite;

    private StandInSink(
            StandInRegistry standIns,
            ResolvedConnectorTable table,
            Optional<TableRejectedException> rejection,
            Set<RowKind> requestedKinds) {
        this.standIns = standIns;
        this.table = table;
        this.rejection = rejection;
        this.requestedKinds = requestedKinds;
        abilities = table.getProfile().getSinkAbilities();
    }

    static DynamicTableSink of(StandInRegistry standIns, ResolvedConnectorTable table) {
        var rejection = RealFactoryValidator.validateSink(table);
        return new StandInSink(standIns, table, rejection, EnumSet.noneOf(RowKind.class)).toProxy();
    }

    private DynamicTableSink toProxy() {
        // Always expose SupportsOverwrite, so that the kit reports an unsupported OVERWRITE.
        List<Class<?>> interfaces =
                new ArrayList<>(List.of(DynamicTableSink.class, SupportsOverwrite.class));
        if (abilities.contains(ConnectorAbility.ANY_METADATA)
                || !table.getProfile().getWritableMetadata().isEmpty()) {
            interfaces.add(SupportsWritingMetadata.class);
        }
        addIf(
                abilities.contains(ConnectorAbility.PARTITIONS),
                SupportsPartitioning.class,
                interfaces);
        addIf(abilities.contains(ConnectorAbility.BUCKETS), SupportsBucketing.class, interfaces);
        return AbilityProxies.createProxy(DynamicTableSink.class, interfaces, this);
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        if (rejection.isPresent()) {
            throw rejection.get();
        }
        // Only the first call reflects the query; a later planner rule probes with all kinds.
        if (requestedKinds.isEmpty()) {
            requestedKinds.addAll(requested.getContainedKinds());
        }
        return table.standIn
                .findSinkOverride()
                .orElseGet(() ->
                        TableRejectedException.callWrapped(table, () -> getProfileMode(requested)));
    }

    private ChangelogMode getProfileMode(ChangelogMode requested) {
        table.getProfile().checkSink();
        return table.getProfile().getSinkMode(requested);
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
        TableRejectedException.runWrapped(table, () -> checkStatement(context));
        Optional<Integer> parallelism = table.findResolvedOption(FactoryUtil.SINK_PARALLELISM);
        return new DataStreamSinkProvider() {
            @Override
            public DataStreamSink<?> consumeDataStream(
                    ProviderContext provider, DataStream<RowData> stream) {
                Transformation<RowData> input = stream.getTransformation();
                if (abilities.contains(ConnectorAbility.NO_MATERIALIZER)
                        && SinkStages.isMaterialized(input)) {
                    String reason =
                            "fails to start downstream of Flink's upsert materializer. Set 'table.exec.sink.upsert-materialize' to NONE";
                    throw TableRejectedException.of(
                            table, table.getProfile().createRejection(reason));
                }
                return SinkStages.of(
                        abilities.contains(ConnectorAbility.SINK_FUNCTION)
                                ? SinkStages.withoutTimestamps(input)
                                : input,
                        TableRejectedException.callWrapped(table, StandInSink.this::createPort),
                        new JobIoContextHandle(),
                        context.isBounded()
                                ? List.of(SinkStageSpec.parse("writer"))
                                : table.getProfile().getSinkStages(),
                        abilities.contains(ConnectorAbility.WRITER_PARALLELISM)
                                ? parallelism
                                : getParallelism(),
                        provider::generateUid);
            }

            @Override
            public Optional<Integer> getParallelism() {
                return parallelism.filter(_ -> abilities.contains(ConnectorAbility.PARALLELISM));
            }
        };
    }

    @SuppressWarnings("deprecation") // Flink 1.20 has no other API for an INSERT's column list.
    private void checkStatement(DynamicTableSink.Context context) {
        ConnectorProfile profile = table.getProfile();
        var required =
                context.isBounded()
                        ? ConnectorAbility.OVERWRITE
                        : ConnectorAbility.OVERWRITE_IN_STREAMING;
        if (overwrite && !abilities.contains(required)) {
            String mode =
                    abilities.contains(ConnectorAbility.OVERWRITE) ? " in streaming mode" : "";
            throw profile.createRejection("does not support INSERT OVERWRITE" + mode);
        }
        long columnCount =
                table.catalogTable.getResolvedSchema().getColumns().stream()
                        .filter(Column::isPhysical)
                        .count();
        if (abilities.contains(ConnectorAbility.PARTIAL_INSERT)
                && profile.getMergePolicy().isKeyed()
                && context.getTargetColumns()
                        .filter(columns -> columns.length < columnCount)
                        .isPresent()) {
            throw profile.createRejection(
                    "updates only the columns that an INSERT lists, which the kit does not model");
        }
        if (abilities.contains(ConnectorAbility.WRITER_PARALLELISM)
                && requestedKinds.size() > 1
                && table.catalogTable
                        .getOptions()
                        .containsKey(FactoryUtil.SINK_PARALLELISM.key())) {
            throw profile.createRejection("supports 'sink.parallelism' only for insert-only input");
        }
    }

    private SinkPort createPort() {
        requestedKinds.add(RowKind.INSERT);
        ChangelogMode accepted = getChangelogMode(ChangelogModes.of(requestedKinds));
        standIns.recordUserFormats(table);
        TableWriteSpec writeSpec = table.createWriteSpec(metadataKeys, accepted);
        boolean upserts =
                accepted.contains(RowKind.UPDATE_AFTER)
                        && !accepted.contains(RowKind.UPDATE_BEFORE);
        return new SinkPort(
                JobPorts.newId(),
                table.standIn.getId(),
                writeSpec,
                requestedKinds.size() == 1 ? Set.of(RowKind.INSERT) : accepted.getContainedKinds(),
                upserts || writeSpec.mergePolicy().isKeyed() ? table.getPrimaryKey() : List.of(),
                overwrite
                        ? new SinkPort.Overwrite(
                                table.catalogTable.getPartitionKeys(), staticPartition)
                        : null,
                table.getVerificationStatus());
    }

    @Override
    public Map<String, DataType> listWritableMetadata() {
        return TableRejectedException.callWrapped(
                table, () -> table.validateMetadata(table.getWritableMetadata(), true));
    }

    @Override
    public void applyWritableMetadata(List<String> keys, DataType consumedType) {
        metadataKeys = List.copyOf(keys);
    }

    @Override
    public void applyStaticPartition(Map<String, String> partition) {
        staticPartition = Map.copyOf(partition);
    }

    @Override
    public void applyOverwrite(boolean overwrite) {
        this.overwrite = overwrite;
    }

    @Override
    public Set<TableDistribution.Kind> listAlgorithms() {
        return EnumSet.allOf(TableDistribution.Kind.class);
    }

    @Override
    public boolean requiresBucketCount() {
        return false;
    }

    @Override
    public DynamicTableSink copy() {
        StandInSink copy = new StandInSink(standIns, table, rejection, requestedKinds);
        copy.metadataKeys = metadataKeys;
        copy.staticPartition = staticPartition;
        copy.overwrite = overwrite;
        return copy.toProxy();
    }

    @Override
    public String asSummaryString() {
        return table.getSummary();
    }
}

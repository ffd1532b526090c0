package dev.tabletestkit.internal.planner.standin;

import dev.tabletestkit.internal.connector.profile.ConnectorAbility;
import dev.tabletestkit.internal.connector.profile.ConnectorProfile;
import dev.tabletestkit.internal.connector.storage.ConnectorRowLayout;
import dev.tabletestkit.internal.connector.storage.TableReadSpec;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.LookupPort;
import dev.tabletestkit.internal.runtime.plan.ScanSource;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import dev.tabletestkit.internal.runtime.plan.SourcePushDownSpec;
import dev.tabletestkit.internal.runtime.plan.StandInLookupFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsPartitionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The source of a stand-in. Implements all source abilities, and exposes only those in its
 * connector's profile.
 */
final class StandInSource
        implements ScanTableSource,
                LookupTableSource,
                SupportsReadingMetadata,
                SupportsWatermarkPushDown,
                SupportsSourceWatermark,
                SupportsProjectionPushDown,
                SupportsFilterPushDown,
                SupportsLimitPushDown,
                SupportsPartitionPushDown {
    private final StandInRegistry standIns;
    private final ResolvedConnectorTable table;
    private final Optional<TableRejectedException> rejection;
    private final SourceAbilities abilities;
    private @Nullable List<List<Integer>> projection;
    private List<String> metadataKeys = List.of();
    private @Nullable RowType projectedType;
    private PushedFilters filters = PushedFilters.NONE;
    private @Nullable WatermarkStrategy<RowData> watermarks;
    private boolean hasLimit;

    private StandInSource(
            StandInRegistry standIns,
            ResolvedConnectorTable table,
            Optional<TableRejectedException> rejection,
            SourceAbilities abilities) {
        this.standIns = standIns;
        this.table = table;
        this.rejection = rejection;
        this.abilities = abilities;
    }

    static DynamicTableSource of(StandInRegistry standIns, ResolvedConnectorTable table) {
        var rejection = RealFactoryValidator.validateSource(table);
        var abilities =
                SourceAbilities.of(table.getProfile(), standIns.getPlanningOptions().pushDowns());
        return new StandInSource(standIns, table, rejection, abilities).toProxy();
    }

    private DynamicTableSource toProxy() {
        return AbilityProxies.createProxy(
                DynamicTableSource.class, abilities.getInterfaces(), this);
    }

    /** Throws rejections here, because Flink appends all option values to a factory's error. */
    private void checkRules() {
        if (rejection.isPresent()) {
            throw rejection.get();
        }
        if (!standIns.areRulesSuspended() && table.standIn.findScanOverride().isEmpty()) {
            TableRejectedException.runWrapped(table, table.getProfile()::checkSource);
        }
    }

    /** Recomputed on each call, because rows may be added between parsing and planning. */
    @Override
    public ChangelogMode getChangelogMode() {
        checkRules();
        return table.getScanMode();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        return new DataStreamScanProvider() {
            @Override
            public DataStream<RowData> produceDataStream(
                    ProviderContext provider, StreamExecutionEnvironment env) {
                SourcePort port = TableRejectedException.callWrapped(table, () -> createPort());
                DataStream<RowData> scan = ScanSource.createStream(env, port, watermarks);
                provider.generateUid("source").ifPresent(scan.getTransformation()::setUid);
                return scan;
            }

            @Override
            public boolean isBounded() {
                return table.getProfile().isBounded(hasLimit)
                        || standIns.getPlanningOptions().allBounded();
            }

            @Override
            public Optional<Integer> getParallelism() {
                return abilities.has(ConnectorAbility.SCAN_PARALLELISM)
                        ? table.findResolvedOption(FactoryUtil.SOURCE_PARALLELISM)
                        : Optional.empty();
            }
        };
    }

    private SourcePort createPort() {
        ConnectorProfile profile = table.getProfile();
        if (!profile.supportsScan() && table.standIn.findScanOverride().isEmpty()) {
            throw new ValidationException(
                    "The table cannot be scanned: its connector supports only lookup joins.");
        }
        if (!standIns.getPlanningOptions().internalQuery()) {
            profile.checkScanInJob();
        }
        Optional<LogicalType> rowtime =
                TableColumns.findRowtimeType(table.catalogTable.getResolvedSchema());
        // Only a source with watermark push-down reads the table's idle timeout option.
        var settings = table.getContext().getConfiguration();
        Duration idleTimeout =
                table.findResolvedOption(FactoryUtil.SOURCE_IDLE_TIMEOUT)
                        .filter(_ -> abilities.has(ConnectorAbility.WATERMARK))
                        .orElseGet(() ->
                                settings.get(
                                        ExecutionConfigOptions.TABLE_EXEC_SOURCE_IDLE_TIMEOUT));
        TableReadSpec readSpec = createReadSpec();
        SourcePushDownSpec pushDown = createPushDownSpec(readSpec.layout());
        return new SourcePort(
                JobPorts.newId(),
                readSpec,
                getProducedType(pushDown),
                pushDown,
                rowtime.orElse(null),
                rowtime.isPresent() ? idleTimeout.toMillis() : 0,
                profile.getSourceAbilities(),
                table.getVerificationStatus());
    }

    private TableReadSpec createReadSpec() {
        checkRules();
        standIns.recordUserFormats(table);
        boolean hasMessages =
                table.getProfile().getMessageKind() != ConnectorProfile.MessageKind.NONE;
        return table.createReadSpec(table.getProfile().isKnown() && hasMessages);
    }

    private SourcePushDownSpec createPushDownSpec(ConnectorRowLayout layout) {
        var allColumns = IntStream.range(0, layout.getPhysicalCount()).mapToObj(List::of).toList();
        List<List<Integer>> paths = new ArrayList<>(projection != null ? projection : allColumns);
        metadataKeys.forEach(key -> paths.add(List.of(layout.indexOfMetadata(key))));
        return new SourcePushDownSpec(
                layout.type(),
                List.copyOf(paths),
                filters.compile(layout.type(), standIns::getEvaluatorFactory));
    }

    /** Columns keep their stored names, which the planner may have changed. */
    private RowType getProducedType(SourcePushDownSpec pushDown) {
        List<RowType.RowField> fields = new ArrayList<>();
        for (List<Integer> path : pushDown.paths()) {
            fields.add(
                    path.size() == 1
                            ? pushDown.storedType().getFields().get(path.getFirst())
                            : Objects.requireNonNull(projectedType).getFields().get(fields.size()));
        }
        return new RowType(false, fields);
    }

    @Override
    public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
        TableRejectedException.runWrapped(table, table.getProfile()::checkLookup);
        TableReadSpec readSpec = TableRejectedException.callWrapped(table, this::createReadSpec);
        SourcePushDownSpec pushDown = createPushDownSpec(readSpec.layout());
        List<Integer> lookupKey = Stream.of(context.getKeys()).map(path -> path[0]).toList();
        RowType type = getProducedType(pushDown);
        LookupPort port = new LookupPort(JobPorts.newId(), readSpec, type, pushDown, lookupKey);
        return LookupFunctionProvider.of(new StandInLookupFunction(port));
    }

    @Override
    public Map<String, DataType> listReadableMetadata() {
        checkRules();
        return TableColumns.getMetadataColumns(table.catalogTable.getResolvedSchema()).isEmpty()
                ? Map.of()
                : TableRejectedException.callWrapped(
                        table, () -> table.validateMetadata(table.getReadableMetadata(), false));
    }

    @Override
    public void applyReadableMetadata(List<String> keys, DataType producedType) {
        metadataKeys = List.copyOf(keys);
    }

    @Override
    public boolean supportsMetadataProjection() {
        return !abilities.has(ConnectorAbility.NO_METADATA_PROJECTION);
    }

    @Override
    public boolean supportsNestedProjection() {
        return abilities.has(ConnectorAbility.NESTED_PROJECTION);
    }

    @Override
    public void applyProjection(int[][] paths, DataType producedType) {
        projection = Stream.of(paths).map(path -> IntStream.of(path).boxed().toList()).toList();
        projectedType = (RowType) producedType.getLogicalType();
    }

    @Override
    public SupportsFilterPushDown.Result applyFilters(List<ResolvedExpression> candidates) {
        ConnectorProfile.FilterPushDown filterMode = abilities.filters();
        Predicate<ResolvedExpression> isExact =
                filter ->
                        abilities.acceptsAnyFilter()
                                || PushedFilters.isExact(filter, filterMode, table);
        var byExactness = candidates.stream().collect(Collectors.partitioningBy(isExact));
        List<ResolvedExpression> exact = byExactness.getOrDefault(true, List.of());
        filters = filters.withFilters(exact);
        return SupportsFilterPushDown.Result.of(
                filterMode == ConnectorProfile.FilterPushDown.EXACT ? exact : candidates,
                byExactness.getOrDefault(false, List.of()));
    }

    /** The planner keeps its limit operator, so the source need not apply the limit. */
    @Override
    public void applyLimit(long limit) {
        hasLimit = true;
    }

    /** Only compiled plans push down partitions. Otherwise they are pruned through filters. */
    @Override
    public Optional<List<Map<String, String>>> listPartitions() {
        return Optional.empty();
    }

    @Override
    public void applyPartitions(List<Map<String, String>> partitions) {
        filters = filters.withPartitions(partitions, table.catalogTable.getPartitionKeys());
    }

    @Override
    public void applyWatermark(WatermarkStrategy<RowData> strategy) {
        watermarks = strategy;
    }

    /** SOURCE_WATERMARK() has no expression, so only the test advances the watermark. */
    @Override
    public void applySourceWatermark() {}

    @Override
    public DynamicTableSource copy() {
        StandInSource copy = new StandInSource(standIns, table, rejection, abilities);
        copy.projection = projection;
        copy.metadataKeys = metadataKeys;
        copy.projectedType = projectedType;
        copy.filters = filters;
        copy.watermarks = watermarks;
        copy.hasLimit = hasLimit;
        return copy.toProxy();
    }

    @Override
    public String asSummaryString() {
        return table.getSummary();
    }
}

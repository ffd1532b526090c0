package dev.tabletestkit.internal.planner.standin;

import dev.tabletestkit.internal.connector.profile.Connectors;
import dev.tabletestkit.internal.connector.storage.TableReadSpec;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.runtime.scenario.FixtureDeclarations;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.functions.SpecializedFunction;
import org.jspecify.annotations.Nullable;

/**
 * Registry of one kit's stand-ins, and the table factory for every connector.
 *
 * <p>A stand-in is a fake connector that behaves according to the real connector's {@code
 * ConnectorProfile}, but reads from and writes to the timeline. Only tables whose connector is
 * listed in realConnectors are passed to the real factory.
 */
public final class StandInRegistry
        implements DynamicTableSourceFactory, DynamicTableSinkFactory, FixtureDeclarations {

    private final Set<String> realConnectors;
    private final StandInNames names = new StandInNames();
    private final Map<TableId, StandIn> tables = new ConcurrentHashMap<>();
    private final Map<String, Supplier<RuntimeException>> errorsByOptionText = new HashMap<>();
    private final ReplacedViews views = new ReplacedViews();
    private final Map<ObjectIdentifier, ResolvedCatalogTable> anonymousTables =
            new LinkedHashMap<>();
    private PlanningOptions planningOptions = PlanningOptions.NONE;
    private @Nullable Supplier<SpecializedFunction.ExpressionEvaluatorFactory> evaluatorFactory;
    private @Nullable Map<ObjectIdentifier, ResolvedCatalogTable> requestedTables;
    private long userFormatCount;
    private boolean rulesSuspended;

    public StandInRegistry(Set<String> realConnectors) {
        this.realConnectors = realConnectors;
    }

    public StandInNames getNames() {
        return names;
    }

    public ReplacedViews getViews() {
        return views;
    }

    /** Returns the anonymous tables that the planner has requested. */
    public Map<ObjectIdentifier, ResolvedCatalogTable> getAnonymousTables() {
        return Collections.unmodifiableMap(anonymousTables);
    }

    /** Runs the planner and returns the tables that it requests. */
    public Map<ObjectIdentifier, ResolvedCatalogTable> collectRequestedTables(Runnable planner) {
        Map<ObjectIdentifier, ResolvedCatalogTable> found = new LinkedHashMap<>();
        requestedTables = found;
        try {
            planner.run();
            return found;
        } finally {
            requestedTables = null;
        }
    }

    private StandIn getOrCreate(DynamicTableFactory.Context context) {
        if (requestedTables != null) {
            requestedTables.put(context.getObjectIdentifier(), context.getCatalogTable());
        }
        if (StandInNames.isAnonymous(context.getObjectIdentifier())) {
            anonymousTables.put(context.getObjectIdentifier(), context.getCatalogTable());
        }
        return getOrCreate(context.getObjectIdentifier(), context.isTemporary());
    }

    public StandIn getOrCreate(ObjectIdentifier name, boolean temporary) {
        return getOrCreate(names.resolveId(name, temporary));
    }

    /** Copies the view replacements of another kit. */
    public void copyViewsFrom(StandInRegistry other) {
        other.views
                .getAll()
                .forEach((name, table) -> {
                    views.put(name, table);
                    getOrCreate(name, true).copyModesFrom(other.getOrCreate(name, true));
                });
    }

    /**
     * Maps a name to the id and modes of the given stand-in, which may belong to another kit,
     * however the name is redefined.
     */
    public void inheritStandIn(ObjectIdentifier name, StandIn table) {
        names.addAlias(name, true, table.getId());
        names.addAlias(name, false, table.getId());
        getOrCreate(table.getId()).copyModesFrom(table);
    }

    public StandIn getOrCreate(TableId id) {
        return tables.computeIfAbsent(id, StandIn::new);
    }

    @Override
    public boolean isFixture(TableReadSpec table) {
        return tables.values().stream()
                .filter(StandIn::isFixture)
                .anyMatch(standIn ->
                        standIn.getId().equals(table.table())
                                || table.topics().overlaps(standIn.getTopics()));
    }

    @Override
    public List<String> getPartitionColumns(TableId table) {
        StandIn standIn = tables.get(table);
        return standIn == null ? List.of() : standIn.getPartitionColumns();
    }

    /** Returns whether the connector in these options is listed in realConnectors. */
    public boolean isReal(Map<String, String> options) {
        return Connectors.findConnectorName(options).filter(realConnectors::contains).isPresent();
    }

    /** Suspends source validation while parsing, as the test may still override the rules. */
    public void setRulesSuspended(boolean suspended) {
        rulesSuspended = suspended;
    }

    /** Runs the planner with the given planning options. */
    public <T> T runWithOptions(PlanningOptions options, Supplier<T> planner) {
        PlanningOptions previous = planningOptions;
        planningOptions = options;
        try {
            return planner.get();
        } finally {
            planningOptions = previous;
        }
    }

    public PlanningOptions getPlanningOptions() {
        return planningOptions;
    }

    /** Sets the expression evaluator factory of the planner that is about to run. */
    public void setEvaluatorFactory(
            Supplier<SpecializedFunction.ExpressionEvaluatorFactory> supplier) {
        evaluatorFactory = supplier;
    }

    SpecializedFunction.ExpressionEvaluatorFactory getEvaluatorFactory() {
        return Objects.requireNonNull(evaluatorFactory).get();
    }

    void recordUserFormats(ResolvedConnectorTable table) {
        userFormatCount += table.getFormats().hasUserCode() ? 1 : 0;
    }

    /** Returns a counter that increases whenever a plan uses a user-defined format. */
    public long getUserFormatCount() {
        return userFormatCount;
    }

    boolean areRulesSuspended() {
        return rulesSuspended;
    }

    /** Returns the stand-in state that can affect a plan, for use in a cache key. */
    public Object getPlanInputs() {
        Map<String, Object> planInputs = new TreeMap<>();
        tables.forEach((id, table) -> {
            String key = id.path() + id.temporary() + id.generation();
            table.findPlanInputs().ifPresent(modes -> planInputs.put(key, modes));
        });
        return List.of(rulesSuspended, planInputs, views.getPlanInputs());
    }

    @Override
    public DynamicTableSource createDynamicTableSource(DynamicTableFactory.Context context) {
        if (isReal(context.getCatalogTable().getOptions())) {
            return discoverRealFactory(DynamicTableSourceFactory.class, context)
                    .createDynamicTableSource(context);
        }
        return StandInSource.of(this, new ResolvedConnectorTable(getOrCreate(context), context));
    }

    @Override
    public DynamicTableSink createDynamicTableSink(DynamicTableFactory.Context context) {
        if (isReal(context.getCatalogTable().getOptions())) {
            return discoverRealFactory(DynamicTableSinkFactory.class, context)
                    .createDynamicTableSink(context);
        }
        return StandInSink.of(this, new ResolvedConnectorTable(getOrCreate(context), context));
    }

    /** Makes a real connector fail with {@code error} if an option value contains {@code text}. */
    public void rejectInRealOptions(String text, Supplier<RuntimeException> error) {
        errorsByOptionText.put(text, error);
    }

    private <F extends Factory> F discoverRealFactory(
            Class<F> factoryType, DynamicTableFactory.Context context) {
        Collection<String> values = context.getCatalogTable().getOptions().values();
        errorsByOptionText.forEach((text, error) -> {
            if (values.stream().anyMatch(value -> value.contains(text))) {
                throw error.get();
            }
        });
        String connector =
                Connectors.findConnectorName(context.getCatalogTable().getOptions()).orElseThrow();
        return FactoryUtil.discoverFactory(context.getClassLoader(), factoryType, connector);
    }

    @Override
    public String factoryIdentifier() {
        return "table-testkit";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }
}

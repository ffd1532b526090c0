package dev.tabletestkit.internal.planner.standin;

import dev.tabletestkit.internal.connector.profile.ConnectorAbility;
import dev.tabletestkit.internal.connector.profile.ConnectorProfile;
import dev.tabletestkit.internal.runtime.scenario.PushDowns;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsPartitionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;

/**
 * The abilities that one source exposes to the planner.
 *
 * @param acceptsAnyFilter whether it applies every filter stored in a compiled plan
 */
record SourceAbilities(
        Set<ConnectorAbility> abilities,
        ConnectorProfile.FilterPushDown filters,
        boolean acceptsAnyFilter,
        boolean hasMetadata,
        boolean supportsLookup,
        boolean compiled) {
    private static final Map<ConnectorAbility, Class<?>> INTERFACES =
            new EnumMap<>(
                    Map.of(
                            ConnectorAbility.PROJECTION, SupportsProjectionPushDown.class,
                            ConnectorAbility.LIMIT, SupportsLimitPushDown.class,
                            ConnectorAbility.WATERMARK, SupportsWatermarkPushDown.class,
                            ConnectorAbility.SOURCE_WATERMARK, SupportsSourceWatermark.class));

    static SourceAbilities of(ConnectorProfile profile, PushDowns pushDowns) {
        Set<ConnectorAbility> abilities = profile.getSourceAbilities();
        ConnectorProfile.FilterPushDown filters = profile.getFilterPushDown();
        boolean compiled = pushDowns == PushDowns.AS_COMPILED;
        if (compiled) {
            abilities.addAll(INTERFACES.keySet());
            abilities.add(ConnectorAbility.NESTED_PROJECTION);
        } else if (pushDowns != PushDowns.AS_PROFILED && !profile.hasVerifiedTopology()) {
            abilities.removeAll(Set.of(ConnectorAbility.PROJECTION, ConnectorAbility.WATERMARK));
            if (pushDowns != PushDowns.NONE) {
                abilities.add(ConnectorAbility.PROJECTION);
            }
            if (pushDowns == PushDowns.ALL) {
                abilities.add(ConnectorAbility.WATERMARK);
            }
            filters =
                    pushDowns == PushDowns.NONE || pushDowns == PushDowns.PROJECTIONS
                            ? ConnectorProfile.FilterPushDown.NONE
                            : ConnectorProfile.FilterPushDown.EXACT;
        }
        boolean hasMetadata =
                abilities.contains(ConnectorAbility.ANY_METADATA)
                        || !profile.getReadableMetadata().isEmpty();
        return new SourceAbilities(
                abilities,
                filters,
                compiled
                        && (filters == ConnectorProfile.FilterPushDown.EXACT || !profile.isKnown()),
                hasMetadata,
                profile.supportsLookup(),
                compiled);
    }

    boolean has(ConnectorAbility ability) {
        return abilities.contains(ability);
    }

    List<Class<?>> getInterfaces() {
        List<Class<?>> interfaces = new ArrayList<>(List.of(ScanTableSource.class));
        INTERFACES.forEach((ability, type) -> addIf(has(ability), type, interfaces));
        addIf(supportsLookup, LookupTableSource.class, interfaces);
        addIf(hasMetadata, SupportsReadingMetadata.class, interfaces);
        addIf(
                filters != ConnectorProfile.FilterPushDown.NONE || compiled,
                SupportsFilterPushDown.class,
                interfaces);
        addIf(compiled, SupportsPartitionPushDown.class, interfaces);
        return interfaces;
    }

    static void addIf(boolean condition, Class<?> type, List<Class<?>> interfaces) {
        if (condition) {
            interfaces.add(type);
        }
    }
}

package dev.tabletestkit.proofs.connectors;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.internal.connector.profile.ConnectorAbility;
import dev.tabletestkit.internal.connector.profile.ConnectorProfile;
import dev.tabletestkit.internal.connector.profile.Connectors;
import dev.tabletestkit.internal.connector.profile.ProfileConditions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.FlinkVersion;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * StarRocks and Fluss need a server to plan a job, so their profiles are compared with the sources
 * and sinks that their factories create.
 */
@EnabledIf("isFlink1")
class SameAbilitiesTest {
    static boolean isFlink1() {
        return FlinkVersion.current().toString().startsWith("1.");
    }

    static Stream<Arguments> connectors() {
        String starrocks =
                "connector=starrocks jdbc-url=jdbc:mysql://db.invalid database-name=d table-name=t username=u password=p ";
        String fluss = "connector=fluss bootstrap.servers=db.invalid:9123 bucket.num=1";
        String flussFactory = "org.apache.fluss.flink.catalog.FlinkTableFactory";
        return Stream.of(false, true)
                .flatMap(keyed ->
                        Stream.of(
                                Arguments.of(
                                        "com.starrocks.connector.flink.table.source.StarRocksDynamicTableSourceFactory",
                                        starrocks + "scan-url=db.invalid:8030",
                                        keyed),
                                Arguments.of(
                                        "com.starrocks.connector.flink.table.sink.StarRocksDynamicTableSinkFactory",
                                        starrocks + "load-url=db.invalid:8030",
                                        keyed),
                                Arguments.of(flussFactory, fluss, keyed)));
    }

    @ParameterizedTest
    @MethodSource("connectors")
    void profileMatchesRealModesAndAbilities(String factoryClass, String pairs, boolean keyed)
            throws Exception {
        Map<String, String> options =
                Stream.of(pairs.split(" ", -1))
                        .map(pair -> pair.split("=", 2))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        List<String> key = keyed ? List.of("id") : List.of();
        ConnectorProfile profile =
                Connectors.resolveProfile(
                        new ProfileConditions(options, key, List.of("id"), false, false, true));
        DynamicTableFactory.Context context = createContext(options, keyed);
        // Fluss's factory takes a lake catalog, which an ordinary table does not use.
        java.lang.reflect.Constructor<?> constructor =
                Class.forName(factoryClass).getConstructors()[0];
        Object factory = constructor.newInstance(new Object[constructor.getParameterCount()]);

        if (factory instanceof DynamicTableSourceFactory sourceFactory) {
            ScanTableSource source =
                    (ScanTableSource) sourceFactory.createDynamicTableSource(context);
            assertThat(profile.findScanMode()).contains(source.getChangelogMode());
            assertThat(profile.supportsLookup()).isEqualTo(source instanceof LookupTableSource);
            assertThat(profile.getSourceAbilities().contains(ConnectorAbility.PROJECTION))
                    .isEqualTo(source instanceof SupportsProjectionPushDown);
            assertThat(profile.getSourceAbilities().contains(ConnectorAbility.WATERMARK))
                    .isEqualTo(source instanceof SupportsWatermarkPushDown);
            assertThat(profile.getFilterPushDown() != ConnectorProfile.FilterPushDown.NONE)
                    .isEqualTo(source instanceof SupportsFilterPushDown);
        }
        if (factory instanceof DynamicTableSinkFactory sinkFactory) {
            DynamicTableSink sink = sinkFactory.createDynamicTableSink(context);
            assertThat(profile.getSinkMode(ChangelogMode.all()))
                    .isEqualTo(sink.getChangelogMode(ChangelogMode.all()));
            assertThat(profile.getSinkAbilities().contains(ConnectorAbility.PARTITIONS))
                    .isEqualTo(sink instanceof SupportsPartitioning);
            assertThat(profile.getSinkAbilities().contains(ConnectorAbility.OVERWRITE))
                    .isEqualTo(sink instanceof SupportsOverwrite);
        }
    }

    private static DynamicTableFactory.Context createContext(
            Map<String, String> options, boolean keyed) {
        TableEnvironmentImpl env =
                (TableEnvironmentImpl)
                        TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        env.executeSql(
                "CREATE TABLE t (id INT%s, n INT) WITH ('connector' = 'any')"
                        .formatted(keyed ? " PRIMARY KEY NOT ENFORCED" : ""));
        ObjectIdentifier name = ObjectIdentifier.of("default_catalog", "default_database", "t");
        ResolvedCatalogTable table =
                env.getCatalogManager().getTableOrError(name).getResolvedTable();
        return new FactoryUtil.DefaultDynamicTableContext(
                name,
                table.copy(options),
                Map.of(),
                env.getConfig(),
                SameAbilitiesTest.class.getClassLoader(),
                false);
    }
}

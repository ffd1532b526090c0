package dev.tabletestkit.internal.planner.standin;

import dev.tabletestkit.internal.connector.format.TableFormats;
import dev.tabletestkit.internal.connector.profile.ConnectorProfile;
import dev.tabletestkit.internal.connector.profile.FormatSpec;
import dev.tabletestkit.internal.util.LruCache;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * Validates a table with its connector's real factory, if that is on the classpath and known to
 * perform no I/O.
 */
final class RealFactoryValidator {
    private static final String FACTORY_SERVICE = "META-INF/services/" + Factory.class.getName();
    private static final LruCache<ClassLoader, ClassLoader> LOADER_CACHE = new LruCache<>(2);

    private RealFactoryValidator() {}

    /** Returns the factory's rejection if the table is invalid as a source. */
    static Optional<TableRejectedException> validateSource(ResolvedConnectorTable table) {
        ConnectorProfile profile = table.getProfile();
        // Some connectors support lookups only in their newer versions.
        if (table.jarPresent
                && profile.supportsLookup()
                && table.standIn.findScanOverride().isEmpty()
                && table.findFactory(DynamicTableSourceFactory.class, profile.getConnector())
                        .isEmpty()) {
            String reason = "on the classpath can only be used as a sink, not as a source";
            return Optional.of(TableRejectedException.of(table, profile.createRejection(reason)));
        }
        return validate(table, DynamicTableSourceFactory.class, RealFactoryValidator::createSource)
                .or(() -> MisspelledIdentifiers.findRejection(table));
    }

    private static void createSource(
            DynamicTableSourceFactory factory, DynamicTableFactory.Context context) {
        if (factory.createDynamicTableSource(context) instanceof ScanTableSource scan) {
            ChangelogMode _ = scan.getChangelogMode();
        }
    }

    static Optional<TableRejectedException> validateSink(ResolvedConnectorTable table) {
        return validate(
                        table,
                        DynamicTableSinkFactory.class,
                        DynamicTableSinkFactory::createDynamicTableSink)
                .or(() -> MisspelledIdentifiers.findRejection(table));
    }

    private static <F extends DynamicTableFactory> Optional<TableRejectedException> validate(
            ResolvedConnectorTable table,
            Class<F> factoryType,
            BiConsumer<F, DynamicTableFactory.Context> create) {
        DynamicTableFactory.Context original = table.getContext();
        String connector = table.getProfile().getConnector();
        var level =
                table.getProfile().isKnown()
                        ? TableValidation.Level.PROFILE
                        : TableValidation.Level.NONE;
        table.standIn.setValidation(new TableValidation(connector, level));
        if (!table.getProfile().hasSafeFactory()) {
            return Optional.empty();
        }
        F factory = table.findFactory(factoryType, connector).orElse(null);
        if (factory == null) {
            return Optional.empty();
        }
        Map<String, String> options = new HashMap<>(table.catalogTable.getOptions());
        Set<String> unresolved =
                options.keySet().stream()
                        .filter(key -> options.getOrDefault(key, "").contains("${"))
                        .collect(Collectors.toSet());
        replaceMissingFormats(options, original.getClassLoader());
        // Removes each rejected option with an unresolved variable, and validates the rest.
        while (true) {
            try {
                create.accept(
                        factory,
                        new FactoryUtil.DefaultDynamicTableContext(
                                original.getObjectIdentifier(),
                                table.catalogTable.copy(options),
                                Map.of(),
                                original.getConfiguration(),
                                withAnyFormat(original.getClassLoader()),
                                original.isTemporary()));
                table.standIn.setValidation(
                        new TableValidation(connector, TableValidation.Level.FACTORY));
                return Optional.empty();
            } catch (RuntimeException e) {
                String reason = ExceptionUtils.getThrowableList(e).toString();
                if (unresolved.isEmpty() || reason.contains("Unsupported options")) {
                    return Optional.of(TableRejectedException.of(table, e));
                }
                Optional<String> rejectedKey =
                        unresolved.stream()
                                .filter(options::containsKey)
                                .filter(key ->
                                        reason.contains(options.getOrDefault(key, ""))
                                                || reason.contains("'" + key + "'"))
                                .findFirst();
                if (rejectedKey.isEmpty()) {
                    boolean causedByVariable =
                            unresolved.stream().anyMatch(reason::contains) || reason.contains("${");
                    return causedByVariable
                            ? Optional.empty()
                            : Optional.of(TableRejectedException.of(table, e));
                }
                options.remove(rejectedKey.get());
            } catch (LinkageError ignored) {
                // The jar lacks a dependency, or was built for another Flink version.
                return Optional.empty();
            }
        }
    }

    /** Format jars are optional, so a missing one must not prevent validating other options. */
    private static void replaceMissingFormats(Map<String, String> options, ClassLoader loader) {
        for (FormatSpec format : FormatSpec.findAll(options)) {
            boolean missing =
                    format.isKnown()
                            && TableFormats.findFactory(Factory.class, format.name(), loader)
                                    .isEmpty();
            if (missing || format.name().contains("${")) {
                options.keySet().removeIf(key -> key.startsWith(format.optionPrefix()));
                options.put(
                        format.getOptionKey(),
                        format.isChangeData() ? AnyFormat.AnyChangelogFormat.NAME : AnyFormat.NAME);
            }
        }
    }

    private static ClassLoader withAnyFormat(ClassLoader parent) {
        return LOADER_CACHE.getOrCompute(parent, () -> new AnyFormatLoader(parent));
    }

    private static final class AnyFormatLoader extends ClassLoader {
        AnyFormatLoader(ClassLoader parent) {
            super(parent);
        }

        @Override
        protected Enumeration<URL> findResources(String name) {
            URL url = Objects.requireNonNull(AnyFormat.class.getResource("any-format.services"));
            return Collections.enumeration(name.equals(FACTORY_SERVICE) ? List.of(url) : List.of());
        }
    }
}

package dev.tabletestkit.internal.connector.format;

import static org.apache.flink.table.types.logical.LogicalTypeFamily.BINARY_STRING;
import static org.apache.flink.table.types.logical.LogicalTypeFamily.CHARACTER_STRING;

import dev.tabletestkit.internal.connector.profile.ConnectorProfile;
import dev.tabletestkit.internal.connector.profile.FormatSpec;
import dev.tabletestkit.internal.flink.classpath.LoadableFactories;
import dev.tabletestkit.internal.util.LruCache;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DelegatingConfiguration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.SerializationFormatFactory;
import org.apache.flink.table.runtime.connector.sink.SinkRuntimeProviderContext;
import org.apache.flink.table.runtime.connector.source.ScanRuntimeProviderContext;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** Runs a table's real formats where a test can. Never calls a schema registry. */
public final class TableFormats {
    private static final LruCache<ClassLoader, List<Factory>> FACTORY_CACHE = new LruCache<>(2);

    private final String tableName;
    private final DynamicTableFactory.Context context;
    private final ConnectorProfile.MessageKind messageKind;
    private final Map<String, String> options;

    public TableFormats(
            String tableName,
            DynamicTableFactory.Context context,
            ConnectorProfile.MessageKind messageKind) {
        this.tableName = tableName;
        this.context = context;
        this.messageKind = messageKind;
        options = new HashMap<>(context.getCatalogTable().getOptions());
        // An option with an unresolved variable falls back to its default.
        options.values().removeIf(value -> value.contains("${"));
    }

    /** Finds the factory with the given type and identifier on the classpath. */
    public static <F extends Factory> Optional<F> findFactory(
            Class<F> factoryType, String name, ClassLoader loader) {
        Supplier<List<Factory>> discover =
                () ->
                        LoadableFactories.discover(loader).stream()
                                .map(ServiceLoader.Provider::get)
                                .toList();
        return FACTORY_CACHE.getOrCompute(loader, discover).stream()
                .filter(factory ->
                        factoryType.isInstance(factory) && factory.factoryIdentifier().equals(name))
                .map(factoryType::cast)
                .findFirst();
    }

    private <F extends Factory> Optional<F> findFactory(Class<F> factoryType, FormatSpec format) {
        return findFactory(factoryType, format.name(), context.getClassLoader());
    }

    private Stream<FormatSpec> getFormats() {
        return messageKind == ConnectorProfile.MessageKind.VALUES
                ? FormatSpec.findValueFormat(options).stream()
                : FormatSpec.findAll(options).stream();
    }

    public String getValueFormatName() {
        return FormatSpec.findValueFormat(options).map(FormatSpec::name).orElse("");
    }

    /** Returns why the formats cannot run with the given factory type, or empty if they can. */
    private Optional<String> findUnavailableReason(Class<? extends Factory> factoryType) {
        if (messageKind == ConnectorProfile.MessageKind.NONE) {
            return Optional.of("its connector is not message-based.");
        }
        if (FormatSpec.findValueFormat(options).isEmpty()) {
            return Optional.of("neither 'format' nor 'value.format' is set.");
        }
        for (FormatSpec format : getFormats().toList()) {
            String name = format.name();
            if (format.needsRegistry()) {
                return Optional.of(
                        "the format '%s' requires a schema registry, which the kit never calls. Use rows instead."
                                .formatted(name));
            }
            if (findFactory(factoryType, format).isEmpty()) {
                return Optional.of(
                        "the format '%s' is not on the test classpath. Add its jar, which for Flink's own formats is %s."
                                .formatted(name, format.getArtifactName()));
            }
            String classOption = format.optionPrefix() + "message-class-name";
            if (name.equals("protobuf") && !isLoadable(options.get(classOption))) {
                return Optional.of("its Protobuf message class is not on the test classpath.");
            }
        }
        return Optional.empty();
    }

    private boolean isLoadable(@Nullable String className) {
        if (className == null) {
            return false;
        }
        try {
            Class.forName(className, false, context.getClassLoader());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    /** Returns whether a format is user-defined. Its setup may depend on any state. */
    public boolean hasUserCode() {
        return getFormats()
                .flatMap(format -> findFactory(Factory.class, format).stream())
                .anyMatch(factory -> !factory.getClass().getName().startsWith("org.apache.flink."));
    }

    private ReadableConfig getFormatOptions(FormatSpec format) {
        return new DelegatingConfiguration(Configuration.fromMap(options), format.optionPrefix());
    }

    private DecodingFormat<DeserializationSchema<RowData>> createDecodingFormat(FormatSpec format) {
        return findFactory(DeserializationFormatFactory.class, format)
                .orElseThrow()
                .createDecodingFormat(context, getFormatOptions(format));
    }

    /** Returns the readable metadata of the value format, if that format is available. */
    public Optional<Map<String, DataType>> findReadableMetadata() {
        return findUnavailableReason(DeserializationFormatFactory.class).isPresent()
                ? Optional.empty()
                : FormatSpec.findValueFormat(options)
                        .map(format -> createDecodingFormat(format).listReadableMetadata());
    }

    /** Creates a decoder for the given format metadata keys, in the format's order. */
    public CodecTemplate<MessageDecoder> createDecoder(List<String> metadataKeys) {
        Optional<String> reason = findUnavailableReason(DeserializationFormatFactory.class);
        if (reason.isPresent()) {
            return CodecTemplate.unavailable(reason.get());
        }
        MessageLayout layout = MessageLayout.of(context.getCatalogTable(), messageKind);
        FormatSpec format = FormatSpec.findValueFormat(options).orElseThrow();
        var valueFormat = createDecodingFormat(format);
        if (!metadataKeys.isEmpty()) {
            valueFormat.applyReadableMetadata(metadataKeys);
        }
        List<LogicalType> metadata =
                metadataKeys.stream()
                        .map(key ->
                                Objects.requireNonNull(valueFormat.listReadableMetadata().get(key)))
                        .map(DataType::getLogicalType)
                        .toList();
        var scan = ScanRuntimeProviderContext.INSTANCE;
        var keys =
                findKeyFormat(layout)
                        .map(this::createDecodingFormat)
                        .map(key -> key.createRuntimeDecoder(scan, layout.getKeyType()))
                        .orElse(null);
        var values = valueFormat.createRuntimeDecoder(scan, layout.getValueType());
        var diagnostic = createDiagnosticFormat(format, layout);
        return CodecTemplate.of(
                new MessageDecoder(
                        tableName, format.name(), layout, metadata, keys, values, diagnostic));
    }

    /** Flink's fast JSON parser omits why a field is invalid, while the older one reports it. */
    private @Nullable DeserializationSchema<RowData> createDiagnosticFormat(
            FormatSpec format, MessageLayout layout) {
        if (!format.name().equals("json")) {
            return null;
        }
        Configuration formatOptions = Configuration.fromMap(getFormatOptions(format).toMap());
        formatOptions.setString("decode.json-parser.enabled", "false");
        return findFactory(DeserializationFormatFactory.class, format)
                .orElseThrow()
                .createDecodingFormat(context, formatOptions)
                .createRuntimeDecoder(ScanRuntimeProviderContext.INSTANCE, layout.getValueType());
    }

    private Optional<FormatSpec> findKeyFormat(MessageLayout layout) {
        return getFormats().skip(1).filter(format -> !layout.keyIndexes().isEmpty()).findFirst();
    }

    public CodecTemplate<MessageEncoder> createEncoder() {
        Optional<String> reason = findUnavailableReason(SerializationFormatFactory.class);
        if (reason.isPresent()) {
            return CodecTemplate.unavailable(reason.get());
        }
        MessageLayout layout = MessageLayout.of(context.getCatalogTable(), messageKind);
        var keys = findKeyFormat(layout).map(key -> createSchema(key, layout.getKeyType()));
        FormatSpec format = FormatSpec.findValueFormat(options).orElseThrow();
        var values = createSchema(format, layout.getValueType());
        return CodecTemplate.of(new MessageEncoder(layout, keys.orElse(null), values));
    }

    private SerializationSchema<RowData> createSchema(FormatSpec format, DataType type) {
        return findFactory(SerializationFormatFactory.class, format)
                .orElseThrow()
                .createEncodingFormat(context, getFormatOptions(format))
                .createRuntimeEncoder(new SinkRuntimeProviderContext(false), type);
    }

    /** Returns whether message values are binary rather than text. */
    public boolean isBinary() {
        FormatSpec format = FormatSpec.findValueFormat(options).orElseThrow();
        return switch (format.name()) {
            case "avro" ->
                    !"json".equalsIgnoreCase(options.get(format.optionPrefix() + "encoding"));
            case "protobuf" -> true;
            case "raw" -> {
                var layout = MessageLayout.of(context.getCatalogTable(), messageKind);
                yield !layout.getValueType().getLogicalType().getChildren().stream()
                        .allMatch(type -> type.isAnyOf(CHARACTER_STRING, BINARY_STRING));
            }
            default -> false;
        };
    }
}

package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.Engine;
import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.Watermarks;
import dev.tabletestkit.internal.session.spi.SessionAccess;
import dev.tabletestkit.junit5.internal.KitSetUp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.utils.EncodingUtils;

/**
 * The settings, scripts and tables of one test: the file's, then its own. Lists are concatenated,
 * and a later single value overrides an earlier one.
 */
final class YamlTestSettings {
    /** Two keys also accept the camel-case names that the annotation uses. */
    static final List<String> KEYS =
            List.of(
                    "scripts",
                    "sql",
                    "queries",
                    "tables",
                    "given",
                    "variables",
                    "config",
                    "setup",
                    "watermarks",
                    "engine",
                    "parallelism",
                    "runtime-mode",
                    "runtimeMode",
                    "real-connectors",
                    "realConnectors",
                    "clock",
                    "timeout");

    private final TestFileDependencies files;
    private final TableKit.Builder builder = TableKit.builder();
    private final Map<String, Consumer<TableKit>> initializers = new LinkedHashMap<>();
    private final Map<Object, Consumer<TableKit>> scripts = new LinkedHashMap<>();
    private final Map<String, Consumer<TableKit>> queries = new LinkedHashMap<>();
    private final Map<String, KitSetUp.TableSetUp> tables = new LinkedHashMap<>();
    private final List<YamlFixture> fixtures = new ArrayList<>();

    YamlTestSettings(TestFileDependencies files) {
        this.files = files;
    }

    void add(YamlValue.MappingFields fields) {
        fields.values().forEach(this::applySetting);
        fields.getList("scripts", Function.identity())
                .forEach(name -> scripts.putIfAbsent(name.asPath(), files.addScript(name)));
        fields.get("sql").ifPresent(sql -> scripts.put(sql, createInlineScript("", sql)));
    }

    private void applySetting(String key, YamlValue value) {
        switch (key) {
            case "variables" ->
                    value.asMap().forEach((name, text) -> builder.variable(name, text.asText()));
            case "config" ->
                    value.asMap().forEach((name, text) -> builder.config(name, text.asText()));
            case "setup" -> value.asItems().forEach(this::addInitializer);
            case "watermarks" -> builder.watermarks(value.asEnum(Watermarks.class));
            case "engine" -> builder.engine(value.asEnum(Engine.class));
            case "parallelism" ->
                    value.parseAs(
                            "a whole number from 1 to 128",
                            text -> builder.parallelism(Integer.parseInt(text)));
            case "runtime-mode", "runtimeMode" ->
                    value.parseAs(
                            "streaming or batch",
                            text ->
                                    builder.runtimeMode(
                                            RuntimeExecutionMode.valueOf(
                                                    text.toUpperCase(Locale.ROOT))));
            case "real-connectors", "realConnectors" ->
                    builder.realConnectors(value.asNames().toArray(String[]::new));
            case "clock" ->
                    value.parseAs(
                            "the instant at which the clock starts, such as 2026-03-01T10:00:00Z",
                            text -> builder.clock(Instant.parse(text)));
            case "timeout" ->
                    value.parseAs(
                            "a positive duration such as '30 s'",
                            text -> builder.timeout(KitSetUp.parseDuration(text)));
            case "queries" -> value.asMap().forEach(this::addQuery);
            case "tables" ->
                    value.asMap()
                            .forEach((name, table) -> tables.put(name, parseTable(name, table)));
            case "given" -> fixtures.addAll(YamlFixture.parseAll(value.asMap(), files));
            default -> {}
        }
    }

    private void addInitializer(YamlValue name) {
        Consumer<TableKit> initializer =
                kit -> {
                    try {
                        loadInitializer(name).accept(kit);
                    } catch (RuntimeException e) {
                        throw name.location.markAsSetUpError(e);
                    }
                };
        initializers.put(
                name.asNonBlankText(),
                kit -> name.location.runWithLocation(() -> initializer.accept(kit)));
    }

    private void addQuery(String name, YamlValue query) {
        Consumer<TableKit> createView =
                createInlineScript(
                        "CREATE TEMPORARY VIEW " + EncodingUtils.escapeIdentifier(name) + " AS ",
                        query);
        queries.put(
                name,
                kit -> {
                    if (SessionAccess.findTable(kit, name).isPresent()) {
                        throw query.location.createError(
                                YamlTestOutputs.SHADOWED_TABLE_MESSAGE.formatted(name));
                    }
                    createView.accept(kit);
                });
    }

    List<String> getQueryNames() {
        return List.copyOf(queries.keySet());
    }

    List<String> getInputNames() {
        return fixtures.stream().map(YamlFixture::table).toList();
    }

    /** Returns an action that runs inline SQL. Its errors have the test file's line numbers. */
    static Consumer<TableKit> createInlineScript(String prefix, YamlValue sql) {
        String _ = sql.asNonBlankText();
        String origin = sql.location.file().toString();
        return kit ->
                sql.location.runWithLocation(() ->
                        SessionAccess.executeScript(kit, origin, prefix + sql.asLineAlignedText()));
    }

    /** Parses a job version: a list of scripts, or a map with 'scripts' or 'sql'. */
    static YamlValue.MappingFields parseVersion(YamlValue value, String... moreKeys) {
        YamlValue.MappingFields version =
                value.isMap()
                        ? value.asFields(
                                Stream.concat(Stream.of("scripts", "sql"), Stream.of(moreKeys))
                                        .toList())
                        : new YamlValue.MappingFields(value.location, Map.of("scripts", value));
        if (version.get("sql").isEmpty()
                && version.getList("scripts", YamlValue::asPath).isEmpty()) {
            throw value.location.createError("a version needs 'scripts' or 'sql'.");
        }
        return version;
    }

    static Consumer<TableKit> createScriptRunner(
            YamlValue.MappingFields version, TestFileDependencies files) {
        return Stream.concat(
                        version.getList("scripts", files::addScript).stream(),
                        version.get("sql").map(sql -> createInlineScript("", sql)).stream())
                .reduce(Consumer::andThen)
                .orElseThrow();
    }

    @SuppressWarnings("unchecked")
    private static Consumer<TableKit> loadInitializer(YamlValue name) {
        try {
            Class<?> type =
                    Class.forName(
                            name.asText(), false, Thread.currentThread().getContextClassLoader());
            return Optional.of(type)
                    .filter(Consumer.class::isAssignableFrom)
                    .flatMap(found -> KitSetUp.findInitializer((Class<Consumer<TableKit>>) found))
                    .orElseThrow(() ->
                            name.location.createError(
                                    "'setup' needs a Consumer<TableKit> with a constructor that takes no arguments."));
        } catch (ClassNotFoundException e) {
            throw name.location.createError(
                    "the class " + name.asText() + " is not on the classpath.");
        }
    }

    private static KitSetUp.TableSetUp parseTable(String name, YamlValue value) {
        YamlValue.MappingFields table =
                value.isMap()
                        ? value.asFields(List.of("schema", "reads", "accepts", "partitioned-by"))
                        : new YamlValue.MappingFields(value.location, Map.of("schema", value));
        String[] partitionColumns =
                table.getList("partitioned-by", YamlValue::asNonBlankText).toArray(String[]::new);
        Consumer<FixtureTable> modes =
                KitSetUp.createModeSetter(
                        table.getList("reads", YamlRows::parseKind),
                        table.getList("accepts", YamlRows::parseKind));
        return new KitSetUp.TableSetUp(
                name,
                table.get("schema").map(YamlValue::asNonBlankText).orElse(""),
                partitionColumns.length == 0
                        ? modes
                        : modes.andThen(fixture -> fixture.partitionedBy(partitionColumns)),
                fixture -> {},
                value.location.toString(),
                value.location::markAsSetUpError);
    }

    TableKit newKit() {
        return builder.build();
    }

    void setUpKit(TableKit kit) {
        List<KitSetUp.TableSetUp> allTables = new ArrayList<>(tables.values());
        for (YamlFixture rows : fixtures) {
            YamlLocation location = rows.location();
            allTables.add(
                    new KitSetUp.TableSetUp(
                            rows.table(),
                            "",
                            _ -> {
                                Table _ = kit.from(rows.table());
                            },
                            _ -> rows.addTo(kit),
                            location.toString(),
                            location::addLocation));
        }
        var allScripts = Stream.concat(scripts.values().stream(), queries.values().stream());
        new KitSetUp(List.copyOf(initializers.values()), allScripts.toList(), allTables)
                .applyTo(kit);
    }
}

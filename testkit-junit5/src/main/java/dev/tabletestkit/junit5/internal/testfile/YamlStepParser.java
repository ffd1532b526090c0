package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.Message;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.assertions.TableAssert;
import dev.tabletestkit.assertions.TableKitAssertions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.table.api.Table;
import org.assertj.core.api.Assertions;

/** Parses the steps of one test, and records which outputs they check. */
final class YamlStepParser {
    static final List<String> EXPECTATIONS =
            List.of("expect-schema", "expect-changes", "expect-messages", "expect");
    private static final List<String> ACTIONS =
            List.of(
                    "given",
                    "watermark",
                    "idle",
                    "clock",
                    "restart",
                    "checkpoint",
                    "crash",
                    "end-input",
                    "sql",
                    "upgrade");
    private static final List<String> KEYS =
            Stream.concat(ACTIONS.stream(), EXPECTATIONS.stream()).toList();

    private final TestFileDependencies files;
    private final List<YamlStep> steps = new ArrayList<>();

    /** Each with its last expectation of rows, whose tolerance the checks take. */
    private final Map<String, Optional<YamlExpectation>> outputs = new LinkedHashMap<>();

    private final Set<String> schemaNames = new LinkedHashSet<>();
    private final Set<String> inputNames = new LinkedHashSet<>();

    YamlStepParser(TestFileDependencies files) {
        this.files = files;
    }

    List<YamlStep> getSteps() {
        return steps;
    }

    Map<String, Optional<YamlExpectation>> getOutputs() {
        return outputs;
    }

    /** Returns the tables and views that an 'expect-schema' names. */
    Set<String> getSchemaNames() {
        return schemaNames;
    }

    Set<String> getInputNames() {
        return inputNames;
    }

    void add(YamlValue step) {
        Map.Entry<String, YamlValue> choice = step.asChoice(KEYS);
        add(choice.getKey(), choice.getValue());
    }

    void add(String key, YamlValue value) {
        switch (key) {
            case "given" -> {
                inputNames.addAll(value.asMap().keySet());
                YamlFixture.parseAll(value.asMap(), files)
                        .forEach(fixture -> addAction(fixture.location(), fixture::addTo));
            }
            case "watermark" -> value.asMap().forEach(this::addWatermark);
            case "idle" -> {
                for (String table : value.asNames()) {
                    addAction(value.location, kit -> requireTable(table, kit).markIdle());
                }
            }
            case "clock" -> {
                Duration duration = value.asDuration();
                addAction(value.location, kit -> kit.advanceClock(duration));
            }
            case "restart" -> addNoArgumentAction(value, TableKit::restart);
            case "checkpoint" -> addNoArgumentAction(value, TableKit::checkpoint);
            case "crash" -> addNoArgumentAction(value, TableKit::crash);
            case "end-input" -> addNoArgumentAction(value, TableKit::endInput);
            case "sql" -> addAction(value.location, YamlTestSettings.createInlineScript("", value));
            case "upgrade" -> addUpgrade(value);
            default -> {
                if (value.asMap().isEmpty()) {
                    throw value.location.createError("this checks nothing. Name a sink or a view.");
                }
                value.asMap().forEach((name, expected) -> addExpectation(key, name, expected));
            }
        }
    }

    private void addWatermark(String table, YamlValue time) {
        String text = time.asNonBlankText();
        addAction(time.location, kit -> requireTable(table, kit).advanceWatermark(text));
    }

    private static FixtureTable requireTable(String name, TableKit kit) {
        Table _ = kit.from(name);
        return kit.given(name);
    }

    private void addAction(YamlLocation location, Consumer<TableKit> action) {
        steps.add(
                new YamlStep(
                        location, YamlStep.Role.ACTION, outputs -> action.accept(outputs.kit)));
    }

    private void addNoArgumentAction(YamlValue value, Consumer<TableKit> action) {
        if (!value.isNull()) {
            String _ = value.asOneOf(List.of("true"));
        }
        addAction(value.location, action);
    }

    private void addUpgrade(YamlValue value) {
        YamlValue.MappingFields version = YamlTestSettings.parseVersion(value, "parallelism");
        Consumer<TableKit> newVersion = YamlTestSettings.createScriptRunner(version, files);
        Optional<Integer> parallelism = version.get("parallelism").map(number -> number.asInt(1));
        addAction(
                value.location,
                kit ->
                        parallelism.ifPresentOrElse(
                                subtasks -> kit.upgrade(subtasks, newVersion),
                                () -> kit.upgrade(newVersion)));
    }

    private void addSchemaExpectation(String name, YamlValue expected) {
        YamlValue.MappingFields fields =
                expected.isMap()
                        ? expected.asFields(List.of("columns", "ignoring"))
                        : new YamlValue.MappingFields(
                                expected.location, Map.of("columns", expected));
        schemaNames.add(name);
        String columns = fields.require("columns").asNonBlankText();
        List<String> ignored =
                fields.getList(
                        "ignoring",
                        word -> word.asOneOf(List.of("nullability", "length", "column-order")));
        addCheck(
                expected,
                testOutputs -> {
                    TableAssert schema = TableKitAssertions.assertThat(testOutputs.kit.from(name));
                    schema =
                            ignored.contains("nullability") ? schema.ignoringNullability() : schema;
                    schema = ignored.contains("length") ? schema.ignoringLength() : schema;
                    schema =
                            ignored.contains("column-order")
                                    ? schema.ignoringColumnOrder()
                                    : schema;
                    schema.hasSchema(columns);
                });
    }

    private void addCheck(YamlValue expected, Consumer<YamlTestOutputs> action) {
        steps.add(new YamlStep(expected.location, YamlStep.Role.EXPECTATION, action));
    }

    private void addMessageExpectation(String name, YamlValue expected) {
        List<YamlMessage> messages = expected.asList().stream().map(YamlMessage::parse).toList();
        outputs.putIfAbsent(name, Optional.empty());
        List<Message> declared = messages.stream().map(YamlMessage::message).toList();
        addCheck(
                expected,
                testOutputs -> {
                    List<Message> sent = new ArrayList<>(testOutputs.getOutput(name).messages());
                    for (int i = 0; i < Math.min(sent.size(), messages.size()); i++) {
                        sent.set(i, messages.get(i).projectToDeclared(sent.get(i)));
                    }
                    Assertions.assertThat(sent)
                            .as("The messages of `%s`", name)
                            .containsExactlyElementsOf(declared);
                });
    }

    private void addExpectation(String key, String name, YamlValue expected) {
        if (key.equals("expect-schema")) {
            addSchemaExpectation(name, expected);
        } else if (key.equals("expect-messages")) {
            addMessageExpectation(name, expected);
        } else {
            YamlExpectation expectation =
                    new YamlExpectation(expected, key.equals("expect-changes"), files);
            outputs.put(name, Optional.of(expectation));
            YamlStep.Role role =
                    key.equals("expect")
                            ? YamlStep.Role.FINAL_ROWS_EXPECTATION
                            : YamlStep.Role.EXPECTATION;
            Consumer<YamlTestOutputs> check = actual -> expectation.verify(actual.getOutput(name));
            steps.add(new YamlStep(expected.location, role, check));
        }
    }
}

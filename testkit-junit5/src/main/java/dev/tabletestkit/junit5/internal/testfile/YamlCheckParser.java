package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.assertions.TableKitAssertions;
import dev.tabletestkit.assertions.TableOutputAssert;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Parses the replay and state checks of one test. */
final class YamlCheckParser {
    static final List<String> KEYS = List.of("checks", "replay-budget", "seed");
    private static final Map<String, Consumer<TableOutputAssert>> NO_ARGUMENT_CHECKS =
            new TreeMap<>(
                    Map.of(
                            "restart", TableOutputAssert::survivesRestart,
                            "parallelism", TableOutputAssert::isIndependentOfParallelism,
                            "arrival-order", TableOutputAssert::isIndependentOfArrivalOrder,
                            "crash", TableOutputAssert::survivesCrash,
                            "batch", TableOutputAssert::matchesBatchResult,
                            "deterministic-updates", TableOutputAssert::hasDeterministicUpdates));
    private static final List<String> NAMES =
            Stream.concat(
                            NO_ARGUMENT_CHECKS.keySet().stream(),
                            Stream.of("cluster", "releases-state-within", "upgrade-from"))
                    .toList();

    private static final List<String> MODIFIED_CHECK_KEYS =
            Stream.concat(Stream.of("check"), RowModifiers.KEYS.stream()).toList();
    private static final Set<String> WITHOUT_ROW_COMPARISON =
            Set.of("deterministic-updates", "releases-state-within");
    private static final Set<String> WITH_REPLAY_BUDGET =
            Set.of("restart", "parallelism", "arrival-order", "crash", "upgrade-from");

    private YamlCheckParser() {}

    /** A list of checks applies to every output with an expectation; a map names its outputs. */
    static List<YamlStep> parseChecks(
            YamlValue.MappingFields test, YamlStepParser read, TestFileDependencies files) {
        Map<String, Optional<YamlExpectation>> expected = read.getOutputs();
        Optional<Integer> budget = test.get("replay-budget").map(number -> number.asInt(1));
        Optional<Long> seed =
                test.get("seed").map(number -> number.parseAs("a whole number", Long::parseLong));
        Map<String, YamlValue> byOutput = new LinkedHashMap<>();
        test.get("checks")
                .ifPresent(checks -> {
                    if (checks.isMap()) {
                        byOutput.putAll(checks.asMap());
                    } else {
                        expected.keySet().forEach(name -> byOutput.put(name, checks));
                        read.getSchemaNames().forEach(name -> byOutput.put(name, checks));
                    }
                    if (byOutput.isEmpty()) {
                        throw checks.location.createError(
                                "these checks have no table to check. Add an expectation for a table, or name the table, as in checks: {totals: [restart]}.");
                    }
                });

        List<YamlStep> steps = new ArrayList<>();
        boolean isList = test.get("checks").filter(YamlValue::isMap).isEmpty();
        boolean usesReplayBudget = false;
        for (Map.Entry<String, YamlValue> output : byOutput.entrySet()) {
            String name = output.getKey();
            Optional<Double> tolerance =
                    expected.getOrDefault(name, Optional.empty())
                            .flatMap(YamlExpectation::getTolerance);
            // 'expect-schema' may name an input, which has no job to check.
            Predicate<YamlTestOutputs> isSkipped =
                    outputs ->
                            isList
                                    && !expected.containsKey(name)
                                    && outputs.isInput(name)
                                    && !byOutput.keySet().stream().allMatch(outputs::isInput);
            for (YamlValue entry : output.getValue().asItems()) {
                YamlValue.MappingFields fields =
                        entry.isMap() && entry.asMap().containsKey("check")
                                ? entry.asFields(MODIFIED_CHECK_KEYS)
                                : new YamlValue.MappingFields(
                                        entry.location, Map.of("check", entry));
                Map.Entry<String, YamlValue> choice = fields.require("check").asChoice(NAMES);
                if (WITHOUT_ROW_COMPARISON.contains(choice.getKey())) {
                    fields.rejectKeys(
                            RowModifiers.KEYS,
                            "on '" + choice.getKey() + "', which compares no rows");
                }
                usesReplayBudget |= WITH_REPLAY_BUDGET.contains(choice.getKey());
                RowModifiers modifiers = RowModifiers.parseFields(fields);
                Consumer<TableOutputAssert> check = parseCheck(choice, files);
                Consumer<YamlTestOutputs> action =
                        outputs -> {
                            if (!isSkipped.test(outputs)) {
                                TableOutputAssert actual =
                                        TableKitAssertions.assertThat(outputs.getOutput(name));
                                actual = budget.map(actual::withReplayBudget).orElse(actual);
                                actual = seed.map(actual::withSeed).orElse(actual);
                                actual = tolerance.map(actual::withTolerance).orElse(actual);
                                check.accept(modifiers.applyTo(actual));
                            }
                        };
                steps.add(new YamlStep(entry.location, YamlStep.Role.EXPECTATION, action));
            }
        }
        if (!usesReplayBudget) {
            test.rejectKeys(
                    List.of("replay-budget", "seed"),
                    "without one of the checks restart, parallelism, arrival-order, crash and upgrade-from");
        }
        return steps;
    }

    private static Consumer<TableOutputAssert> parseCheck(
            Map.Entry<String, YamlValue> choice, TestFileDependencies files) {
        YamlValue argument = choice.getValue();
        return switch (choice.getKey()) {
            case "cluster" -> {
                int parallelism = argument.asInt(1);
                yield outputAssert -> outputAssert.matchesClusterResult(parallelism);
            }
            case "releases-state-within" -> {
                Duration limit = argument.asDuration();
                yield outputAssert -> outputAssert.releasesStateWithin(limit);
            }
            case "upgrade-from" -> {
                YamlValue.MappingFields version = YamlTestSettings.parseVersion(argument);
                Consumer<TableKit> oldVersion = YamlTestSettings.createScriptRunner(version, files);
                yield outputAssert -> outputAssert.survivesUpgradeFrom(oldVersion);
            }
            default -> {
                if (!argument.isNull()) {
                    throw argument.location.createError(
                            "the check '" + choice.getKey() + "' takes no value.");
                }
                yield Objects.requireNonNull(NO_ARGUMENT_CHECKS.get(choice.getKey()));
            }
        };
    }
}

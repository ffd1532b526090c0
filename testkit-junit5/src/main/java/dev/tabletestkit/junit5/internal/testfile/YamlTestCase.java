package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.util.text.Quoting;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One parsed test of a YAML file.
 *
 * <p>Each {@link #run} builds a new kit from the file's and the test's settings, and executes the
 * steps, expectations and checks in order. A failure names the line of the step that caused it.
 */
public final class YamlTestCase {
    static final List<String> KEYS =
            Stream.of(
                            List.of("name", "steps", "expect-error"),
                            YamlStepParser.EXPECTATIONS,
                            YamlCheckParser.KEYS,
                            YamlTestSettings.KEYS)
                    .flatMap(List::stream)
                    .toList();

    private final String name;
    private final YamlLocation location;
    private final TestFileDependencies files;
    private final YamlTestSettings settings;
    private final List<YamlStep> steps = new ArrayList<>();
    private final Set<String> outputs;
    private final List<String> inputNames;
    private final Optional<YamlValue> expectedError;

    YamlTestCase(YamlValue.MappingFields file, YamlValue testValue, TestFileDependencies files) {
        this.files = files;
        YamlValue.MappingFields test = testValue.asFields(KEYS);
        name = test.require("name").asNonBlankText().strip();
        location = testValue.location;
        settings = new YamlTestSettings(files);
        settings.add(file);
        settings.add(test);
        YamlStepParser stepParser = new YamlStepParser(files);
        test.get("steps").ifPresent(list -> list.asList().forEach(stepParser::add));
        int stepCount = stepParser.getSteps().size();
        YamlStepParser.EXPECTATIONS.forEach(
                key -> test.get(key).ifPresent(value -> stepParser.add(key, value)));
        steps.addAll(stepParser.getSteps());
        expectedError = test.get("expect-error");
        expectedError.ifPresent(YamlValue::asNonBlankText);
        insertEndOfInput(stepCount);
        steps.addAll(YamlCheckParser.parseChecks(test, stepParser, files));
        inputNames =
                Stream.concat(
                                settings.getInputNames().stream(),
                                stepParser.getInputNames().stream())
                        .toList();
        outputs = stepParser.getOutputs().keySet();
        if (expectedError.isEmpty()
                && steps.stream().allMatch(step -> step.role() == YamlStep.Role.ACTION)) {
            throw location.createError(
                    "the test "
                            + Quoting.quoteExcerpt(name)
                            + " checks nothing. Add 'expect', 'expect-changes', 'expect-messages', 'expect-schema', 'expect-error' or 'checks'.");
        }
    }

    /**
     * Ends the input after the steps, or before an expectation of final rows that no action
     * follows.
     */
    private void insertEndOfInput(int stepCount) {
        int endIndex = stepCount;
        for (int i = stepCount - 1; i >= 0 && steps.get(i).role() != YamlStep.Role.ACTION; i--) {
            endIndex = steps.get(i).role() == YamlStep.Role.FINAL_ROWS_EXPECTATION ? i : endIndex;
        }
        if (endIndex < steps.size() || expectedError.isPresent()) {
            YamlStep end = new YamlStep(location, YamlStep.Role.ACTION, run -> run.kit.endInput());
            steps.add(endIndex, end);
        }
    }

    public String getName() {
        return name;
    }

    public YamlLocation getLocation() {
        return location;
    }

    /** Returns the files on which the test's result depends. */
    public Set<Path> getFiles() {
        return files.getFiles();
    }

    public void run() {
        Deque<YamlStep> remaining = new ArrayDeque<>(steps);
        TableKit kit;
        try {
            kit = settings.newKit();
        } catch (RuntimeException error) {
            throw location.addLocation(error);
        }
        try (kit) {
            settings.setUpKit(kit);
            YamlTestOutputs testOutputs =
                    new YamlTestOutputs(kit, inputNames, settings.getQueryNames());
            outputs.forEach(testOutputs::observeIfView);
            while (!remaining.isEmpty()) {
                YamlStep step = remaining.element();
                step.location().runWithLocation(() -> step.action().accept(testOutputs));
                remaining.remove();
            }
            if (expectedError.isPresent()) {
                testOutputs.runQueriesAndViews();
            }
        } catch (RuntimeException error) {
            requireExpectedError(location.addLocation(error), remaining);
            return;
        }
        if (expectedError.isPresent()) {
            YamlValue expected = expectedError.get();
            throw Failure.of(
                            FailureKind.ERROR_DIFFERS,
                            "{location}: Expected an error with {expected}, but there was none",
                            expected.location,
                            Quoting.quoteExcerpt(expected.asText()))
                    .toError();
        }
    }

    /** An error that prevents an expectation from being checked is never the expected one. */
    private void requireExpectedError(RuntimeException error, Deque<YamlStep> remaining) {
        YamlValue expected = expectedError.orElseThrow(() -> error);
        List<String> messages = JobErrors.extractMessages(error);
        boolean matches =
                messages.stream().anyMatch(text -> text.contains(expected.asText().strip()));
        Optional<YamlStep> skipped =
                remaining.stream().filter(step -> step.role() != YamlStep.Role.ACTION).findFirst();
        if (matches && skipped.isEmpty()) {
            return;
        }
        String actual =
                messages.isEmpty()
                        ? "an error of the test's set-up or of the kit, which 'expect-error' never matches"
                        : "another (the locations, input rows and advice that the kit adds do not count)";
        String summary =
                matches
                        ? "The error occurred before the expectation on line %s could be checked"
                                .formatted(skipped.orElseThrow().location().line())
                        : "Expected an error with %s, but got %s"
                                .formatted(Quoting.quoteExcerpt(expected.asText()), actual);
        throw Failure.of(
                        FailureKind.ERROR_DIFFERS,
                        "{location}: {summary}:",
                        expected.location,
                        summary)
                .fact("{error}", String.valueOf(error.getMessage()))
                .cause(error)
                .toError();
    }
}

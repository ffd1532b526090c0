package dev.tabletestkit.junit5;

import dev.tabletestkit.Engine;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.internal.KitSetUp;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.lang3.BooleanUtils;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Applies suite-wide defaults, then each annotation, to a builder, so the innermost wins. */
final class KitBuilderFactory {
    private static final String EXPECTED_DURATION = "a positive duration such as \"30 s\"";

    private KitBuilderFactory() {}

    static TableKit.Builder createBuilder(
            ExtensionContext context, List<LocatedAnnotation<FlinkTableTest>> declarations) {
        TableKit.Builder builder = TableKit.builder();
        applySuiteDefault(
                context,
                "tabletestkit.engine",
                "one of " + Arrays.toString(Engine.values()),
                text -> builder.engine(Engine.valueOf(text.toUpperCase(Locale.ROOT))));
        applySuiteDefault(
                context,
                "tabletestkit.timeout",
                EXPECTED_DURATION,
                text -> builder.timeout(KitSetUp.parseDuration(text)));
        applySuiteDefault(
                context,
                "tabletestkit.reuse",
                "true or false",
                text ->
                        builder.reuse(
                                BooleanUtils.toBoolean(
                                        text.toLowerCase(Locale.ROOT), "true", "false")));
        declarations.forEach(declaration -> applyAnnotation(declaration, builder));
        return builder.realConnectors(
                mergeLists(declarations, FlinkTableTest::realConnectors).toArray(String[]::new));
    }

    /** Returns the distinct entries of a list attribute over all declarations. */
    static <T> List<T> mergeLists(
            List<LocatedAnnotation<FlinkTableTest>> declarations,
            Function<FlinkTableTest, T[]> attribute) {
        return declarations.stream()
                .map(LocatedAnnotation::annotation)
                .map(attribute)
                .flatMap(Arrays::stream)
                .distinct()
                .toList();
    }

    private static void applySuiteDefault(
            ExtensionContext context, String key, String expected, Consumer<String> setter) {
        String text = context.getConfigurationParameter(key).orElse("");
        parseAndApply("The configuration parameter " + key, text, expected, setter);
    }

    private static void applyAnnotation(
            LocatedAnnotation<FlinkTableTest> declaration, TableKit.Builder builder) {
        FlinkTableTest test = declaration.annotation();
        applyPairs(declaration, "config", test.config(), builder::config);
        applyPairs(declaration, "variables", test.variables(), builder::variable);
        applySingleValue(declaration, "watermarks", test.watermarks(), builder::watermarks);
        applySingleValue(declaration, "engine", test.engine(), builder::engine);
        Integer[] parallelism = IntStream.of(test.parallelism()).boxed().toArray(Integer[]::new);
        applySingleValue(declaration, "parallelism", parallelism, builder::parallelism);
        applySingleValue(declaration, "runtimeMode", test.runtimeMode(), builder::runtimeMode);
        parseAndApply(
                declaration + ": clock",
                test.clock(),
                "an instant such as \"2026-03-01T10:00:00Z\"",
                text -> builder.clock(Instant.parse(text)));
        parseAndApply(
                declaration + ": timeout",
                test.timeout(),
                EXPECTED_DURATION,
                text -> builder.timeout(KitSetUp.parseDuration(text)));
    }

    private static void applyPairs(
            LocatedAnnotation<?> declaration,
            String attribute,
            String[] entries,
            BiConsumer<String, String> setter) {
        for (int i = 0; i < entries.length; i++) {
            String[] pair = entries[i].split("=", 2);
            if (pair.length < 2 || pair[0].isBlank()) {
                // The message omits the entry, because it may contain a password.
                throw declaration.createConfigurationError(
                        "entry %s of %s must be written as \"key=value\"."
                                .formatted(i + 1, attribute));
            }
            setter.accept(pair[0].strip(), pair[1].strip());
        }
    }

    private static <T> void applySingleValue(
            LocatedAnnotation<?> declaration, String attribute, T[] values, Consumer<T> setter) {
        if (values.length > 1) {
            throw declaration.createConfigurationError(
                    attribute + " takes one value, but has " + Arrays.toString(values) + ".");
        }
        Arrays.stream(values).forEach(setter);
    }

    private static void parseAndApply(
            String settingName, String text, String expected, Consumer<String> setter) {
        if (text.isBlank()) {
            return;
        }
        try {
            setter.accept(text.strip());
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new ExtensionConfigurationException(
                    settingName + " must be " + expected + ", but is \"" + text + "\".", e);
        }
    }
}

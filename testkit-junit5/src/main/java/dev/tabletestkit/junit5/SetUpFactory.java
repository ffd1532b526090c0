package dev.tabletestkit.junit5;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.internal.KitSetUp;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/** Converts the annotations of a test to its {@link KitSetUp}. */
final class SetUpFactory {
    private SetUpFactory() {}

    static KitSetUp create(TestAnnotations declarations) {
        requireUniqueSchemas(declarations.getFixtures());
        var settings = declarations.getSettings();
        var initializerTypes = KitBuilderFactory.mergeLists(settings, FlinkTableTest::setup);
        return new KitSetUp(
                initializerTypes.stream().map(SetUpFactory::createInitializer).toList(),
                KitBuilderFactory.mergeLists(settings, FlinkTableTest::scripts).stream()
                        .<Consumer<TableKit>>map(name -> kit -> kit.executeScriptResource(name))
                        .toList(),
                declarations.getFixtures().stream().map(SetUpFactory::createTableSetUp).toList());
    }

    private static Consumer<TableKit> createInitializer(Class<? extends Consumer<TableKit>> type) {
        return KitSetUp.findInitializer(type)
                .orElseThrow(() ->
                        new ExtensionConfigurationException(
                                "@FlinkTableTest(setup = "
                                        + type.getSimpleName()
                                        + ".class) needs a concrete, top-level or static class with a constructor that takes no arguments."));
    }

    private static void requireUniqueSchemas(List<LocatedAnnotation<Fixture>> fixtures) {
        Map<String, LocatedAnnotation<Fixture>> schemaDeclarations = new HashMap<>();
        for (LocatedAnnotation<Fixture> declaration : fixtures) {
            Fixture fixture = declaration.annotation();
            LocatedAnnotation<Fixture> earlier =
                    fixture.schema().isBlank()
                            ? null
                            : schemaDeclarations.putIfAbsent(fixture.name(), declaration);
            if (earlier != null) {
                throw declaration.createConfigurationError(
                        "this table is already declared by "
                                + earlier
                                + ". Omit the schema to add rows to it, or choose another name.");
            }
        }
    }

    private static KitSetUp.TableSetUp createTableSetUp(LocatedAnnotation<Fixture> declaration) {
        Fixture fixture = declaration.annotation();
        return new KitSetUp.TableSetUp(
                fixture.name(),
                fixture.schema(),
                KitSetUp.createModeSetter(List.of(fixture.reads()), List.of(fixture.accepts())),
                table -> {
                    if (!fixture.resource().isBlank()) {
                        table.loadResource(fixture.resource());
                    }
                    if (!fixture.rows().isBlank()) {
                        table.add(fixture.rows());
                    }
                },
                declaration.toString(),
                error -> declaration.createConfigurationError(error.getMessage(), error));
    }
}

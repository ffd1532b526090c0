package dev.tabletestkit.junit5;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.platform.commons.support.AnnotationSupport;

/** Injects a kit, its environments and its tables into parameters and fields. */
final class KitInjector {
    private static final Map<Class<?>, Function<TableKit, Object>> RESOLVERS_BY_TYPE =
            Map.of(
                    TableKit.class, kit -> kit,
                    TableEnvironment.class, TableKit::env,
                    StreamTableEnvironment.class, TableKit::env,
                    StreamExecutionEnvironment.class, TableKit::executionEnvironment);

    private KitInjector() {}

    /** Also accepts invalid kit parameters, so that resolving them reports a specific error. */
    static boolean supportsParameter(ParameterContext parameter) {
        Class<?> type = parameter.getParameter().getType();
        return parameter.isAnnotated(InjectTable.class)
                || type == FixtureTable.class
                || RESOLVERS_BY_TYPE.containsKey(type);
    }

    static Object resolveParameter(ParameterContext context, TableKit kit) {
        Parameter parameter = context.getParameter();
        InjectTable annotation = context.findAnnotation(InjectTable.class).orElse(null);
        if (annotation != null) {
            return resolveTable(
                    new LocatedAnnotation<>(annotation, parameter, 0), parameter.getType(), kit);
        }
        Function<TableKit, Object> resolver = RESOLVERS_BY_TYPE.get(parameter.getType());
        if (resolver == null) {
            throw new ParameterResolutionException(
                    "The FixtureTable that is "
                            + LocatedAnnotation.describeElement(parameter)
                            + " needs @InjectTable(\"name\") to specify the table.");
        }
        return resolver.apply(kit);
    }

    static void injectFields(ExtensionContext test, TableKit kit) throws IllegalAccessException {
        for (Object instance : test.getRequiredTestInstances().getAllInstances()) {
            for (Field field :
                    AnnotationSupport.findAnnotatedFields(instance.getClass(), InjectTable.class)) {
                LocatedAnnotation<InjectTable> declaration =
                        new LocatedAnnotation<>(field.getAnnotation(InjectTable.class), field, 0);
                if (Modifier.isStatic(field.getModifiers())
                        || Modifier.isFinal(field.getModifiers())) {
                    throw declaration.createConfigurationError(
                            "each test has separate tables, so the field must be neither static nor final.");
                }
                if (runsConcurrently(test) && isShared(instance, test)) {
                    throw declaration.createConfigurationError(
                            "concurrent tests share this PER_CLASS instance and would overwrite the field. Inject the table as a parameter.");
                }
                field.setAccessible(true);
                field.set(instance, resolveTable(declaration, field.getType(), kit));
            }
        }
    }

    private static boolean runsConcurrently(ExtensionContext test) {
        return test.getExecutionMode() == ExecutionMode.CONCURRENT
                && test.getConfigurationParameter(
                                "junit.jupiter.execution.parallel.enabled", Boolean::parseBoolean)
                        .orElse(false);
    }

    private static boolean isShared(Object instance, ExtensionContext context) {
        return (context.getTestInstanceLifecycle().orElse(null) == Lifecycle.PER_CLASS
                        && context.getTestClass().filter(instance.getClass()::equals).isPresent())
                || context.getParent().filter(parent -> isShared(instance, parent)).isPresent();
    }

    private static Object resolveTable(
            LocatedAnnotation<InjectTable> declaration, Class<?> type, TableKit kit) {
        if (type != Table.class && type != FixtureTable.class) {
            throw declaration.createConfigurationError(
                    "the type must be %s or FixtureTable, but is %s."
                            .formatted(Table.class.getName(), type.getName()));
        }
        String name = declaration.annotation().value();
        try {
            return type == Table.class ? kit.from(name) : kit.given(name);
        } catch (IllegalArgumentException e) {
            throw declaration.createConfigurationError(
                    e.getMessage() + " Declare the table with @Fixture or in a script.", e);
        }
    }
}

package dev.tabletestkit.internal.flink.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.module.ModuleDescriptor.Version;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.FlinkVersion;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Resolves every accessor constant against the Flink version on the classpath. */
class AccessorTest {
    private static final List<Class<?>> ACCESSOR_TYPES =
            List.of(Accessor.class, ClassAccessor.class, ConstructorAccessor.class);

    /** The first Flink version of each member that some supported versions lack. */
    private static final Map<String, String> FIRST_VERSIONS =
            Map.of(
                    "PlannerAccess.MODEL_PROVIDER_FACTORY",
                    "2.1",
                    "PlannerAccess.CREATE_MODEL_PROVIDER",
                    "2.1",
                    "PlannerAccess.GET_MODEL",
                    "2.1",
                    "PlannerAccess.GET_MODEL_LOADER",
                    "2.1",
                    "PlannerAccess.GET_MODEL_OPTIONS",
                    "2.1",
                    "RuntimeAccess.TTL_AWARE_DELEGATE",
                    "2.0",
                    "TableAccess.VARIANT_PARSE_JSON",
                    "2.1",
                    "TableAccess.BITMAP_FROM_ARRAY",
                    "2.3",
                    "TableAccess.BITMAP_TO_ARRAY",
                    "2.3");

    private static final ClassLoader PLANNER_LOADER = getPlannerLoader();

    private static ClassLoader getPlannerLoader() {
        var env =
                (TableEnvironmentImpl)
                        TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        return env.getPlanner().getClass().getClassLoader();
    }

    static Stream<Named<Field>> findConstants() {
        return new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackagesOf(Accessor.class)
                        .stream()
                        .map(JavaClass::reflect)
                        .flatMap(type -> Stream.of(type.getDeclaredFields()))
                        .filter(field -> Modifier.isStatic(field.getModifiers()))
                        .filter(field ->
                                ACCESSOR_TYPES.stream()
                                        .anyMatch(type -> type.isAssignableFrom(field.getType())))
                        .map(field -> Named.of(formatName(field), field));
    }

    private static String formatName(Field constant) {
        return constant.getDeclaringClass().getSimpleName() + "." + constant.getName();
    }

    @ParameterizedTest
    @MethodSource("findConstants")
    void constantResolves(Field constant) throws ReflectiveOperationException {
        String firstVersion = FIRST_VERSIONS.get(formatName(constant));
        Version current = Version.parse(FlinkVersion.current().toString());
        assumeTrue(firstVersion == null || current.compareTo(Version.parse(firstVersion)) >= 0);
        constant.setAccessible(true);

        Object member =
                switch (constant.get(null)) {
                    case Accessor<?> accessor ->
                            accessor.findIn(Class.forName(accessor.owner, false, PLANNER_LOADER));
                    case ClassAccessor accessor -> accessor.resolve(PLANNER_LOADER);
                    case ConstructorAccessor<?> accessor -> accessor.resolve(PLANNER_LOADER);
                    case Object other ->
                            throw new AssertionError("Unknown accessor type: " + other);
                };

        assertThat(member).isNotNull();
    }

    @Test
    void missingMemberThrowsLinkageErrorWithNameAndFlinkVersion() {
        String owner = TableEnvironmentImpl.class.getName();
        Map<String, Runnable> lookups =
                Map.of(
                        ".missing",
                                () -> new FieldAccessor<>(owner, "missing").resolve(PLANNER_LOADER),
                        ".getPlanner",
                                () ->
                                        new MethodAccessor<>(owner, "getPlanner", "int")
                                                .resolve(PLANNER_LOADER),
                        ".<init>",
                                () ->
                                        new ConstructorAccessor<>(owner, "int")
                                                .newInstance(PLANNER_LOADER, 1),
                        "$Missing",
                                () ->
                                        new ClassAccessor(owner + "$Missing")
                                                .resolve(PLANNER_LOADER));

        lookups.forEach((member, lookup) ->
                assertThatThrownBy(lookup::run)
                        .isInstanceOf(LinkageError.class)
                        .hasMessageContaining(
                                owner
                                        + member
                                        + " was not found in Flink "
                                        + FlinkVersion.current()));
    }
}

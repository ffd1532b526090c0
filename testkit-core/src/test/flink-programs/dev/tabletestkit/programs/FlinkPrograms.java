package dev.tabletestkit.programs;

import java.io.File;
import java.lang.reflect.Field;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.flink.table.test.program.TableTestProgram;
import org.apache.flink.table.test.program.TestStep.TestKind;
import org.apache.flink.types.Row;

/** Finds the test programs in the tests jar of Flink's planner. */
final class FlinkPrograms {

    private static final String SUFFIX = "TestPrograms";
    private static final String ANCHOR_CLASS =
            "org.apache.flink.table.planner.plan.nodes.exec.common.CalcTestPrograms";

    private FlinkPrograms() {}

    /**
     * Returns the programs that expect rows, by {@code <class without TestPrograms>.<constant>}.
     */
    static SortedMap<String, TableTestProgram> findProgramsWithRows() throws Exception {
        URL jar = Class.forName(ANCHOR_CLASS).getProtectionDomain().getCodeSource().getLocation();
        SortedMap<String, TableTestProgram> programs = new TreeMap<>();
        try (JarFile file = new JarFile(new File(jar.toURI()))) {
            for (String entry : file.stream().map(JarEntry::getName).toList()) {
                if (entry.endsWith(SUFFIX + ".class")) {
                    addPrograms(
                            Class.forName(entry.replace(".class", "").replace('/', '.')), programs);
                }
            }
        }
        return programs;
    }

    private static void addPrograms(Class<?> declaringClass, Map<String, TableTestProgram> programs)
            throws IllegalAccessException {
        for (Field field : declaringClass.getDeclaredFields()) {
            if (field.getType() != TableTestProgram.class) {
                continue;
            }
            field.setAccessible(true);
            TableTestProgram program = (TableTestProgram) field.get(null);
            if (expectsRows(program)) {
                String name =
                        declaringClass.getSimpleName().replace(SUFFIX, "") + "." + field.getName();
                programs.put(name, program);
            }
        }
    }

    private static boolean expectsRows(TableTestProgram program) {
        return program.getSetupSinkTestSteps().stream()
                        .anyMatch(sink -> sink.getKind() != TestKind.SINK_WITHOUT_DATA)
                && program.runSteps.stream()
                        .noneMatch(step ->
                                step.getKind() == TestKind.FAILING_SQL
                                        || step.getKind() == TestKind.FAILING_TABLE_API);
    }

    /** Registers the rows with Flink's in-memory test model provider, and returns their id. */
    static String registerPredictions(Map<Row, List<Row>> predictions) {
        try {
            return (String)
                    MethodUtils.invokeStaticMethod(
                            Class.forName(
                                    "org.apache.flink.table.planner.factories.TestValuesModelFactory"),
                            "registerData",
                            predictions);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}

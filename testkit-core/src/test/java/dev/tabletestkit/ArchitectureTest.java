package dev.tabletestkit;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String INTERNAL = "dev.tabletestkit.internal.";

    /** From the lowest layer to the highest. */
    private static final List<String> LAYERS =
            List.of(
                    "util",
                    "flink",
                    "data",
                    "report",
                    "connector",
                    "runtime",
                    "planner",
                    "verification",
                    "session");

    private static final JavaClasses MAIN =
            new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .importPackages("dev.tabletestkit");

    @Test
    void layersDependOnlyOnLowerLayersAndPackagesFormNoCycle() {
        classes()
                .that()
                .resideInAPackage(INTERNAL + ".")
                .should()
                .resideInAnyPackage(toPackagePatterns(LAYERS))
                .check(MAIN);
        for (int index = 1; index < LAYERS.size(); index++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(toPackagePatterns(LAYERS.subList(0, index)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(toPackagePatterns(LAYERS.subList(index, LAYERS.size())))
                    .check(MAIN);
        }
        slices().matching(INTERNAL + "(**)").should().beFreeOfCycles().check(MAIN);
    }

    /** flink-table-planner-loader hides these classes from the application class loader. */
    @Test
    void noClassLinksAgainstPlannerClasses() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.flink.table.planner..", "org.apache.calcite..")
                .check(MAIN);
    }

    private static String[] toPackagePatterns(List<String> layers) {
        return layers.stream().map(layer -> INTERNAL + layer + "..").toArray(String[]::new);
    }
}

package dev.tabletestkit.cli;

import dev.tabletestkit.junit5.internal.testfile.YamlTestFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A test, or an invalid test file, which always fails.
 *
 * @param files the files on which the result depends
 */
record CliTestCase(Path file, String name, Set<Path> files, Runnable body) {
    /**
     * Returns the tests whose file or name contains {@code filter}, ignoring case. An invalid file
     * matches every filter.
     */
    static List<CliTestCase> listMatching(YamlTestFile file, String filter) {
        List<CliTestCase> cases = new ArrayList<>();
        if (file.error().isPresent()) {
            Runnable throwError =
                    () -> {
                        throw file.error().orElseThrow();
                    };
            cases.add(new CliTestCase(file.path(), "the file itself", file.files(), throwError));
        }
        for (var test : file.tests()) {
            var testCase = new CliTestCase(file.path(), test.getName(), test.getFiles(), test::run);
            if (testCase.getLabel()
                    .toLowerCase(Locale.ROOT)
                    .contains(filter.toLowerCase(Locale.ROOT))) {
                cases.add(testCase);
            }
        }
        return cases;
    }

    String getLabel() {
        return file + ": " + name;
    }
}

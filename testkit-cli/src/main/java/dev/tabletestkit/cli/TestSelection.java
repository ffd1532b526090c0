package dev.tabletestkit.cli;

import dev.tabletestkit.internal.util.text.Quoting;
import dev.tabletestkit.junit5.internal.testfile.YamlTestFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The tests selected by the command line's paths and filter. */
record TestSelection(List<Path> paths, String filter) {
    /** Returns the test files, without duplicates from overlapping paths. */
    List<Path> findTestFiles() {
        Map<Path, Path> files = new LinkedHashMap<>();
        for (Path path : paths) {
            List<Path> found = YamlTestFile.findTestFiles(path);
            if (found.isEmpty()) {
                throw new InvalidInputException(
                        "No test found: there is no file named *.test.yaml in %s."
                                .formatted(path.toAbsolutePath().normalize()));
            }
            found.forEach(file -> files.putIfAbsent(file.toAbsolutePath().normalize(), file));
        }
        return List.copyOf(files.values());
    }

    List<CliTestCase> loadCases(Path file) {
        return CliTestCase.listMatching(YamlTestFile.read(file), filter);
    }

    InvalidInputException createNoTestsError() {
        String locations =
                paths.stream()
                        .map(path -> path.toAbsolutePath().normalize().toString())
                        .collect(Collectors.joining(", "));
        return new InvalidInputException(
                "No test found: no name in %s holds %s."
                        .formatted(locations, Quoting.quoteExcerpt(filter)));
    }
}

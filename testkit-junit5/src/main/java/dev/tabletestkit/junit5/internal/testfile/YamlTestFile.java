package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.internal.util.text.Quoting;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A parsed test file.
 *
 * @param error why the file is invalid, in which case it has no tests
 * @param files all files that it references, up to the first error
 */
public record YamlTestFile(
        Path path,
        List<YamlTestCase> tests,
        Optional<InvalidTestFileException> error,
        Set<Path> files) {
    private static final List<String> KEYS =
            Stream.concat(Stream.of("tests", "version"), YamlTestSettings.KEYS.stream()).toList();
    private static final Pattern FILE_NAME_PATTERN = Pattern.compile("(?i).*\\.test\\.ya?ml");
    private static final Set<String> BUILD_DIRECTORIES = Set.of("target", "build", "node_modules");
    private static final List<String> BUILD_FILES =
            List.of("pom.xml", "build.gradle", "build.gradle.kts", "package.json");

    public static YamlTestFile read(Path path) {
        Map<String, YamlTestCase> tests = new LinkedHashMap<>();
        List<TestFileDependencies> dependencies =
                new ArrayList<>(List.of(new TestFileDependencies(path)));
        Optional<InvalidTestFileException> error = Optional.empty();
        try {
            YamlValue.MappingFields file = YamlReader.read(path).asFields(KEYS);
            file.get("version")
                    .filter(version -> !version.asText().equals("1"))
                    .ifPresent(version -> {
                        throw version.location.createError(
                                "this release of the kit reads version 1 of the format.");
                    });
            List<YamlValue> testValues =
                    file.get("tests")
                            .filter(list -> !list.isNull())
                            .map(YamlValue::asList)
                            .orElse(List.of());
            if (testValues.isEmpty()) {
                throw file.get("tests")
                        .map(list -> list.location)
                        .orElse(file.location())
                        .createError("the file has no tests. List them under 'tests'.");
            }
            for (YamlValue value : testValues) {
                dependencies.add(new TestFileDependencies(path));
                YamlTestCase test = new YamlTestCase(file, value, dependencies.getLast());
                YamlTestCase earlier = tests.putIfAbsent(test.getName(), test);
                if (earlier != null) {
                    throw value.location.createError(
                            "the name %s is repeated. It is first used by the test on line %d."
                                    .formatted(
                                            Quoting.quoteExcerpt(test.getName()),
                                            earlier.getLocation().line()));
                }
            }
        } catch (InvalidTestFileException e) {
            error = Optional.of(e);
            tests.clear();
        }
        return new YamlTestFile(
                path,
                List.copyOf(tests.values()),
                error,
                dependencies.stream()
                        .flatMap(files -> files.getFiles().stream())
                        .collect(Collectors.toSet()));
    }

    /**
     * Returns {@code start} if it is a file, or else the test files under it, sorted by name. Skips
     * hidden directories and build output.
     */
    public static List<Path> findTestFiles(Path start) {
        if (!Files.exists(start)) {
            throw new InvalidTestFileException(
                    "There is no file or directory " + start.toAbsolutePath().normalize() + ".");
        }
        if (start.toString().endsWith(".sql") && !Files.isDirectory(start)) {
            throw new InvalidTestFileException(
                    start
                            + " is a script. Pass a *.test.yaml file that references it; 'tabletestkit init' generates one.");
        }
        if (!Files.isDirectory(start)) {
            return List.of(start);
        }
        List<Path> found = new ArrayList<>();
        try {
            Files.walkFileTree(
                    start,
                    Set.of(FileVisitOption.FOLLOW_LINKS),
                    Integer.MAX_VALUE,
                    new SimpleFileVisitor<>() {
                        @Override
                        public FileVisitResult preVisitDirectory(
                                Path directory, BasicFileAttributes attributes) {
                            return !directory.equals(start) && isHiddenOrBuildOutput(directory)
                                    ? FileVisitResult.SKIP_SUBTREE
                                    : FileVisitResult.CONTINUE;
                        }

                        @Override
                        public FileVisitResult visitFile(
                                Path file, BasicFileAttributes attributes) {
                            String name = file.getFileName().toString();
                            // Editors and macOS keep hidden files beside the real ones.
                            if (FILE_NAME_PATTERN.matcher(name).matches()
                                    && !name.startsWith(".")) {
                                found.add(file.normalize());
                            }
                            return FileVisitResult.CONTINUE;
                        }

                        @Override
                        public FileVisitResult visitFileFailed(Path file, IOException e)
                                throws IOException {
                            return e instanceof NoSuchFileException
                                            || e instanceof FileSystemLoopException
                                    ? FileVisitResult.CONTINUE
                                    : super.visitFileFailed(file, e);
                        }
                    });
        } catch (IOException e) {
            throw new InvalidTestFileException("Cannot search " + start + " for test files: " + e);
        }
        return found.stream().sorted().toList();
    }

    private static boolean isHiddenOrBuildOutput(Path directory) {
        String name = String.valueOf(directory.getFileName());
        Stream<Path> buildFiles = BUILD_FILES.stream().map(directory::resolveSibling);
        return name.startsWith(".")
                || (BUILD_DIRECTORIES.contains(name) && buildFiles.anyMatch(Files::exists));
    }
}

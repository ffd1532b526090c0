package dev.tabletestkit.cli;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The jars and directories with the user's functions, connectors and formats. */
final class ClasspathOption {
    @Option(
            names = {"--classpath", "-cp"},
            paramLabel = "PATH",
            description =
                    "Jars and directories with functions, connectors and formats, in java's classpath syntax. Jars directly in a directory are included.")
    private List<String> paths = new ArrayList<>();

    /** Resolves the classpath entries against the current file system. */
    List<Path> listEntries() {
        List<Path> entries = new ArrayList<>();
        paths.stream()
                .flatMap(path -> Stream.of(path.split(File.pathSeparator)))
                .filter(name -> !name.isBlank())
                .forEach(name -> {
                    Path entry = Path.of(name.replaceFirst("\\*$", ".")).normalize();
                    if (!Files.exists(entry)) {
                        throw new InvalidInputException(
                                "--classpath names " + entry + ", which does not exist.");
                    }
                    entries.add(entry);
                    if (Files.isDirectory(entry)) {
                        listFiles(entry, 1).stream()
                                .filter(file -> file.toString().endsWith(".jar"))
                                .forEach(entries::add);
                    }
                });
        return entries;
    }

    /** Returns the files whose modification requires reloading the classes. */
    List<Path> listWatchedFiles() {
        return listEntries().stream()
                .flatMap(entry ->
                        Files.isDirectory(entry)
                                ? listFiles(entry, Integer.MAX_VALUE).stream()
                                        .filter(file -> !isHidden(entry.relativize(file)))
                                : Stream.of(entry))
                .toList();
    }

    /** Editors and version control write hidden files, which are no resources. */
    private static boolean isHidden(Path relativePath) {
        return (File.separator + relativePath).contains(File.separator + ".");
    }

    private static List<Path> listFiles(Path directory, int maxDepth) {
        try (Stream<Path> files = Files.walk(directory, maxDepth, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException | UncheckedIOException e) {
            throw new InvalidInputException("Cannot read " + directory + ": " + e);
        }
    }
}

package dev.tabletestkit.programs;

import dev.tabletestkit.internal.data.file.Utf8Files;
import java.util.List;
import java.util.Optional;

/** A file of per-program settings. Each line has a run mode, a name pattern and a value. */
record ProgramOverrides(List<String[]> lines) {
    static ProgramOverrides load(String file) {
        return new ProgramOverrides(
                readLines(file).stream().map(line -> line.split(" +", 3)).toList());
    }

    static List<String> readLines(String file) {
        return Utf8Files.readResource(
                        "flink-programs/" + file, ProgramOverrides.class.getClassLoader())
                .lines()
                .filter(line -> !line.startsWith("#"))
                .toList();
    }

    Optional<String> findValue(String program, String mode) {
        return lines.stream()
                .filter(line ->
                        (line[0].equals("always")
                                        || line[0].equals(mode)
                                        || (mode.equals("parallel") && line[0].equals("straight")))
                                && program.matches(line[1]))
                .map(line -> line[2])
                .findFirst();
    }
}

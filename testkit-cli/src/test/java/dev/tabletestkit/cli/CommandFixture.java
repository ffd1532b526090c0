package dev.tabletestkit.cli;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command in a temporary directory and captures its output. */
abstract class CommandFixture {
    @TempDir Path directory;
    String output = "";

    Path writeFile(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        return Files.writeString(directory.resolve(name), text);
    }

    int runCommand(Object... arguments) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PrintStream original = System.out;
        System.setOut(new GeneratedCodeFilter(bytes));
        try {
            PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
            return Main.createCommandLine()
                    .setOut(out)
                    .setErr(out)
                    .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        } finally {
            System.setOut(original);
            System.clearProperty("tabletestkit.update");
            output = bytes.toString(StandardCharsets.UTF_8);
        }
    }
}

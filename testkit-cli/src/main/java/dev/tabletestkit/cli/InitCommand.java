package dev.tabletestkit.cli;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The {@code init} command: writes a test file template for a script. */
@Command(
        name = "init",
        description =
                "Generates a test file in the script's directory. The test fails until you add its rows.")
final class InitCommand implements Callable<Integer> {
    @Spec private CommandSpec spec = CommandSpec.create();
    @Mixin private ScriptOptions scriptOptions = new ScriptOptions();

    @Override
    public Integer call() {
        String name = String.valueOf(scriptOptions.script.getFileName());
        String text =
                scriptOptions.inspectScript(
                        scriptOptions.script,
                        kit -> new TestFileTemplate(kit, name, scriptOptions.variables).render());
        Path file =
                scriptOptions.script.resolveSibling(
                        name.replaceFirst("(?<=.)\\.[^.]*$", "") + ".test.yaml");
        try {
            Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw new InvalidInputException(file + " already exists and was not modified.");
        } catch (IOException e) {
            throw new InvalidInputException("Cannot write " + file + ": " + e);
        }
        spec.commandLine()
                .getOut()
                .println(
                        "Wrote "
                                + file
                                + ". Fill in its rows, then run: tabletestkit test "
                                + file);
        return Main.EXIT_PASSED;
    }
}

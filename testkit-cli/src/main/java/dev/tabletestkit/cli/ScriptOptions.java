package dev.tabletestkit.cli;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.util.text.Secrets;
import dev.tabletestkit.junit5.internal.Failures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Command-line options for a job's script, its variables and its classpath. */
final class ScriptOptions {
    @Parameters(paramLabel = "SCRIPT", description = "The job's SQL file.")
    Path script = Path.of("");

    @Option(
            names = "--var",
            paramLabel = "NAME=VALUE",
            description = "Sets a variable of the script.")
    Map<String, String> variables = new LinkedHashMap<>();

    @Mixin private ClasspathOption classpath = new ClasspathOption();

    /**
     * Executes {@code scriptFile} in a new kit with no rows, then applies {@code inspector}. Plan
     * reuse is disabled, so every table is validated.
     */
    <T> T inspectScript(Path scriptFile, Function<TableKit, T> inspector) {
        if (!Files.isRegularFile(scriptFile)) {
            throw new InvalidInputException(
                    "There is no file " + scriptFile.toAbsolutePath().normalize() + ".");
        }
        TableKit.Builder builder = TableKit.builder().reuse(false);
        variables.forEach(builder::variable);
        UserClassLoaderScope classes = new UserClassLoaderScope(classpath.listEntries(), false);
        Secrets.startTracking();
        try (classes;
                TableKit kit = builder.build()) {
            kit.executeScript(scriptFile);
            return inspector.apply(kit);
        } catch (InvalidInputException badInput) {
            throw badInput;
        } catch (RuntimeException | Error failure) {
            throw new IllegalStateException(Main.getErrorMessage(Failures.toReportable(failure)));
        } finally {
            Secrets.stopTracking();
        }
    }
}

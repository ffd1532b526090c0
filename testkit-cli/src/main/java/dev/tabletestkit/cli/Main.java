package dev.tabletestkit.cli;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.util.text.Secrets;
import dev.tabletestkit.junit5.internal.testfile.InvalidTestFileException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point. */
@Command(
        name = "tabletestkit",
        description = "Tests Flink SQL with Flink's own planner and operators, and no cluster.",
        subcommands = {TestCommand.class, CheckCommand.class, InitCommand.class},
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:All passed.",
            "1:A test or a check failed.",
            "2:An invalid file, invalid usage, or no test found."
        })
public final class Main {
    static final int EXIT_PASSED = 0;
    static final int EXIT_FAILED = 1;
    static final int EXIT_INVALID_INPUT = 2;

    private Main() {}

    /** Calls {@code System.exit}, since a blocked user function may still hold a thread. */
    public static void main(String[] arguments) {
        System.setProperty("tabletestkit.update.flag", "--update");
        System.setOut(new GeneratedCodeFilter(System.out));
        TableKit.warmUp();
        System.exit(
                createCommandLine()
                        .setOut(new PrintWriter(System.out, true, StandardCharsets.UTF_8))
                        .setErr(new PrintWriter(System.err, true, StandardCharsets.UTF_8))
                        .execute(arguments));
    }

    static CommandLine createCommandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    command.getErr().println(getErrorMessage(error));
                    return error instanceof InvalidInputException
                                    || error instanceof InvalidTestFileException
                            ? EXIT_INVALID_INPUT
                            : EXIT_FAILED;
                });
    }

    static String getErrorMessage(Throwable error) {
        return Secrets.redactText(
                error.getMessage() == null || error instanceof LinkageError
                        ? error.toString()
                        : error.getMessage().strip());
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "tabletestkit " + Main.class.getPackage().getImplementationVersion()
            };
        }
    }
}

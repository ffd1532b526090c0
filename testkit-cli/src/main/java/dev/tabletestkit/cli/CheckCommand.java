package dev.tabletestkit.cli;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.session.spi.JobOverview;
import dev.tabletestkit.internal.session.spi.SessionAccess;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code check} command: plans and validates a script without test data. */
@Command(
        name = "check",
        description =
                "Plans a script, validates its connectors, and lists each job's sources, sinks and state that never expires.")
final class CheckCommand implements Callable<Integer> {
    @Spec private CommandSpec spec = CommandSpec.create();
    @Mixin private ScriptOptions scriptOptions = new ScriptOptions();

    @Option(
            names = "--upgrade-from",
            paramLabel = "OLD",
            description = "Also reports whether the script restores a savepoint of this version.")
    private @Nullable Path oldScript;

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        List<JobOverview> jobs =
                scriptOptions.inspectScript(scriptOptions.script, SessionAccess::listJobOverviews);
        if (jobs.isEmpty()) {
            throw new InvalidInputException(
                    scriptOptions.script + " has no INSERT, so there is no job to check.");
        }
        out.println(JobOverviewFormatter.format(jobs));
        if (oldScript == null) {
            return Main.EXIT_PASSED;
        }
        Optional<String> error = scriptOptions.inspectScript(oldScript, this::findUpgradeError);
        String verdict =
                error.isPresent()
                        ? "fails.\n" + error.get()
                        : "the savepoint restores.\nWhether the restored state is correct depends on the rows: add the check 'upgrade-from' to a test.";
        out.println("Upgrade from " + oldScript + ": " + verdict);
        return error.isPresent() ? Main.EXIT_FAILED : Main.EXIT_PASSED;
    }

    private Optional<String> findUpgradeError(TableKit oldKit) {
        try {
            oldKit.upgrade(next -> next.executeScript(scriptOptions.script));
            return Optional.empty();
        } catch (RuntimeException e) {
            return Optional.of(Main.getErrorMessage(e));
        }
    }
}

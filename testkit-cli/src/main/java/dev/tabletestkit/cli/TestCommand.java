package dev.tabletestkit.cli;

import dev.tabletestkit.internal.data.file.FileUsage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code test} command: runs test files. */
@Command(name = "test", description = "Runs the tests in *.test.yaml files.")
final class TestCommand implements Callable<Integer> {
    private static final String UPDATE_PROPERTY = "tabletestkit.update";

    @Spec private CommandSpec spec = CommandSpec.create();
    @Mixin private ClasspathOption classpath = new ClasspathOption();

    @Parameters(
            paramLabel = "PATH",
            description =
                    "Test files, and directories to search. The default is the working directory.")
    private List<Path> paths = new ArrayList<>();

    @Option(
            names = "--filter",
            paramLabel = "TEXT",
            description = "Runs only the tests whose file or name contains the text.")
    private String filter = "";

    @Option(
            names = "--junit-xml",
            paramLabel = "FILE",
            description = "Also writes a report for a CI server.")
    private @Nullable Path junitXml;

    @Option(
            names = "--update",
            description = "Writes the actual results to the expectation files that do not match.")
    private boolean update;

    @Option(
            names = "--watch",
            description = "Keeps running, and runs a test again when one of its files is saved.")
    private boolean watch;

    @Override
    public Integer call() throws InterruptedException {
        CommandLine command = spec.commandLine();
        CliTestRunner runner =
                new CliTestRunner(command.getOut(), command.getColorScheme().ansi(), junitXml);
        TestSelection selection =
                new TestSelection(paths.isEmpty() ? List.of(Path.of(".")) : paths, filter);
        System.setProperty(UPDATE_PROPERTY, String.valueOf(update));
        FileUsage.clear();
        List<CliTestCase> cases =
                selection.findTestFiles().stream()
                        .flatMap(file -> selection.loadCases(file).stream())
                        .toList();
        if (cases.isEmpty()) {
            throw selection.createNoTestsError();
        }
        List<Path> entries = classpath.listEntries();
        if (watch) {
            try (TestWatcher watcher = new TestWatcher(selection, classpath, runner)) {
                watcher.runUntilInterrupted();
            }
        }
        UserClassLoaderScope classes = new UserClassLoaderScope(entries, false);
        try (classes) {
            return runner.run(cases, _ -> true);
        }
    }
}

package dev.tabletestkit.cli;

import dev.tabletestkit.internal.data.file.AtomicFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;

/** Runs cases, and reports the latest result of each case of the suite. */
final class CliTestRunner {
    private final PrintWriter out;
    private final ConsoleReporter console;
    private final @Nullable Path junitXml;
    private List<CaseResult> results = List.of();

    CliTestRunner(PrintWriter out, Ansi ansi, @Nullable Path junitXml) {
        if (junitXml != null && Files.isDirectory(junitXml)) {
            throw new InvalidInputException(
                    "--junit-xml requires a file, but " + junitXml + " is a directory.");
        }
        this.out = out;
        this.console = new ConsoleReporter(out, ansi);
        this.junitXml = junitXml;
    }

    PrintWriter getOutput() {
        return out;
    }

    boolean isReportFile(Path file) {
        return junitXml != null
                && file.toAbsolutePath().normalize().equals(junitXml.toAbsolutePath().normalize());
    }

    /** Runs the cases that are stale or have no result yet. Returns the suite's exit code. */
    int run(List<CliTestCase> suite, Predicate<CliTestCase> isStale) {
        Map<String, CaseResult> previous = new HashMap<>();
        results.forEach(result -> previous.put(result.test().getLabel(), result));
        results = new ArrayList<>();
        for (CliTestCase test : suite) {
            CaseResult result = previous.get(test.getLabel());
            if (result == null || isStale.test(test)) {
                result = CaseResult.runCase(test);
                console.printResult(result);
            }
            results.add(result);
        }
        int exitCode = console.printSummary(results);
        if (junitXml != null) {
            try {
                AtomicFiles.writeString(junitXml, XmlReport.renderSuite(results));
            } catch (IOException e) {
                throw new InvalidInputException("Cannot write " + junitXml + ": " + e);
            }
        }
        return exitCode;
    }
}

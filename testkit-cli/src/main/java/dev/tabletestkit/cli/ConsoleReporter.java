package dev.tabletestkit.cli;

import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Help.Ansi;

/** Prints a line for each finished test, then the failures and a summary. */
record ConsoleReporter(PrintWriter out, Ansi ansi) {
    void printResult(CaseResult result) {
        String status =
                result.failure() == null
                        ? colorize("green", "PASS")
                        : colorize("red", result.isInvalidFile() ? "BAD " : "FAIL");
        String duration =
                result.isInvalidFile() ? "" : " (" + result.duration().toMillis() + " ms)";
        out.println(status + "  " + result.getLabel() + duration);
    }

    /** Prints the failures and the counts, and returns the exit code. */
    int printSummary(List<CaseResult> results) {
        int failureCount = 0;
        for (CaseResult result : results) {
            Throwable failure = result.failure();
            if (failure != null) {
                failureCount++;
                String heading = colorize("red", failureCount + ")") + " " + result.getLabel();
                out.println("\n" + heading + "\n" + Main.getErrorMessage(failure));
            }
        }
        long badCount = results.stream().filter(CaseResult::isInvalidFile).count();
        int passedCount = results.size() - failureCount;
        String counts = passedCount + " passed, " + (failureCount - badCount) + " failed";
        if (badCount > 0) {
            counts += ", " + badCount + (badCount == 1 ? " bad file" : " bad files");
        }
        out.println("\n" + colorize(failureCount == 0 ? "green" : "red", counts));
        return badCount > 0
                ? Main.EXIT_INVALID_INPUT
                : failureCount == 0 ? Main.EXIT_PASSED : Main.EXIT_FAILED;
    }

    /** {@code text} must not be user input, which picocli would parse as markup. */
    private String colorize(String color, String text) {
        return ansi.string("@|" + color + " " + text + "|@");
    }
}

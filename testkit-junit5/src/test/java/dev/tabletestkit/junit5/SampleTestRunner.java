package dev.tabletestkit.junit5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;

/** Runs a sample test class. Samples are static member classes, which the build does not run. */
final class SampleTestRunner {
    static final Map<String, String> PARALLEL =
            Map.of(
                    "junit.jupiter.execution.parallel.enabled", "true",
                    "junit.jupiter.execution.parallel.mode.default", "concurrent",
                    "junit.jupiter.execution.parallel.config.strategy", "fixed",
                    "junit.jupiter.execution.parallel.config.fixed.parallelism", "4");

    private SampleTestRunner() {}

    static void assertPasses(Class<?> sample, int expectedTestCount) {
        assertPasses(sample, expectedTestCount, Map.of());
    }

    static void assertPasses(
            Class<?> sample, int expectedTestCount, Map<String, String> parameters) {
        EngineExecutionResults results = runSample(sample, parameters);
        assertThat(collectFailures(results)).isEmpty();
        assertThat(results.testEvents().succeeded().count()).isEqualTo(expectedTestCount);
    }

    static Throwable runAndGetFailure(Class<?> sample) {
        return runAndGetFailure(sample, Map.of());
    }

    static Throwable runAndGetFailure(Class<?> sample, Map<String, String> parameters) {
        List<Throwable> failures = collectFailures(runSample(sample, parameters));
        assertThat(failures).hasSize(1);
        return failures.get(0);
    }

    private static EngineExecutionResults runSample(
            Class<?> sample, Map<String, String> parameters) {
        return EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(sample))
                .configurationParameters(parameters)
                .execute();
    }

    private static List<Throwable> collectFailures(EngineExecutionResults results) {
        return results.allEvents()
                .failed()
                .map(event ->
                        event.getRequiredPayload(TestExecutionResult.class)
                                .getThrowable()
                                .orElseThrow())
                .toList();
    }
}

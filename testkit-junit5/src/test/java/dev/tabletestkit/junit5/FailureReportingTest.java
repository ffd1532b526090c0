package dev.tabletestkit.junit5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.tabletestkit.TableKit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

class FailureReportingTest {
    @TempDir Path directory;

    public static final class ExhaustHeap implements Consumer<TableKit> {
        @Override
        public void accept(TableKit kit) {
            throw new OutOfMemoryError("Java heap space");
        }
    }

    @FlinkTableTest
    static class Sample {
        @Test
        void exhaustsTheHeap(TableKit kit) {
            new ExhaustHeap().accept(kit);
        }

        @Test
        void failsWithASecret() {
            throw new IllegalStateException(
                    "outer", new IllegalStateException("'url'='jdbc:x:hunter2'"));
        }

        @Test
        void passes() {}
    }

    @Test
    void theExtensionAdvisesOnTheHeapSizeAndHidesSecrets() {
        Events tests =
                EngineTestKit.engine("junit-jupiter")
                        .selectors(selectClass(Sample.class))
                        .execute()
                        .testEvents();

        tests.assertStatistics(counts -> counts.succeeded(1).failed(2));
        assertThat(
                        tests.failed()
                                .map(event ->
                                        ExceptionUtils.stringifyException(
                                                event.getRequiredPayload(TestExecutionResult.class)
                                                        .getThrowable()
                                                        .orElseThrow()))
                                .toList()
                                .toString())
                .contains("-Xmx", "java.lang.IllegalStateException: 'url'='******'")
                .doesNotContain("hunter2");
    }

    @Test
    void aTestFileAdvisesOnTheHeapSize() throws IOException {
        Files.writeString(
                directory.resolve("a.test.yaml"),
                "tests: [{name: a, setup: " + ExhaustHeap.class.getName() + ", expect: {q: []}}]");

        assertThatThrownBy(
                        TestFiles.in(directory).findFirst().orElseThrow().getExecutable()::execute)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("-Xmx");
    }

    @Test
    void aDirectoryWithoutTestsFails() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TestFiles.in(directory))
                .withMessageContaining("no test would run");
    }
}

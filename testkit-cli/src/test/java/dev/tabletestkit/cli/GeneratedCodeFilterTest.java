package dev.tabletestkit.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tabletestkit.TableKit;
import java.io.IOException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class GeneratedCodeFilterTest extends CommandFixture {
    public static final class CompileInvalidCode implements Consumer<TableKit> {
        @Override
        public void accept(TableKit kit) {
            Throwable failure =
                    catchThrowable(() ->
                            Class.forName("org.apache.flink.table.runtime.generated.CompileUtils")
                                    .getMethod(
                                            "compile",
                                            ClassLoader.class,
                                            String.class,
                                            String.class)
                                    .invoke(
                                            null,
                                            getClass().getClassLoader(),
                                            "Invalid",
                                            "class Invalid { ? }"));
            System.out.println("The user's output: " + failure.getCause().getMessage());
        }
    }

    @Test
    void dropsGeneratedCodeAndKeepsOtherOutput() throws IOException {
        writeFile(
                "a.test.yaml",
                "tests: [{name: a, queries: {q: SELECT 1 AS v}, expect: {q: [{v: 1}]}, setup: "
                        + CompileInvalidCode.class.getName()
                        + "}]");

        assertThat(runCommand("test", directory)).isZero();
        assertThat(output)
                .contains("The user's output", "cannot be compiled")
                .doesNotContain("class Invalid");
    }
}

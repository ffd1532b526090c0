package dev.tabletestkit.internal.runtime.job;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.TableKit;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

class JobStepRunnerTest {
    /** Its stack frames count as the kit's, because it is in an internal package. */
    public static final class FailingFunction extends ScalarFunction {
        public String eval(String origin) {
            return switch (origin) {
                case "kit" -> List.<String>of().getFirst();
                case "user" -> {
                    NullPointerException error = new NullPointerException("user error");
                    StackTraceElement frame =
                            new StackTraceElement("acme.Udf", "eval", "Udf.java", 1);
                    error.setStackTrace(new StackTraceElement[] {frame});
                    throw error;
                }
                default -> throw new IllegalStateException("deliberate error");
            };
        }
    }

    @Test
    void programmingErrorOfKitPropagates() {
        assertThatThrownBy(() -> runJob("kit")).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void programmingErrorOfUserCodeFailsJob() {
        assertThatThrownBy(() -> runJob("user"))
                .isInstanceOf(JobFailedException.class)
                .hasCauseInstanceOf(NullPointerException.class);
    }

    @Test
    void deliberateErrorOfKitFailsJob() {
        assertThatThrownBy(() -> runJob("deliberate"))
                .isInstanceOf(JobFailedException.class)
                .hasCauseInstanceOf(IllegalStateException.class);
    }

    private static void runJob(String origin) {
        try (TableKit kit = TableKit.create()) {
            kit.env().createTemporarySystemFunction("f", FailingFunction.class);
            kit.createTable("t", "origin STRING").add(Row.of(origin));
            kit.observe("SELECT f(origin) FROM t");
            kit.endInput();
        }
    }
}

package dev.tabletestkit.internal.runtime.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunOutcomeTest {
    private static RunOutcome<String> classify(RuntimeException thrown) {
        return RunOutcome.of(() -> {
            throw thrown;
        });
    }

    private static RuntimeException createException(FailureKind kind) {
        return Failure.of(kind, "summary").toException(IllegalStateException::new);
    }

    @Test
    void classifiesEachOutcome() {
        assertThat(RunOutcome.of(() -> "rows").findResult()).contains("rows");
        assertThat(classify(new JobFailedException("failed", null)))
                .isInstanceOf(RunOutcome.JobFailed.class);
        assertThat(classify(createException(FailureKind.NO_INPUT)))
                .isInstanceOf(RunOutcome.InvalidInput.class);
        assertThat(classify(createException(FailureKind.UNSUPPORTED)))
                .isInstanceOf(RunOutcome.Unsupported.class);
    }

    @Test
    void getOrThrowRethrowsOriginalException() {
        RuntimeException thrown = createException(FailureKind.INVALID_INPUT);
        RunOutcome<String> outcome = classify(thrown);

        assertThatThrownBy(outcome::getOrThrow).isSameAs(thrown);
    }

    @Test
    void propagatesUnclassifiedExceptions() {
        for (var thrown :
                List.of(new IllegalStateException(), createException(FailureKind.ROWS_DIFFER))) {
            assertThatThrownBy(() -> classify(thrown)).isSameAs(thrown);
        }
    }
}

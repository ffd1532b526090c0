package dev.tabletestkit.junit5.internal.testfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class YamlLocationTest {
    private final YamlLocation location = new YamlLocation(Path.of("a.test.yaml"), 3);
    private final Failure failure =
            Failure.of(FailureKind.PENDING_OUTPUT, "Use {call}.", ApiName.END_INPUT).build();

    @Test
    void assertionErrorNamesTestFileKey() {
        assertThatThrownBy(() ->
                        location.runWithLocation(() -> {
                            throw failure.toError();
                        }))
                .isInstanceOf(AssertionError.class)
                .hasMessage("a.test.yaml:3: Use the step 'end-input'.");
    }

    @Test
    void wrappedFailureKeepsContextPrefix() {
        RuntimeException cause = failure.toException(IllegalStateException::new);
        RuntimeException wrapper = new RuntimeException("job.sql:7: " + cause.getMessage(), cause);
        assertThat(location.addLocation(wrapper))
                .hasMessage("a.test.yaml:3: job.sql:7: Use the step 'end-input'.");
    }

    @Test
    void messageWithoutFailureIsUnchanged() {
        assertThat(location.addLocation(new IllegalStateException("endInput() failed")))
                .hasMessage("a.test.yaml:3: endInput() failed");
    }
}

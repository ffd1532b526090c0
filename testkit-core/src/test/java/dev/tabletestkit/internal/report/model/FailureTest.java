package dev.tabletestkit.internal.report.model;

import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.opentest4j.AssertionFailedError;

class FailureTest {
    @Test
    void messageHasFixedOrderAndIndentsBlocks() {
        Failure failure =
                Failure.of(FailureKind.ROWS_DIFFER, "{rowCount} rows differ", 2000)
                        .advice("Use {api}.", ApiName.ON_COLUMNS)
                        .fact("Actual:\n{rows}", "a\nb")
                        .fact("{hints}", "")
                        .diff("table", "e", "a")
                        .build();

        assertThat(failure.toError())
                .hasMessage(
                        "2,000 rows differ\n\ntable\n\nActual:\n     a\n     b\n\nUse onColumns(...).")
                .isInstanceOfSatisfying(
                        AssertionFailedError.class,
                        error -> assertThat(error.getExpected().getValue()).isEqualTo("e"));
        assertThat(FailureRenderer.TEST_FILE.render(failure)).endsWith("Use 'on-columns'.");
    }

    @Test
    void valuesAreNotInterpretedAsTemplatesOrApiNames() {
        String value = "{b} $1 \\ %s advanceClock(...)";
        Failure failure = Failure.of(FailureKind.INVALID_INPUT, "{a} {b}", value, "x").build();

        assertThat(FailureRenderer.TEST_FILE.render(failure)).isEqualTo(value + " x");
    }

    @Test
    void exceptionOfAnyTypeCarriesKindFactsAndCause() {
        Exception cause = new Exception();

        assertFailure(
                        FailureKind.UNSUPPORTED,
                        () -> {
                            throw Failure.of(FailureKind.UNSUPPORTED, "{table}", "t")
                                    .cause(cause)
                                    .toException(IllegalStateException::new);
                        })
                .hasFact("table", "t")
                .isExactlyInstanceOf(IllegalStateException.class)
                .cause()
                .isSameAs(cause);
        assertThat(Failure.find(cause)).isEmpty();
    }

    @Test
    void templateRejectsWrongValueCount() {
        assertThatThrownBy(() -> Failure.of(FailureKind.NO_INPUT, "{a} {b}", 1))
                .hasMessageContaining("[a, b]");
    }
}

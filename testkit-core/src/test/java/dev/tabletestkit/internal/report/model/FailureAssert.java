package dev.tabletestkit.internal.report.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Asserts the kind and the facts of the {@link Failure} in an exception. */
public final class FailureAssert extends AbstractThrowableAssert<FailureAssert, Throwable> {
    private FailureAssert(Throwable thrown) {
        super(thrown, FailureAssert.class);
    }

    public static FailureAssert assertFailure(FailureKind expectedKind, ThrowingCallable code) {
        Throwable thrown = catchThrowable(code);
        assertThat(thrown).as("the exception for %s", expectedKind).isNotNull();
        assertThat(Failure.find(thrown).map(Failure::kind))
                .as("the kind of %s", thrown)
                .contains(expectedKind);
        return new FailureAssert(thrown);
    }

    /** Compares the text of the value {@code name} with that of {@code expected}. */
    public FailureAssert hasFact(String name, Object expected) {
        assertThat(getValue(name)).as("%s in %s", name, actual).isEqualTo(expected.toString());
        return this;
    }

    public FailureAssert hasFactContaining(String name, String... expected) {
        assertThat(getValue(name)).as("%s in %s", name, actual).contains(expected);
        return this;
    }

    public FailureAssert advises(ApiName expected) {
        assertThat(Failure.find(actual).orElseThrow().advice())
                .flatMap(advice -> advice.values().values())
                .contains(expected);
        return this;
    }

    private String getValue(String name) {
        return Failure.find(actual)
                .orElseThrow()
                .findValue(name)
                .map(Object::toString)
                .orElse(null);
    }
}

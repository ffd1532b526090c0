package dev.tabletestkit.internal.report.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.AssertionFailedError;

/**
 * Why a check failed or could not run. Code that detects a problem builds a {@code Failure} and
 * throws it through {@link #toError} or {@link #toException}. The exception has the type that the
 * public API documents, and {@link #find} recovers the failure from it, so that no code has to
 * parse a message.
 *
 * @param summary the first line of the message, which names the subject
 * @param facts the evidence and the causes, in display order
 */
public record Failure(
        FailureKind kind,
        Fact summary,
        @Nullable Diff diff,
        List<Fact> facts,
        List<Fact> advice,
        @Nullable Throwable cause) {

    /**
     * The expected and the actual side of a comparison.
     *
     * @param table both sides in one table for the message, or an empty string
     * @param expected the expected side for an IDE's diff view
     */
    public record Diff(String table, String expected, String actual) {}

    /** Starts a failure whose summary is a {@link Fact} template. */
    public static Builder of(FailureKind kind, String template, Object... values) {
        return new Builder(kind, Fact.of(template, values));
    }

    /** Returns the failure that {@code thrown} itself, not a cause of it, was created from. */
    public static Optional<Failure> find(Throwable thrown) {
        return Stream.of(thrown.getSuppressed())
                .flatMap(other ->
                        Stream.ofNullable(
                                other instanceof FailureAttachment tag ? tag.failure : null))
                .findFirst();
    }

    /** Returns the value of the first placeholder called {@code name}. */
    public Optional<Object> findValue(String name) {
        return Stream.of(List.of(summary), facts, advice)
                .flatMap(List::stream)
                .flatMap(fact -> Stream.ofNullable(fact.values().get(name)))
                .findFirst();
    }

    /** Returns a builder that adds to this failure. */
    public Builder toBuilder() {
        Builder builder = new Builder(kind, summary).cause(cause);
        builder.diff = diff;
        builder.facts.addAll(facts);
        builder.advice.addAll(advice);
        return builder;
    }

    public AssertionError toError() {
        return toException(message ->
                diff == null
                        ? new AssertionError(message)
                        : new AssertionFailedError(message, diff.expected(), diff.actual(), cause));
    }

    /**
     * Creates an exception from the rendered message, such as {@code IllegalStateException::new}.
     */
    public <T extends Throwable> T toException(Function<String, T> constructor) {
        T exception = constructor.apply(FailureRenderer.JAVA.render(this));
        if (cause != null && exception.getCause() == null) {
            exception.initCause(cause);
        }
        return attachTo(exception);
    }

    /** Makes {@link #find} return this failure for {@code exception}. */
    public <T extends Throwable> T attachTo(T exception) {
        exception.addSuppressed(new FailureAttachment(this));
        return exception;
    }

    /** Carries a failure in an exception of any type. A stack trace shows it as one line. */
    private static final class FailureAttachment extends Exception {
        private static final long serialVersionUID = 1L;

        private final transient @Nullable Failure failure;

        FailureAttachment(Failure failure) {
            super(failure.kind().name(), null, false, false);
            this.failure = failure;
        }
    }

    /** Collects the parts of a failure. All templates are those of {@link Fact}. */
    public static final class Builder {
        private final FailureKind kind;
        private final Fact summary;
        private final List<Fact> facts = new ArrayList<>();
        private final List<Fact> advice = new ArrayList<>();
        private @Nullable Diff diff;
        private @Nullable Throwable cause;

        private Builder(FailureKind kind, Fact summary) {
            this.kind = kind;
            this.summary = summary;
        }

        public Builder diff(String table, String expected, String actual) {
            diff = new Diff(table, expected, actual);
            return this;
        }

        /** Adds a paragraph. A blank paragraph is not rendered. */
        public Builder fact(String template, Object... values) {
            facts.add(Fact.of(template, values));
            return this;
        }

        public Builder advice(String template, Object... values) {
            advice.add(Fact.of(template, values));
            return this;
        }

        public Builder cause(@Nullable Throwable cause) {
            this.cause = cause;
            return this;
        }

        public Failure build() {
            return new Failure(kind, summary, diff, List.copyOf(facts), List.copyOf(advice), cause);
        }

        public AssertionError toError() {
            return build().toError();
        }

        public <T extends Throwable> T toException(Function<String, T> constructor) {
            return build().toException(constructor);
        }
    }
}

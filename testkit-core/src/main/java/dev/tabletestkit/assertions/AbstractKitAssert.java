package dev.tabletestkit.assertions;

import dev.tabletestkit.internal.data.changelog.DanglingRetractionException;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.api.SoftAssertionsProvider;
import org.jspecify.annotations.Nullable;
import org.opentest4j.AssertionFailedError;

/**
 * Base class of the kit's asserts. It propagates the description, the modifiers and the
 * soft-assertion collector along a chain.
 *
 * <p>A modifier returns a new assert, so it never weakens an assert that is stored in a variable.
 *
 * @param <SELF> the assert's own class
 * @param <ACTUAL> the class of the subject
 */
// AssertJ's soft proxies intercept every non-final method, and return null on failure if the method
// returns another assert. So checks are non-final, and all other methods are final.
public abstract class AbstractKitAssert<SELF extends AbstractKitAssert<SELF, ACTUAL>, ACTUAL>
        extends AbstractAssert<SELF, ACTUAL> {

    private final AssertFactory<SELF, ACTUAL> type;
    AssertModifiers modifiers = AssertModifiers.NONE;
    @Nullable SoftAssertionsProvider softly;
    private @Nullable Supplier<String> lazyMessage;

    AbstractKitAssert(ACTUAL actual, AssertFactory<SELF, ACTUAL> type) {
        super(actual, type.assertClass());
        this.type = type;
    }

    /** The supplier propagates along a chain, and is called only when a check fails. */
    @Override
    public final SELF overridingErrorMessage(Supplier<String> message) {
        lazyMessage = message;
        return super.overridingErrorMessage(message);
    }

    /** Rejects a custom comparator, which compares subjects and not rows or columns. */
    private void rejectCustomComparator() {
        if (objects.getComparator() != null) {
            String problem =
                    "usingComparator and usingEquals do not apply to this check. Use onColumns, ignoringColumns or withTolerance, or assert on the list that materialize() returns.";
            throw Failure.of(FailureKind.INVALID_CALL, problem)
                    .toException(UnsupportedOperationException::new);
        }
    }

    /** Runs {@code check}, and adds this assert's description to its failure. */
    final SELF runCheck(Runnable check) {
        return evaluate(() -> {
            check.run();
            return myself;
        });
    }

    final SELF withModifiers(AssertModifiers newModifiers) {
        SELF copy = createNextAssert(type, actual);
        copy.modifiers = newModifiers;
        copy.copyStateFrom(myself);
        return copy;
    }

    /** Copies subclass state other than the subject and the modifiers. */
    void copyStateFrom(SELF original) {}

    /** Creates the next assert of the chain. */
    final <A extends AbstractKitAssert<A, T>, T> A createNextAssert(
            AssertFactory<A, T> next, T subject) {
        rejectCustomComparator();
        A created = next.create(subject, softly);
        created.modifiers = modifiers;
        created.info.description(info.description());
        if (lazyMessage == null) {
            created.info.overridingErrorMessage(info.overridingErrorMessage());
        } else {
            created.overridingErrorMessage(lazyMessage);
        }
        created.info.useRepresentation(info.representation());
        return created;
    }

    /**
     * Navigates to a subject whose evaluation may fail. A soft chain records that failure and
     * continues with {@code placeholder}, whose failures are discarded.
     */
    final <S, A extends AbstractKitAssert<A, ?>> A navigate(
            Supplier<S> subject, Supplier<S> placeholder, Function<S, A> next) {
        SoftAssertionsProvider collector = softly;
        try {
            return next.apply(evaluate(subject));
        } catch (AssertionError failure) {
            if (collector == null) {
                throw failure;
            }
            collector.collectAssertionError(failure);
            softly = new SoftAssertions();
            return next.apply(placeholder.get());
        } finally {
            softly = collector;
        }
    }

    /** Hides the other asserts of a chain too, so that a stack trace starts at the test's line. */
    @Override
    protected final boolean isElementOfCustomAssert(StackTraceElement element) {
        String name = element.getClassName();
        return super.isElementOfCustomAssert(element)
                || (name.startsWith(AbstractKitAssert.class.getPackageName())
                        && (name.endsWith("Assert") || name.endsWith("Assertions")));
    }

    private <T> T evaluate(Supplier<T> step) {
        rejectCustomComparator();
        objects.assertNotNull(info, actual);
        try {
            return step.get();
        } catch (AssertionError error) {
            throw describeError(error, Failure.find(error));
        } catch (DanglingRetractionException error) {
            Failure dangling =
                    Failure.of(
                                    FailureKind.DANGLING_RETRACTION,
                                    "{problem}",
                                    String.valueOf(error.getMessage()))
                            .build();
            throw describeError(error, Failure.find(error).or(() -> Optional.of(dangling)));
        }
    }

    /** Returns a copy of {@code error} that has this assert's description and {@code failure}. */
    private AssertionError describeError(Throwable error, Optional<Failure> failure) {
        String message = error.getMessage();
        AssertionError described =
                error instanceof AssertionFailedError diff && diff.isActualDefined()
                        ? failureWithActualExpected(
                                diff.getActual().getValue(),
                                diff.getExpected().getValue(),
                                "%s",
                                message)
                        : failure("%s", message);
        if (error.getCause() != null) {
            described.addSuppressed(error.getCause());
        }
        failure.ifPresent(found -> found.attachTo(described));
        return described;
    }
}

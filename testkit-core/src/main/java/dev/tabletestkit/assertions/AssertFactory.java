package dev.tabletestkit.assertions;

import java.util.function.Function;
import org.assertj.core.api.SoftAssertionsProvider;
import org.jspecify.annotations.Nullable;

/** Creates the asserts of one class: plain ones, or AssertJ's proxies for soft assertions. */
record AssertFactory<A extends AbstractKitAssert<A, T>, T>(
        Class<A> assertClass, Class<T> subjectClass, Function<T, A> constructor) {

    A create(T subject, @Nullable SoftAssertionsProvider softly) {
        A created =
                softly == null
                        ? constructor.apply(subject)
                        : softly.proxy(assertClass, subjectClass, subject);
        created.softly = softly;
        return created;
    }
}

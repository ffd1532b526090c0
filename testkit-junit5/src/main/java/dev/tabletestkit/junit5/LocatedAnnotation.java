package dev.tabletestkit.junit5;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.lang.reflect.Parameter;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/**
 * An annotation and the element that declares it.
 *
 * @param index distinguishes equal annotations that are repeated on one element
 */
record LocatedAnnotation<A extends Annotation>(A annotation, AnnotatedElement element, int index) {

    ExtensionConfigurationException createConfigurationError(String message) {
        return new ExtensionConfigurationException(this + ": " + message);
    }

    ExtensionConfigurationException createConfigurationError(
            @Nullable String message, Throwable cause) {
        return new ExtensionConfigurationException(this + ": " + message, cause);
    }

    @Override
    public String toString() {
        String attribute =
                switch (annotation) {
                    case Fixture fixture -> "(name = \"" + fixture.name() + "\")";
                    case InjectTable table -> "(\"" + table.value() + "\")";
                    default -> "";
                };
        String name = annotation.annotationType().getSimpleName();
        return "@" + name + attribute + " on " + describeElement(element);
    }

    static String describeElement(AnnotatedElement element) {
        return switch (element) {
            case Parameter parameter ->
                    "a parameter of " + describeElement(parameter.getDeclaringExecutable());
            case Constructor<?> constructor ->
                    "the constructor of " + describeElement(constructor.getDeclaringClass());
            case Member member ->
                    describeElement(member.getDeclaringClass()) + "." + member.getName();
            default -> ((Class<?>) element).getSimpleName();
        };
    }
}

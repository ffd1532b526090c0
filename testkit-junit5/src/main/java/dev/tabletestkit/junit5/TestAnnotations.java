package dev.tabletestkit.junit5;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The annotations that apply to one test, from the outermost to the innermost. JUnit's own search
 * neither reports the declaring element nor keeps equal annotations separate.
 */
final class TestAnnotations {
    private final List<LocatedAnnotation<FlinkTableTest>> settings = new ArrayList<>();

    // A set, because a shared annotation or base class may be reachable by several paths.
    private final Set<LocatedAnnotation<Fixture>> fixtures = new LinkedHashSet<>();

    private final Set<AnnotatedElement> visiting = new HashSet<>();

    TestAnnotations(ExtensionContext test) {
        Set<Class<?>> classes = new LinkedHashSet<>();
        addTestClasses(test, classes);
        classes.forEach(this::readHierarchy);
        readAnnotations(test.getRequiredTestMethod());
    }

    List<LocatedAnnotation<FlinkTableTest>> getSettings() {
        return settings;
    }

    List<LocatedAnnotation<Fixture>> getFixtures() {
        return List.copyOf(fixtures);
    }

    // The contexts know which subclass encloses an inherited @Nested class; reflection does not.
    private static void addTestClasses(ExtensionContext context, Set<Class<?>> classes) {
        context.getParent().ifPresent(parent -> addTestClasses(parent, classes));
        context.getTestClass().ifPresent(classes::add);
    }

    private void readHierarchy(Class<?> type) {
        if (type.getSuperclass() != null) {
            readHierarchy(type.getSuperclass());
        }
        for (Class<?> implemented : type.getInterfaces()) {
            readHierarchy(implemented);
        }
        readAnnotations(type);
    }

    private void readAnnotations(AnnotatedElement element) {
        // Meta-annotations may form a cycle; @Documented annotates itself.
        if (!visiting.add(element)) {
            return;
        }
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            switch (annotation) {
                case Fixture fixture -> addFixtures(element, fixture);
                case Fixture.List repeated -> addFixtures(element, repeated.value());
                default -> readAnnotations(annotation.annotationType());
            }
        }
        FlinkTableTest direct = element.getDeclaredAnnotation(FlinkTableTest.class);
        if (direct != null) {
            settings.add(new LocatedAnnotation<>(direct, element, 0));
        }
        visiting.remove(element);
    }

    private void addFixtures(AnnotatedElement element, Fixture... annotations) {
        for (int i = 0; i < annotations.length; i++) {
            fixtures.add(new LocatedAnnotation<>(annotations[i], element, i));
        }
    }
}

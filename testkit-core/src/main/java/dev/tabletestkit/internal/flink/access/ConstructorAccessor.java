package dev.tabletestkit.internal.flink.access;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A public constructor, selected by the simple names of its parameter types. */
public final class ConstructorAccessor<T> {
    private final String owner;
    private final List<String> parameterTypes;

    ConstructorAccessor(String owner, String... parameterTypes) {
        this.owner = owner;
        this.parameterTypes = List.of(parameterTypes);
    }

    Constructor<?> resolve(ClassLoader loader) throws NoSuchMethodException {
        for (Constructor<?> candidate :
                new ClassAccessor(owner).resolve(loader).getConstructors()) {
            var types = Stream.of(candidate.getParameterTypes()).map(Class::getSimpleName);
            if (types.toList().equals(parameterTypes)) {
                return candidate;
            }
        }
        throw new NoSuchMethodException(owner + parameterTypes);
    }

    /** Throws what the constructor throws, without a wrapper. */
    @SuppressWarnings("unchecked")
    public T newInstance(ClassLoader loader, Object... arguments) {
        try {
            return (T) resolve(loader).newInstance(arguments);
        } catch (InvocationTargetException e) {
            return ExceptionUtils.rethrow(e.getTargetException());
        } catch (ReflectiveOperationException e) {
            throw ClassAccessor.createLinkageError(owner + ".<init>", e);
        }
    }
}

package dev.tabletestkit.internal.flink.access;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A method that returns {@code R}. A call throws what the method throws, without a wrapper. */
public final class MethodAccessor<R> extends Accessor<Method> {
    private final String[] parameterTypes;

    /** Selects a method that {@code owner} declares, by the simple names of its parameter types. */
    MethodAccessor(String owner, String name, String... parameterTypes) {
        super(owner, name);
        this.parameterTypes = parameterTypes;
    }

    @Override
    Method findIn(Class<?> ownerClass) throws NoSuchMethodException {
        return Stream.of(ownerClass.getDeclaredMethods())
                .filter(method -> method.getName().equals(name) && !method.isBridge())
                .filter(method ->
                        Arrays.equals(
                                parameterTypes,
                                Stream.of(method.getParameterTypes())
                                        .map(Class::getSimpleName)
                                        .toArray()))
                .findFirst()
                .orElseThrow(() -> new NoSuchMethodException(name));
    }

    public R invoke(Object target, @Nullable Object... arguments) {
        return call(target.getClass().getClassLoader(), target, arguments);
    }

    public R invokeStatic(ClassLoader loader, @Nullable Object... arguments) {
        return call(loader, null, arguments);
    }

    @SuppressWarnings("unchecked")
    private R call(ClassLoader loader, @Nullable Object target, @Nullable Object[] arguments) {
        try {
            return (R) resolve(loader).invoke(target, arguments);
        } catch (InvocationTargetException e) {
            return ExceptionUtils.rethrow(e.getTargetException());
        } catch (IllegalAccessException e) {
            throw createLinkageError(e);
        }
    }
}

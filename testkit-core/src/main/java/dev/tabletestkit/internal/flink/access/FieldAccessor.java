package dev.tabletestkit.internal.flink.access;

import java.lang.reflect.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An instance field of type {@code T}, declared by the owner class. */
public final class FieldAccessor<T> extends Accessor<Field> {
    FieldAccessor(Class<?> owner, String name) {
        this(owner.getName(), name);
    }

    FieldAccessor(String owner, String name) {
        super(owner, name);
    }

    @Override
    Field findIn(Class<?> ownerClass) throws NoSuchFieldException {
        return ownerClass.getDeclaredField(name);
    }

    public T get(Object target) {
        return Objects.requireNonNull(getOrNull(target), name);
    }

    @SuppressWarnings("unchecked")
    public @Nullable T getOrNull(Object target) {
        return (T) InstanceFields.read(resolve(target.getClass().getClassLoader()), target);
    }

    public void set(Object target, @Nullable T value) {
        InstanceFields.write(resolve(target.getClass().getClassLoader()), target, value);
    }
}

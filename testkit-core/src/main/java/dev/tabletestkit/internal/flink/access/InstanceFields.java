package dev.tabletestkit.internal.flink.access;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the instance fields of a class, which vary between Flink minor versions. */
public final class InstanceFields {

    private static final ClassValue<List<Field>> FIELDS =
            new ClassValue<>() {
                @Override
                protected List<Field> computeValue(Class<?> type) {
                    List<Field> fields = new ArrayList<>();
                    for (Class<?> owner = type;
                            owner != null && owner != Object.class;
                            owner = owner.getSuperclass()) {
                        for (Field field : owner.getDeclaredFields()) {
                            if (!Modifier.isStatic(field.getModifiers())) {
                                field.setAccessible(true);
                                fields.add(field);
                            }
                        }
                    }
                    return List.copyOf(fields);
                }
            };

    private InstanceFields() {}

    public static List<Field> of(Class<?> type) {
        return FIELDS.get(type);
    }

    /** Reads a field that is already accessible. */
    public static @Nullable Object read(Field field, Object target) {
        try {
            return field.get(target);
        } catch (IllegalAccessException e) {
            throw new LinkageError("Cannot read " + field, e);
        }
    }

    public static void write(Field field, Object target, @Nullable Object value) {
        try {
            field.set(target, value);
        } catch (IllegalAccessException e) {
            throw new LinkageError("Cannot write " + field, e);
        }
    }
}

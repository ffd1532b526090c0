package dev.tabletestkit.internal.data.codec;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Reads records and POJOs as rows, field by field. */
public final class JavaObjects {
    private static final ClassValue<List<Field>> FIELDS =
            new ClassValue<>() {
                @Override
                protected List<Field> computeValue(Class<?> type) {
                    // Select the same fields as Flink's structured types.
                    int excluded = Modifier.STATIC | Modifier.TRANSIENT;
                    List<Field> fields = FieldUtils.getAllFieldsList(type);
                    fields.removeIf(f -> (f.getModifiers() & excluded) != 0 || f.isSynthetic());
                    fields.forEach(Field::trySetAccessible);
                    return List.copyOf(fields);
                }
            };

    private JavaObjects() {}

    /** Returns whether {@code type} is a user class with fields, not a value class. */
    static boolean isPojoOrRecord(Class<?> type) {
        return !(type.isArray() || type.isEnum() || type.isPrimitive() || type.isInterface())
                && !type.getName().startsWith("java.")
                && !Row.class.isAssignableFrom(type)
                && !getFields(type).isEmpty();
    }

    static List<Field> getFields(Class<?> type) {
        return FIELDS.get(type);
    }

    /** Returns an insert with named fields for each object. */
    public static List<Row> toRows(@Nullable Object[] objects) {
        List<Row> rows = new ArrayList<>(objects.length);
        for (Object object : objects) {
            if (object == null || !isPojoOrRecord(object.getClass())) {
                String actual = object == null ? "null" : "a " + object.getClass().getName();
                throw new IllegalArgumentException(
                        "addObjects takes records and POJOs, but object %d is %s."
                                .formatted(rows.size() + 1, actual));
            }
            Row row = Row.withNames();
            getFieldValues(object).forEach(row::setField);
            rows.add(row);
        }
        return rows;
    }

    static Map<String, @Nullable Object> getFieldValues(Object object) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (Field field : getFields(object.getClass())) {
            try {
                Object value = field.get(object);
                values.put(field.getName(), value instanceof Enum<?> item ? item.name() : value);
            } catch (IllegalAccessException e) {
                throw new IllegalArgumentException(
                        "The field `%s` of %s cannot be read. Open its package to the kit."
                                .formatted(field.getName(), object.getClass().getName()),
                        e);
            }
        }
        return values;
    }
}

package dev.tabletestkit.internal.data.codec;

import static dev.tabletestkit.internal.data.codec.ExternalTypes.getElementType;

import dev.tabletestkit.internal.util.text.TableHeader;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.reflect.TypeUtils;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Creates records and POJOs from rows, losslessly and by field name. Flink's type extraction would
 * need a hint on each BigDecimal and List, which test classes do not have.
 */
public final class ObjectBuilder {
    private static final Map<Class<?>, Function<BigDecimal, Object>> EXACT_CONVERTERS =
            Map.of(
                    Byte.class, BigDecimal::byteValueExact,
                    Short.class, BigDecimal::shortValueExact,
                    Integer.class, BigDecimal::intValueExact,
                    Long.class, BigDecimal::longValueExact,
                    BigInteger.class, BigDecimal::toBigIntegerExact,
                    BigDecimal.class, number -> number,
                    Double.class, number -> requireExact(number, number.doubleValue()),
                    Float.class, number -> requireExact(number, number.floatValue()));

    private ObjectBuilder() {}

    /** Converts a row with named fields. Columns with no matching field are ignored. */
    public static <T> T build(Row row, Class<T> type) {
        if (!JavaObjects.isPojoOrRecord(type)) {
            throw new IllegalArgumentException(
                    "materialize takes a record or a POJO class, but got " + type.getName() + ".");
        }
        return type.cast(fromRow(row, type, ""));
    }

    private static Object fromRow(Row row, Class<?> type, String path) {
        Set<String> columns = Objects.requireNonNullElse(row.getFieldNames(true), Set.of());
        Map<String, @Nullable Object> values = new HashMap<>();
        for (Field field : JavaObjects.getFields(type)) {
            String name = field.getName();
            if (!columns.contains(name)) {
                String cause = TableHeader.describeUnknown(name, List.copyOf(columns));
                throw new IllegalArgumentException(
                        "The field `%s` of %s: %s."
                                .formatted(path + name, type.getSimpleName(), cause));
            }
            values.put(name, convert(row.getField(name), field.getGenericType(), path + name));
        }
        try {
            return instantiate(type, values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(
                    "Cannot instantiate %s, which must be a record, or have a constructor with no parameters or with all fields in order: %s"
                            .formatted(type.getName(), Objects.requireNonNullElse(e.getCause(), e)),
                    e);
        }
    }

    private static Object instantiate(Class<?> type, Map<String, @Nullable Object> values)
            throws ReflectiveOperationException {
        List<Field> fields = JavaObjects.getFields(type);
        boolean setFields =
                !type.isRecord()
                        && Stream.of(type.getDeclaredConstructors())
                                .anyMatch(constructor -> constructor.getParameterCount() == 0);
        List<Field> parameters = setFields ? List.of() : fields;
        Class<?>[] types = parameters.stream().map(Field::getType).toArray(Class<?>[]::new);
        Constructor<?> constructor = type.getDeclaredConstructor(types);
        constructor.setAccessible(true);
        Object[] arguments = parameters.stream().map(Field::getName).map(values::get).toArray();
        Object instance = constructor.newInstance(arguments);
        for (Field field : setFields ? fields : List.<Field>of()) {
            field.set(instance, values.get(field.getName()));
        }
        return instance;
    }

    private static @Nullable Object convert(@Nullable Object value, Type target, String path) {
        Class<?> declared =
                Objects.requireNonNullElse(TypeUtils.getRawType(target, null), Object.class);
        Class<?> type = ClassUtils.primitiveToWrapper(declared);
        if (value == null && !declared.isPrimitive()) {
            return null;
        }
        if (value instanceof Row row && JavaObjects.isPojoOrRecord(type)) {
            return fromRow(row, type, path + ".");
        }
        if (value instanceof Map<?, ?> map && type == Map.class) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            Type keyType = getElementType(target, 0);
            Type valueType = getElementType(target, 1);
            map.forEach(
                    (k, v) -> entries.put(convert(k, keyType, path), convert(v, valueType, path)));
            return entries;
        }
        if (type.isInstance(value)) {
            return value;
        }
        if (value != null && value.getClass().isArray() && (type.isArray() || type == List.class)) {
            return convertElements(value, target, type, path);
        }
        for (Object constant : type.isEnum() ? type.getEnumConstants() : new Object[0]) {
            if (((Enum<?>) constant).name().equals(value)) {
                return constant;
            }
        }
        Function<BigDecimal, Object> converter = EXACT_CONVERTERS.get(type);
        try {
            if (value instanceof Number && converter != null) {
                return converter.apply(new BigDecimal(value.toString()));
            }
        } catch (ArithmeticException | NumberFormatException lossy) {
            // Reported below, like any other conversion failure.
        }
        String actual = ValueConversionException.describeValue(value);
        throw new IllegalArgumentException(
                "The field `%s` is of type %s, which cannot represent %s."
                        .formatted(path, declared.getSimpleName(), actual));
    }

    private static Object convertElements(Object array, Type target, Class<?> type, String path) {
        Type element =
                type.isArray()
                        ? TypeUtils.getArrayComponentType(target)
                        : getElementType(target, 0);
        Class<?> component = type.isArray() ? type.getComponentType() : Object.class;
        Object converted = Array.newInstance(component, Array.getLength(array));
        for (int i = 0; i < Array.getLength(array); i++) {
            String elementPath = path + "[" + (i + 1) + "]";
            Array.set(converted, i, convert(Array.get(array, i), element, elementPath));
        }
        return type.isArray() ? converted : Arrays.asList((Object[]) converted);
    }

    private static Number requireExact(BigDecimal number, Number binary) {
        if (new BigDecimal(binary.toString()).compareTo(number) != 0) {
            throw new ArithmeticException();
        }
        return binary;
    }
}

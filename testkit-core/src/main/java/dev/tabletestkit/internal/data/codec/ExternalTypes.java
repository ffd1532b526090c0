package dev.tabletestkit.internal.data.codec;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.flink.table.types.CollectionDataType;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.FieldsDataType;
import org.apache.flink.table.types.KeyValueDataType;
import org.apache.flink.table.types.extraction.ExtractionUtils;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;

/** Derives the data type of converted values, for Flink's data structure converters. */
public final class ExternalTypes {

    private ExternalTypes() {}

    /**
     * Returns {@code type} with Flink's default Java classes. A structured type uses the classes of
     * its fields, such as {@code List} or {@code int}, which the logical type does not record.
     */
    public static DataType of(LogicalType type) {
        return of(type, Object.class);
    }

    private static DataType of(LogicalType type, Type declared) {
        Type raw = declared instanceof ParameterizedType generic ? generic.getRawType() : declared;
        Class<?> rawClass = raw instanceof Class<?> known ? known : Object.class;
        boolean bridged = rawClass != Object.class && type.supportsOutputConversion(rawClass);
        Class<?> conversion = bridged ? rawClass : null;
        IntFunction<DataType> childAt =
                i -> of(type.getChildren().get(i), getElementType(declared, i));
        return switch (type.getTypeRoot()) {
            case ARRAY, MULTISET -> new CollectionDataType(type, conversion, childAt.apply(0));
            case MAP -> new KeyValueDataType(type, conversion, childAt.apply(0), childAt.apply(1));
            case ROW, STRUCTURED_TYPE -> new FieldsDataType(type, conversion, getFieldTypes(type));
            default -> {
                DataType plain = TypeConversions.fromLogicalToDataType(type);
                yield conversion == null ? plain : plain.bridgedTo(conversion);
            }
        };
    }

    private static List<DataType> getFieldTypes(LogicalType type) {
        Class<?> owner = type.getDefaultConversion();
        List<String> names = LogicalTypeChecks.getFieldNames(type);
        List<DataType> fields = new ArrayList<>();
        for (LogicalType child : type.getChildren()) {
            String name = names.get(fields.size());
            Type declared =
                    owner == Row.class
                            ? Object.class
                            : ExtractionUtils.getStructuredField(owner, name).getGenericType();
            fields.add(of(child, declared));
        }
        return fields;
    }

    /** Returns the type argument at {@code index}, or the component type of an array class. */
    static Type getElementType(Type declared, int index) {
        if (declared instanceof ParameterizedType generic
                && index < generic.getActualTypeArguments().length) {
            return generic.getActualTypeArguments()[index];
        }
        return declared instanceof Class<?> array && array.isArray()
                ? array.getComponentType()
                : Object.class;
    }
}

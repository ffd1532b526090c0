package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.flink.access.TableAccess;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;

/** Codec for BITMAP (Flink 2.3+). Accepts a bitmap, an integer array or {@code {1,2}}. */
final class BitmapCodec extends ValueCodec {

    private static final DataType MEMBERS = DataTypes.ARRAY(DataTypes.BIGINT().notNull());

    private final ValueCodec membersCodec = of(MEMBERS.getLogicalType(), ZoneOffset.UTC, true);

    BitmapCodec(LogicalType type, boolean strict) {
        super(type, strict);
    }

    @Override
    Object fromJava(Object value) {
        Object members =
                getJavaClass().isInstance(value)
                        ? TableAccess.BITMAP_TO_ARRAY.invoke(value)
                        : value;
        Long[] numbers = (Long[]) membersCodec.fromJava(members);
        // Members are unsigned: Flink prints them that way, and passes them as negative ints.
        if (Arrays.stream(numbers)
                .anyMatch(n -> n < Integer.MIN_VALUE || n >= 1L << Integer.SIZE)) {
            throw new CodecException("a member has more than 32 bits");
        }
        Object bits = Arrays.stream(numbers).mapToInt(Long::intValue).toArray();
        return TableAccess.BITMAP_FROM_ARRAY.invokeStatic(getJavaClass().getClassLoader(), bits);
    }

    @Override
    Object fromText(String text) {
        return fromJava(NestedValueParser.parseElements(text, "{1,2}"));
    }

    // Bitmap.toString() truncates large bitmaps.
    @Override
    String toText(Object value, boolean nested) {
        return Arrays.stream(TableAccess.BITMAP_TO_ARRAY.invoke(value))
                .mapToObj(Integer::toUnsignedString)
                .collect(Collectors.joining(",", "{", "}"));
    }
}

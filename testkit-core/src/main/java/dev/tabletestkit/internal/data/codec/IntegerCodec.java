package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.data.codec.Literal.Source;
import dev.tabletestkit.internal.util.text.Quoting;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.apache.flink.table.types.logical.LogicalType;

/** Codec for TINYINT, SMALLINT, INT and BIGINT. */
final class IntegerCodec extends ValueCodec {

    private static final int LONG_DIGITS = 19;
    private static final Pattern AMBIGUOUS_THOUSANDS =
            Pattern.compile("[+-]?[1-9]\\d{0,2}\\.\\d{3}");

    private final long max;

    IntegerCodec(LogicalType type, boolean strict) {
        super(type, strict);

        this.max =
                switch (type.getTypeRoot()) {
                    case TINYINT -> Byte.MAX_VALUE;
                    case SMALLINT -> Short.MAX_VALUE;
                    case INTEGER -> Integer.MAX_VALUE;
                    default -> Long.MAX_VALUE;
                };
    }

    @Override
    Object fromJava(Object value) {
        if (value.getClass() == getJavaClass()) {
            return value;
        }
        return DecimalCodec.isInteger(value)
                ? box(((Number) value).longValue())
                : fromDecimal(DecimalCodec.toDecimal(value));
    }

    @Override
    Object fromLiteral(String text, Source source) {
        boolean hasPoint = source != Source.JSON_TOKEN && text.contains(".");
        if (hasPoint && AMBIGUOUS_THOUSANDS.matcher(Quoting.strip(text)).matches()) {
            throw new CodecException(
                    "the point is ambiguous, as it may mark decimals or thousands. Write digits only");
        }
        return super.fromLiteral(text, source);
    }

    @Override
    Object fromText(String text) {
        long parsed =
                text.length() < LONG_DIGITS ? DecimalCodec.parseDigits(text, 0, text.length()) : -1;
        return parsed >= 0 ? box(parsed) : fromDecimal(DecimalCodec.parse(text));
    }

    private Object fromDecimal(BigDecimal number) {
        BigDecimal stripped = number.stripTrailingZeros();
        if (stripped.scale() > 0) {
            throw new CodecException("it is not an integer");
        }
        if (DecimalCodec.countIntegerDigits(stripped) > LONG_DIGITS
                || stripped.toBigInteger().bitLength() >= Long.SIZE) {
            throw createRangeError();
        }
        return box(stripped.longValue());
    }

    private Object box(long number) {
        if (number > max || number < -max - 1) {
            throw createRangeError();
        }
        return switch (type.getTypeRoot()) {
            case TINYINT -> (byte) number;
            case SMALLINT -> (short) number;
            case INTEGER -> (int) number;
            default -> number;
        };
    }

    private CodecException createRangeError() {
        return new CodecException("it is outside the range " + (-max - 1) + " to " + max);
    }
}

package dev.tabletestkit.internal.data.codec;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Codec for FLOAT and DOUBLE. Accepts a number if conversion preserves its digits. */
final class FloatingPointCodec extends ValueCodec {

    private static final long MAX_EXACT_FLOAT_INT = 1 << 24;

    private final boolean isFloat;

    FloatingPointCodec(LogicalType type, boolean strict) {
        super(type, strict);
        this.isFloat = type.is(LogicalTypeRoot.FLOAT);
    }

    @Override
    Object fromJava(Object value) {
        if (isFloat ? value instanceof Float : value instanceof Double) {
            return value;
        }
        if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            if (number == 0 || !Double.isFinite(number)) {
                return box(number);
            }
        } else if (DecimalCodec.isInteger(value)) {
            long number = ((Number) value).longValue();
            if (number >= -MAX_EXACT_FLOAT_INT && number <= MAX_EXACT_FLOAT_INT) {
                return box((double) number);
            }
        }
        return fromDecimal(DecimalCodec.toDecimal(value));
    }

    @Override
    Object fromText(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> box(Double.NaN);
            case "infinity", "+infinity", "inf" -> box(Double.POSITIVE_INFINITY);
            case "-infinity", "-inf" -> box(Double.NEGATIVE_INFINITY);
            default -> {
                BigDecimal number = DecimalCodec.parse(text);
                boolean negativeZero = number.signum() == 0 && text.startsWith("-");
                yield negativeZero ? box(-0.0) : fromDecimal(number);
            }
        };
    }

    private Number fromDecimal(BigDecimal number) {
        String text = number.toString();
        Number nearest = box(isFloat ? Float.parseFloat(text) : Double.parseDouble(text));
        if (Double.isInfinite(nearest.doubleValue())) {
            throw new CodecException("it is outside the type's range");
        }
        // IEEE 754 keeps this many digits of any number that is not close to underflow.
        if (number.precision() <= (isFloat ? 6 : 15)
                && Math.abs(nearest.doubleValue()) >= Float.MIN_NORMAL) {
            return nearest;
        }
        if (new BigDecimal(nearest.toString()).compareTo(number) != 0) {
            int digits = number.stripTrailingZeros().precision();
            MathContext context = new MathContext(digits, RoundingMode.HALF_EVEN);
            if (new BigDecimal(nearest.doubleValue(), context).compareTo(number) != 0) {
                throw new CodecException("it would be rounded to " + nearest);
            }
        }
        return nearest;
    }

    private Number box(double number) {
        return isFloat ? (Number) (float) number : (Number) number;
    }
}

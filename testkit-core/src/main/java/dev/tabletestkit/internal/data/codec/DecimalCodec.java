package dev.tabletestkit.internal.data.codec;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Codec for DECIMAL. Values get the type's scale, so equal numbers are equal objects. */
final class DecimalCodec extends ValueCodec {

    // Parsing takes time quadratic in the number of digits.
    private static final int MAX_TEXT_LENGTH = 2_000;
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d{1,8})?");
    private static final Pattern WITH_COMMA = Pattern.compile("[+-]?[\\d.]*+,[\\d.,]++");

    private final int scale;

    private final int maxIntegerDigits;

    DecimalCodec(LogicalType type, boolean strict) {
        super(type, strict);
        this.scale = LogicalTypeChecks.getScale(type);

        this.maxIntegerDigits =
                strict ? LogicalTypeChecks.getPrecision(type) - scale : DecimalType.MAX_PRECISION;
    }

    @Override
    Object fromJava(Object value) {
        return value instanceof String text ? fromText(text) : checkAndRescale(toDecimal(value));
    }

    @Override
    Object fromText(String text) {
        return checkAndRescale(parse(text));
    }

    @Override
    String toText(Object value, boolean nested) {
        return ((BigDecimal) value).toPlainString();
    }

    private BigDecimal checkAndRescale(BigDecimal number) {
        BigDecimal stripped = number.scale() > scale ? number.stripTrailingZeros() : number;
        if (stripped.scale() > (strict ? scale : DecimalType.MAX_PRECISION)) {
            throw new CodecException("it has " + stripped.scale() + " fractional digits");
        }
        long digits = countIntegerDigits(stripped);
        if (digits > maxIntegerDigits) {
            throw new CodecException(
                    "it has %s integer digits, but the maximum is %s"
                            .formatted(digits, maxIntegerDigits));
        }
        return stripped.setScale(Math.max(scale, stripped.scale()), RoundingMode.UNNECESSARY);
    }

    /** Parses a short range of ASCII digits. Returns -1 for any other text. */
    static long parseDigits(String text, int from, int to) {
        long number = from < to ? 0 : -1;
        for (int i = from; i < to && number >= 0; i++) {
            int digit = text.charAt(i) - '0';
            number = digit < 0 || digit > 9 ? -1 : 10 * number + digit;
        }
        return number;
    }

    static BigDecimal parse(String text) {
        if (text.length() > MAX_TEXT_LENGTH) {
            throw new CodecException("a number has at most " + MAX_TEXT_LENGTH + " characters");
        }
        if (NUMBER.matcher(text).matches()) {
            return new BigDecimal(text);
        }
        throw new CodecException(
                WITH_COMMA.matcher(text).matches()
                        ? "a comma is ambiguous, as it may mark decimals or thousands. Write a"
                                + " decimal point and no thousands separator"
                        : "it is not a plain number such as 1234 or -12.5");
    }

    static BigDecimal toDecimal(Object value) {
        return switch (value) {
            case BigDecimal decimal -> decimal;
            case BigInteger integer -> new BigDecimal(integer);
            case Number number when isInteger(number) -> BigDecimal.valueOf(number.longValue());
            case Double _, Float _ -> {
                if (!Double.isFinite(((Number) value).doubleValue())) {
                    throw new CodecException("it is not a finite number");
                }
                yield new BigDecimal(value.toString());
            }
            default -> throw CodecException.unsupportedClass(value, "a number");
        };
    }

    static boolean isInteger(Object value) {
        return value instanceof Integer
                || value instanceof Long
                || value instanceof Short
                || value instanceof Byte;
    }

    /** Returns the number of digits before the point, without expanding a huge exponent. */
    static long countIntegerDigits(BigDecimal number) {
        return number.signum() == 0 ? 0 : (long) number.precision() - number.scale();
    }
}

package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.data.codec.Literal.Source;
import dev.tabletestkit.internal.util.text.Quoting;
import java.time.DateTimeException;
import java.time.ZoneId;
import org.apache.flink.table.types.logical.DistinctType;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * Converts, parses and formats the values of one logical type.
 *
 * <p>One class implements all three, so that formatted text parses back to the same value.
 * Subclasses reject a value with a {@link CodecException}, which {@link #convert} rethrows as a
 * {@link ValueConversionException} with the value and the type.
 */
abstract class ValueCodec {

    final LogicalType type;

    /** Whether to enforce nullability, length and precision, which Flink may violate. */
    final boolean strict;

    ValueCodec(LogicalType type, boolean strict) {
        this.type = type;
        this.strict = strict;
    }

    static ValueCodec of(LogicalType type, ZoneId zone, boolean strict) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR -> new StringCodec(type, strict);

            case BINARY, VARBINARY -> new BytesCodec(type, strict);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> new IntegerCodec(type, strict);
            case DECIMAL -> new DecimalCodec(type, strict);
            case FLOAT, DOUBLE -> new FloatingPointCodec(type, strict);
            case DATE, TIME_WITHOUT_TIME_ZONE, TIMESTAMP_WITHOUT_TIME_ZONE ->
                    new LocalTemporalCodec(type, strict);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE, TIMESTAMP_WITH_TIME_ZONE ->
                    new InstantCodec(type, zone, strict);
            case INTERVAL_YEAR_MONTH, INTERVAL_DAY_TIME -> new IntervalCodec(type, strict);
            case ARRAY -> new ArrayCodec(type, zone, strict);
            case MAP, MULTISET -> new MapCodec(type, zone, strict);
            case ROW -> new RowCodec(type, zone, strict);
            case STRUCTURED_TYPE -> new StructuredCodec(type, zone, strict);
            case DISTINCT_TYPE -> of(((DistinctType) type).getSourceType(), zone, strict);
            case RAW -> new RawCodec(type, strict);
            // Older Flink versions do not have these constants.
            default ->
                    switch (type.getTypeRoot().name()) {
                        case "VARIANT" -> new VariantCodec(type, strict);
                        case "BITMAP" -> new BitmapCodec(type, strict);
                        default -> new InstanceCodec(type, strict);
                    };
        };
    }

    /** Converts a Java value that is not null. */
    abstract Object fromJava(Object value);

    /** Parses unquoted text that does not denote NULL. */
    abstract Object fromText(String text);

    /** Formats a converted value as a cell, or as an element if {@code nested}. */
    String toText(Object value, boolean nested) {
        return value.toString();
    }

    /** Parses a literal that does not denote NULL. */
    Object fromLiteral(String text, Source source) {
        return fromText(this instanceof StringCodec ? text : Quoting.strip(text));
    }

    /** Returns the class of what {@link #convert} returns. */
    Class<?> getJavaClass() {
        return type.getDefaultConversion();
    }

    final Object requireInstance(Object value) {
        Class<?> expected = getJavaClass();
        if (expected.isInstance(value)) {
            return value;
        }
        String name = expected == Boolean.class ? "Boolean" : expected.getName();
        throw CodecException.unsupportedClass(value, "a " + name);
    }

    final @Nullable Object convert(@Nullable Object value) {
        if (value == null || isNull(value)) {
            if (strict && !type.isNullable()) {
                throw new ValueConversionException(null, type, "a value is required");
            }
            return null;
        }
        try {
            return value instanceof Literal literal ? readLiteral(literal) : fromJava(value);
        } catch (CodecException | DateTimeException | ArithmeticException e) {
            throw new ValueConversionException(value, type, String.valueOf(e.getMessage()));
        }
    }

    /** Converts an element of a nested value; {@code pathSegment} locates it in errors. */
    final @Nullable Object convertElement(@Nullable Object value, Object pathSegment) {
        try {
            return convert(value);
        } catch (ValueConversionException error) {
            throw error.withPathPrefix(
                    pathSegment instanceof FieldName(String name)
                            ? "." + name
                            : "[" + ValueConversionException.describeValue(pathSegment) + "]");
        }
    }

    /** A path segment for a row field, as opposed to an index or a key. */
    record FieldName(String name) {}

    final String format(@Nullable Object value, boolean nested) {
        return value == null ? "NULL" : toText(value, nested);
    }

    final boolean isNull(@Nullable Object value) {
        if (!(value instanceof Literal(String text, Source source))) {
            return value == null;
        }

        // Empty text and "null" in any case are valid strings.
        boolean isString = this instanceof StringCodec;
        boolean isNullText = Quoting.isNull(text) || (!isString && text.equalsIgnoreCase("null"));
        return switch (source) {
            case CELL -> isNullText || (!isString && text.isEmpty());
            case ELEMENT -> isNullText;
            case FIELD -> !isString && (isNullText || text.isBlank());
            case JSON_STRING, JSON_TOKEN -> false;
        };
    }

    private Object readLiteral(Literal literal) {
        if (literal.source() == Source.ELEMENT && literal.text().startsWith("\"")) {
            throw new CodecException("inside an array, map or row, strings take single quotes");
        }
        return fromLiteral(literal.getUnquotedText(), literal.source());
    }
}

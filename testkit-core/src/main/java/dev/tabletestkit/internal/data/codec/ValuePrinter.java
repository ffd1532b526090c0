package dev.tabletestkit.internal.data.codec;

import java.time.ZoneId;
import java.util.Objects;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** Prints the values of one type as cells of a text table, which parse back to the same values. */
public final class ValuePrinter {

    private final ValueCodec codec;

    /** Creates a printer; {@code zone} is the session time zone, for TIMESTAMP_LTZ. */
    public ValuePrinter(LogicalType type, ZoneId zone) {
        this.codec = ValueCodec.of(type, zone, false);
    }

    /** Prints a value in full, even one that violates the type. Never fails. */
    public String print(@Nullable Object value) {
        try {
            return codec.format(codec.convert(value), false);
        } catch (ValueConversionException error) {
            String className = Objects.requireNonNull(value).getClass().getSimpleName();
            return ValueConversionException.describeValue(value) + " (" + className + ")";
        }
    }
}

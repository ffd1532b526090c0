package dev.tabletestkit.internal.data.codec;

import dev.tabletestkit.internal.data.codec.Literal.Source;
import dev.tabletestkit.internal.util.text.TextTable;
import java.time.ZoneId;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Converts values to one type, without loss. A result has Flink's default Java class for the type
 * and shares nothing mutable with the input.
 *
 * <p>An invalid value causes an {@link IllegalArgumentException} with the value, the type and the
 * reason. The caller adds the location.
 */
public final class ValueConverter {

    private final ValueCodec codec;

    /** Creates a converter; {@code zone} is the session time zone, for TIMESTAMP_LTZ. */
    public ValueConverter(LogicalType type, ZoneId zone) {
        this(ValueCodec.of(type, zone, true));
    }

    private ValueConverter(ValueCodec codec) {
        this.codec = codec;
    }

    /**
     * Returns a converter that ignores NOT NULL, length and precision, which Flink's results may
     * violate. It returns structured values as {@link Row}s, so that they can be compared.
     */
    public static ValueConverter lenient(LogicalType type, ZoneId zone) {
        return new ValueConverter(ValueCodec.of(type, zone, false));
    }

    /** Converts a Java value. */
    public @Nullable Object convert(@Nullable Object value) {
        return codec.convert(value);
    }

    /** Converts a cell of a {@link TextTable}. */
    public @Nullable Object parse(String cell) {
        return codec.convert(new Literal(cell, Source.CELL));
    }
}

package dev.tabletestkit.internal.data.changelog;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Row values in a canonical form whose {@code equals} is a deep comparison. */
public final class CanonicalRow {

    private final @Nullable Object[] values;
    private final int hash;

    /** Wraps {@code values}, which must be canonical and must not be modified later. */
    public CanonicalRow(@Nullable Object[] values) {
        this.values = values;
        // The usual multiplier of 31 causes many collisions for rows of small numbers.
        long accumulator = 0;
        for (Object value : values) {
            accumulator = (accumulator + Objects.hashCode(value)) * 0x9E3779B97F4A7C15L;
        }
        this.hash = Long.hashCode(accumulator);
    }

    /** Returns the values, with nested rows and arrays represented as lists. */
    public List<@Nullable Object> getValues() {
        return Arrays.asList(values);
    }

    /** Returns a row with only the values at {@code positions}. */
    public CanonicalRow project(List<Integer> positions) {
        @Nullable Object[] projected = new Object[positions.size()];
        Arrays.setAll(projected, i -> values[positions.get(i)]);
        return new CanonicalRow(projected);
    }

    static @Nullable Object canonicalize(@Nullable Object value) {
        if (value instanceof String
                || value instanceof Integer
                || value instanceof Long
                || value instanceof LocalDateTime) {
            return value;
        }
        // Adding zero maps -0.0 to 0.0, as they are equal in SQL. Boxed NaNs are equal.
        if (value instanceof Double number) {
            return number + 0.0;
        }
        if (value instanceof Float number) {
            return number + 0.0f;
        }
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros();
        }
        if (value instanceof Period period) {
            return period.normalized();
        }
        if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        }
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> entries = new HashMap<>();
            map.forEach((key, element) -> entries.put(canonicalize(key), canonicalize(element)));
            return entries;
        }
        if (value instanceof Row row) {
            List<@Nullable Object> fields = new ArrayList<>(row.getArity());
            for (int i = 0; i < row.getArity(); i++) {
                fields.add(canonicalize(row.getField(i)));
            }
            return fields;
        }
        if (value != null && value.getClass().isArray()) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (int i = 0; i < Array.getLength(value); i++) {
                elements.add(canonicalize(Array.get(value, i)));
            }
            return elements;
        }
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CanonicalRow that
                && hash == that.hash
                && Arrays.equals(values, that.values);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}

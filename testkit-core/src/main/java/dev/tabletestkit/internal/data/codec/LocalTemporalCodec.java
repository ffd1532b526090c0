package dev.tabletestkit.internal.data.codec;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.Set;
import org.apache.flink.FlinkVersion;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.TimeType;
import org.apache.flink.table.types.logical.TimestampType;

/** Codec for DATE, TIME and TIMESTAMP without a time zone. */
final class LocalTemporalCodec extends ValueCodec {

    // Before 2.3 the planner reports every TIME(p) as TIME(0), though its values keep milliseconds.
    private static final boolean TIME_PRECISION_UNKNOWN =
            Set.of("1.20", "2.0", "2.1", "2.2").contains(FlinkVersion.current().toString());

    private final int precision;

    LocalTemporalCodec(LogicalType type, boolean strict) {
        super(type, strict);
        this.precision =
                switch (type) {
                    case TimeType time ->
                            Math.min(time.getPrecision(), DateTimes.MILLISECOND_DIGITS);
                    case TimestampType timestamp -> timestamp.getPrecision();
                    default -> 0;
                };
    }

    @Override
    Object fromJava(Object value) {
        Object local =
                switch (value) {
                    case String text -> fromText(text);
                    case Date date -> date.toLocalDate();
                    // Time.toLocalTime() drops the milliseconds.
                    case Time time -> new Timestamp(time.getTime()).toLocalDateTime().toLocalTime();
                    case Timestamp timestamp -> timestamp.toLocalDateTime();
                    default -> value;
                };
        if (local.getClass() != getJavaClass()) {
            String accepted = "a " + getJavaClass().getSimpleName() + " or a String";
            throw CodecException.unsupportedClass(value, accepted);
        }
        return value instanceof String ? local : checkRange((Temporal) local);
    }

    @Override
    Object fromText(String text) {
        if (type instanceof TimeType) {
            return checkRange(DateTimes.parseTime(text));
        }
        boolean isDate = type.is(LogicalTypeRoot.DATE);
        var parsed = DateTimes.parse(text, isDate ? "2026-03-31" : "2026-03-31 14:30:05");
        LocalDateTime local = parsed.local();
        // Spreadsheets and data frames write a date with a time of midnight.
        if (isDate && (parsed.offset() != null || local.toLocalTime().toNanoOfDay() != 0)) {
            throw new CodecException("its time of day or offset would be lost");
        }
        if (parsed.offset() != null) {
            throw new CodecException("its offset would be lost. Remove it, or use TIMESTAMP_LTZ");
        }
        return checkRange(isDate ? local.toLocalDate() : local);
    }

    @Override
    String toText(Object value, boolean nested) {
        return switch (value) {
            case LocalTime time -> DateTimes.format(time, precision);
            case LocalDateTime timestamp -> DateTimes.format(timestamp, precision);
            default -> value.toString();
        };
    }

    private Temporal checkRange(Temporal value) {
        if (strict) {
            boolean unknown = TIME_PRECISION_UNKNOWN && type instanceof TimeType;
            DateTimes.checkRange(value, unknown ? DateTimes.MILLISECOND_DIGITS : precision);
        }
        return value;
    }
}

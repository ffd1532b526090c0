package dev.tabletestkit.internal.data.codec;

import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.ZonedTimestampType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Codec for TIMESTAMP_LTZ and TIMESTAMP WITH TIME ZONE. Defaults to the session zone. */
final class InstantCodec extends ValueCodec {

    private final ZoneId zone;
    private final int precision;

    InstantCodec(LogicalType type, ZoneId zone, boolean strict) {
        super(type, strict);
        this.zone = zone;
        this.precision = LogicalTypeChecks.getPrecision(type);
    }

    @Override
    Object fromJava(Object value) {
        if (value instanceof String text) {
            return fromText(text);
        }
        OffsetDateTime timestamp = toOffsetDateTime(value);
        if (strict) {
            DateTimes.checkRange(timestamp, precision);
        }
        return type instanceof ZonedTimestampType ? timestamp : timestamp.toInstant();
    }

    @Override
    Object fromText(String text) {
        var parsed = DateTimes.parse(text, "2026-03-31 14:30:05 or 2026-03-31 14:30:05+02:00");
        ZoneOffset offset = parsed.offset();
        return fromJava(offset == null ? parsed.local() : parsed.local().atOffset(offset));
    }

    @Override
    String toText(Object value, boolean nested) {
        OffsetDateTime timestamp = toOffsetDateTime(value);
        LocalDateTime local = timestamp.toLocalDateTime();
        boolean ambiguous = zone.getRules().getValidOffsets(local).size() > 1;
        boolean needsOffset = ambiguous || type instanceof ZonedTimestampType;
        return DateTimes.format(local, precision) + (needsOffset ? timestamp.getOffset() : "");
    }

    private OffsetDateTime toOffsetDateTime(Object value) {
        return switch (value) {
            case Instant instant -> instant.atOffset(zone.getRules().getOffset(instant));
            case OffsetDateTime timestamp -> timestamp;
            case ZonedDateTime timestamp -> timestamp.toOffsetDateTime();
            case Timestamp timestamp -> toOffsetDateTime(timestamp.toInstant());
            case LocalDateTime local -> local.atOffset(getUniqueOffset(local));
            default ->
                    throw CodecException.unsupportedClass(
                            value, "an Instant, a LocalDateTime or a String");
        };
    }

    private ZoneOffset getUniqueOffset(LocalDateTime local) {
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.isEmpty()) {
            throw new CodecException("that local time does not exist in " + zone);
        }
        if (offsets.size() > 1) {
            throw new CodecException(
                    "it is ambiguous, as that local time occurs twice in %s. Append %s or %s"
                            .formatted(zone, offsets.getFirst(), offsets.getLast()));
        }
        return offsets.getFirst();
    }
}

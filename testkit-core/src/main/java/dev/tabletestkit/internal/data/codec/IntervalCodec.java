package dev.tabletestkit.internal.data.codec;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.Period;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.YearMonthIntervalType;
import org.apache.flink.table.types.logical.YearMonthIntervalType.YearMonthResolution;

/** Codec for intervals, in Flink's forms ({@code +1-06}, {@code +2 10:30:00.000}) or ISO 8601. */
final class IntervalCodec extends ValueCodec {

    private static final Pattern YEAR_MONTH = Pattern.compile("[+-]?(\\d{1,9})-(0?\\d|1[01])");
    private static final Pattern DAY_TIME = Pattern.compile("[+-]?(\\d{1,15}) (\\S+)");
    private static final Duration MAX_DURATION = Duration.ofMillis(Long.MAX_VALUE);

    private final boolean isPeriod;

    IntervalCodec(LogicalType type, boolean strict) {
        super(type, strict);
        this.isPeriod = type instanceof YearMonthIntervalType;
    }

    @Override
    Object fromJava(Object value) {
        return switch (value) {
            case String text -> fromText(text);
            case Period period when isPeriod -> normalizePeriod(period);
            case Duration duration when !isPeriod -> strict ? checkDuration(duration) : duration;
            default ->
                    throw CodecException.unsupportedClass(
                            value, isPeriod ? "a Period or a String" : "a Duration or a String");
        };
    }

    @Override
    Object fromText(String text) {
        Matcher parts = (isPeriod ? YEAR_MONTH : DAY_TIME).matcher(text);
        if (parts.matches()) {
            int sign = text.startsWith("-") ? -1 : 1;
            if (isPeriod) {
                Period years = Period.ofYears(DateTimes.parseGroup(parts, 1));
                return fromJava(
                        years.plusMonths(DateTimes.parseGroup(parts, 2)).multipliedBy(sign));
            }
            Duration days = Duration.ofDays(Long.parseLong(parts.group(1)));
            long nanos = DateTimes.parseTime(parts.group(2)).toNanoOfDay();
            return fromJava(days.plusNanos(nanos).multipliedBy(sign));
        }
        try {
            return fromJava(isPeriod ? Period.parse(text) : Duration.parse(text));
        } catch (DateTimeException e) {
            throw new CodecException(
                    isPeriod
                            ? "write years and months, as in +1-06 or P1Y6M"
                            : "write days and a time, as in +2 10:30:00 or P2DT10H30M");
        }
    }

    @Override
    String toText(Object value, boolean nested) {
        if (value instanceof Duration duration) {
            LocalTime time = LocalTime.MIDNIGHT.plus(duration.abs());
            String days = (duration.isNegative() ? "-" : "+") + duration.abs().toDays();
            return days + " " + DateTimes.format(time, DateTimes.MILLISECOND_DIGITS);
        }
        long months = ((Period) value).toTotalMonths();
        String years = (months < 0 ? "-" : "+") + Math.abs(months / 12);
        return years + "-" + DateTimes.padWithZeros(Math.abs(months % 12), 2);
    }

    private Period normalizePeriod(Period period) {
        if (!period.equals(period.withDays(0))) {
            throw new CodecException("its days would be lost");
        }
        // Periods of equal length may be unequal, so normalize as Flink does.
        Period months = Period.ofMonths(Math.toIntExact(period.toTotalMonths()));
        YearMonthResolution resolution = ((YearMonthIntervalType) type).getResolution();
        if (strict && resolution == YearMonthResolution.YEAR && months.getMonths() % 12 != 0) {
            throw new CodecException("its months would be lost");
        }
        return resolution == YearMonthResolution.MONTH ? months : months.normalized();
    }

    private static Duration checkDuration(Duration duration) {
        DateTimes.checkFraction(duration.toNanosPart(), DateTimes.MILLISECOND_DIGITS);
        if (duration.abs().compareTo(MAX_DURATION) > 0) {
            throw new CodecException("it is outside the type's range");
        }
        return duration;
    }
}

package dev.tabletestkit.internal.data.codec;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Parsing and formatting shared by the date and time codecs. */
final class DateTimes {

    /** Flink stores times of day and intervals in milliseconds, at any declared precision. */
    static final int MILLISECOND_DIGITS = 3;

    static final int NANOSECOND_DIGITS = 9;

    private static final String TIME_REGEX = "(\\d{1,2}):(\\d{2})(?::(\\d{2})(?:[.,](\\d{1,9}))?)?";
    private static final Pattern TIME = Pattern.compile(TIME_REGEX);
    private static final Pattern TIMESTAMP =
            Pattern.compile(
                    "(\\d{4}|[+-]\\d{4,9})[-/](\\d{1,2})[-/](\\d{1,2})(?:(?:[Tt]| +)"
                            + TIME_REGEX
                            + " ?([Zz]|UTC|[+-]\\d{2}(?::?\\d{2}){0,2})?)?");
    private static final Pattern YEAR_LAST = Pattern.compile("\\d{1,2}[-/.]\\d{1,2}[-/.]\\d{2}.*");
    private static final String FAST_PATH_TEMPLATE = "0000-00-00 00:00:00";
    private static final int MAX_YEAR = 9999;

    private DateTimes() {}

    /** A parsed date and time. The time is midnight if the text has none. */
    record ParsedDateTime(LocalDateTime local, @Nullable ZoneOffset offset) {}

    static ParsedDateTime parse(String text, String example) {
        // Regex matching dominates the load time of large files, so the most common format is
        // parsed without it.
        if (matchesFastPath(text)) {
            IntUnaryOperator pairAt =
                    index -> (int) DecimalCodec.parseDigits(text, index, index + 2);
            int year = (int) DecimalCodec.parseDigits(text, 0, 4);
            var date = LocalDate.of(year, pairAt.applyAsInt(5), pairAt.applyAsInt(8));
            var time =
                    LocalTime.of(
                            pairAt.applyAsInt(11), pairAt.applyAsInt(14), pairAt.applyAsInt(17));
            return new ParsedDateTime(date.atTime(time), null);
        }
        Matcher matcher = TIMESTAMP.matcher(text);
        if (!matcher.matches()) {
            throw new CodecException(
                    YEAR_LAST.matcher(text).matches()
                            ? "the order of day and month is ambiguous. Write the year first, as in "
                                    + example
                            : "the expected format is " + example);
        }
        int year = parseGroup(matcher, 1);
        LocalDate date = LocalDate.of(year, parseGroup(matcher, 2), parseGroup(matcher, 3));
        String offset = matcher.group(8);
        LocalDateTime local = date.atTime(toLocalTime(matcher, 4));
        return new ParsedDateTime(local, offset == null ? null : parseOffset(offset));
    }

    private static boolean matchesFastPath(String text) {
        boolean matches = text.length() == FAST_PATH_TEMPLATE.length();
        for (int i = 0; matches && i < FAST_PATH_TEMPLATE.length(); i++) {
            char actual = text.charAt(i);
            char expected = FAST_PATH_TEMPLATE.charAt(i);
            matches = expected == '0' ? actual >= '0' && actual <= '9' : actual == expected;
        }
        return matches;
    }

    static LocalTime parseTime(String text) {
        Matcher matcher = TIME.matcher(text);
        if (!matcher.matches()) {
            throw new CodecException("the expected format is 14:30:05");
        }
        return toLocalTime(matcher, 1);
    }

    /** Returns the number in a group, or zero if the group is absent. */
    static int parseGroup(Matcher matcher, int group) {
        String digits = matcher.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    static void checkFraction(int nanos, int precision) {
        int digits = countFractionDigits(nanos);
        if (digits > precision) {
            throw new CodecException(
                    "it has " + digits + " fractional digits, but Flink stores " + precision);
        }
    }

    /** Checks the year and the fractional seconds, if {@code value} has them. */
    static void checkRange(Temporal value, int precision) {
        int year = value.isSupported(ChronoField.YEAR) ? value.get(ChronoField.YEAR) : 0;
        if (year < 0 || year > MAX_YEAR) {
            throw new CodecException("the year is outside the range 0000 to 9999");
        }
        if (value.isSupported(ChronoField.NANO_OF_SECOND)) {
            checkFraction(value.get(ChronoField.NANO_OF_SECOND), precision);
        }
    }

    static String format(LocalDateTime timestamp, int precision) {
        return timestamp.toLocalDate() + " " + format(timestamp.toLocalTime(), precision);
    }

    /** Formats at least {@code precision} fractional digits, more if the value has them. */
    static String format(LocalTime time, int precision) {
        String hourMinute =
                padWithZeros(time.getHour(), 2) + ":" + padWithZeros(time.getMinute(), 2);
        String text = hourMinute + ":" + padWithZeros(time.getSecond(), 2);
        int digits = Math.max(precision, countFractionDigits(time.getNano()));
        return digits == 0
                ? text
                : text + "." + padWithZeros(time.getNano(), NANOSECOND_DIGITS).substring(0, digits);
    }

    static String padWithZeros(long number, int width) {
        return StringUtils.leftPad(Long.toString(number), width, '0');
    }

    private static int countFractionDigits(int nanos) {
        int digits = NANOSECOND_DIGITS;
        for (int rest = nanos; digits > 0 && rest % 10 == 0; rest /= 10) {
            digits--;
        }
        return digits;
    }

    private static LocalTime toLocalTime(Matcher matcher, int firstGroup) {
        String fraction = Objects.requireNonNullElse(matcher.group(firstGroup + 3), "");
        return LocalTime.of(
                parseGroup(matcher, firstGroup),
                parseGroup(matcher, firstGroup + 1),
                parseGroup(matcher, firstGroup + 2),
                Integer.parseInt(fraction + "0".repeat(NANOSECOND_DIGITS - fraction.length())));
    }

    private static ZoneOffset parseOffset(String text) {
        return Character.isLetter(text.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(text);
    }
}

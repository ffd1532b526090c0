package dev.tabletestkit.internal.data.codec;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.rowOf;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ValueConverterTest {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final LocalDateTime TIMESTAMP = LocalDateTime.of(2026, 3, 1, 10, 0, 5);

    static Stream<Arguments> fittingJavaValues() {
        return Stream.of(
                arguments("DOUBLE", 80, 80.0),
                arguments("BIGINT", 80, 80L),
                arguments("TINYINT", -128L, (byte) -128),
                arguments("INT", 80.0, 80),
                arguments("DOUBLE", 0.1f, 0.1),
                arguments("FLOAT", 0.1, 0.1f),
                arguments("FLOAT", Double.NaN, Float.NaN),
                arguments("DOUBLE", 1L << 60, 0x1p60),
                arguments("DECIMAL(5,2)", 0.1, new BigDecimal("0.10")),
                arguments("DECIMAL(5,2)", "1.500", new BigDecimal("1.50")),
                arguments("DECIMAL(2,2)", 0, new BigDecimal("0.00")),
                arguments(
                        "DECIMAL(38,0)",
                        Double.parseDouble("2e23"),
                        new BigDecimal("2" + "0".repeat(23))),
                arguments("VARCHAR(1)", "😀", "😀"),
                arguments("STRING", "NULL", "NULL"),
                arguments("CHAR(3)", 'a', "a"),
                arguments("TIMESTAMP(3)", "2026-03-01 10:00:05", TIMESTAMP),
                arguments("TIMESTAMP(3)", java.sql.Timestamp.valueOf(TIMESTAMP), TIMESTAMP),
                arguments(
                        "TIME(0)",
                        java.sql.Time.valueOf(TIMESTAMP.toLocalTime()),
                        TIMESTAMP.toLocalTime()),
                arguments(
                        "DATE",
                        java.sql.Date.valueOf(TIMESTAMP.toLocalDate()),
                        TIMESTAMP.toLocalDate()),
                arguments("TIMESTAMP_LTZ(3)", TIMESTAMP, Instant.parse("2026-03-01T09:00:05Z")),
                arguments("INTERVAL MONTH", Period.ofYears(1), Period.ofMonths(12)),
                arguments("ARRAY<BIGINT>", new int[] {1, 2}, new Long[] {1L, 2L}),
                arguments("ARRAY<ARRAY<DOUBLE>>", List.of(List.of(1)), new Double[][] {{1.0}}),
                arguments("MAP<BIGINT, DOUBLE>", Map.of(1, 2), Map.of(1L, 2.0)),
                arguments("MULTISET<STRING>", List.of("a", "b", "a"), Map.of("a", 2, "b", 1)),
                arguments("ROW<a BIGINT, b STRING>", delete(1, "x"), Row.of(1L, "x")),
                arguments("ROW<a BIGINT, b STRING>", Map.of("b", "x"), Row.of(null, "x")));
    }

    @ParameterizedTest
    @MethodSource("fittingJavaValues")
    void convertsJavaValues(String type, Object input, Object expected) {
        assertThat(createConverter(type).convert(input)).isEqualTo(expected);
    }

    static Stream<Arguments> misfittingJavaValues() {
        return Stream.of(
                arguments(
                        "DECIMAL(5,2)",
                        1.005,
                        "1.005 is not a valid DECIMAL(5, 2): it has 3 fractional digits"),
                arguments("DECIMAL(5,2)", 1000, "4 integer digits"),
                arguments("DECIMAL(5,2)", Double.NaN, "not a finite number"),
                arguments("INT", 1L << 31, "outside the range -2147483648 to 2147483647"),
                arguments("BIGINT", BigInteger.ONE.shiftLeft(63), "outside the range"),
                arguments("INT", 1.5, "not an integer"),
                arguments("INT", "1", "'1' is not a valid INT: its class is String"),
                arguments("STRING", 1, "1 is not a valid STRING: its class is Integer"),
                arguments("BOOLEAN", 1, "Use a Boolean"),
                arguments("INT NOT NULL", null, "NULL is not a valid INT NOT NULL"),
                arguments("DOUBLE", (1L << 53) + 1, "would be rounded"),
                arguments("FLOAT", 16_777_217, "would be rounded"),
                arguments("FLOAT", 1e39, "outside the type's range"),
                arguments("VARCHAR(2)", "abc", "it has 3 characters"),
                arguments("STRING", "\ud83d", "an unpaired surrogate"),
                arguments("BINARY(1)", new byte[2], "it has 2 bytes"),
                arguments("TIMESTAMP(0)", TIMESTAMP.withNano(1_000_000), "3 fractional digits"),
                arguments("TIMESTAMP(3)", Instant.EPOCH, "its class is Instant"),
                arguments("TIME(6)", LocalTime.ofNanoOfDay(1_000), "Flink stores 3"),
                arguments("DATE", LocalDate.of(10_000, 1, 1), "the year is outside"),
                arguments("INTERVAL MONTH", Period.ofDays(1), "days would be lost"),
                arguments("INTERVAL YEAR", Period.ofMonths(13), "months would be lost"),
                arguments("INTERVAL SECOND(6)", Duration.ofNanos(1_000), "Flink stores 3"),
                arguments("MAP<BIGINT, INT>", Map.of(1, 1, 1L, 2), "the key 1 occurs twice"),
                arguments("MULTISET<INT>", Map.of(1, 0), "not positive"),
                arguments("ROW<a INT>", rowOf(1, 2), "2 values for the fields `a`"),
                arguments("ROW<a INT>", Map.of("b", 1), "there is no field 'b'"),
                arguments(
                        "ARRAY<ROW<tags MAP<STRING, INT>>>",
                        List.of(rowOf(Map.of("k", 0.5))),
                        "at [1].tags['k'], 0.5 is not a valid INT"));
    }

    @ParameterizedTest
    @MethodSource("misfittingJavaValues")
    void rejectsLossyJavaValues(String type, Object input, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> createConverter(type).convert(input))
                .withMessageContaining(message);
    }

    static Stream<Arguments> fittingCells() {
        return Stream.of(
                arguments("STRING", "NULL", null),
                arguments("STRING", "<NULL>", null),
                arguments("STRING", "'NULL'", "NULL"),
                arguments("STRING", "null", "null"),
                arguments("STRING", "", ""),
                arguments("STRING", "' it''s '", " it's "),
                arguments("STRING", "'a' or 'b'", "'a' or 'b'"),
                arguments("INT", "", null),
                arguments("INT", "1e3", 1000),
                arguments("BOOLEAN", "TRUE", true),
                arguments("DOUBLE", "-0.0", -0.0),
                arguments("DOUBLE", "0.10000000000000001", 0.1),
                arguments("DATE", "2026/3/1 00:00:00", TIMESTAMP.toLocalDate()),
                arguments("TIMESTAMP(3)", "2026-03-01T10:00:05.000000", TIMESTAMP),
                arguments("TIMESTAMP_LTZ(3)", "2026-03-01 10:00:05Z", TIMESTAMP.toInstant(UTC)),
                arguments(
                        "TIMESTAMP_LTZ(3)",
                        "2026-10-25 02:30:00+01:00",
                        Instant.parse("2026-10-25T01:30:00Z")),
                arguments("INTERVAL DAY TO SECOND", "-0 00:00:01.5", Duration.ofMillis(-1500)),
                arguments("INTERVAL DAY TO SECOND", "PT1H", Duration.ofHours(1)),
                arguments("INTERVAL YEAR TO MONTH", "-1-02", Period.of(-1, -2, 0)),
                arguments(
                        "ARRAY<STRING>",
                        "[f(x, y), 'a, b', NULL, it's]",
                        new String[] {"f(x, y)", "a, b", null, "it's"}),
                arguments("MAP<STRING, STRING>", "{url=a?b=c}", Map.of("url", "a?b=c")),
                arguments("MULTISET<INT>", "[1, 1]", Map.of(1, 2)));
    }

    @ParameterizedTest
    @MethodSource("fittingCells")
    void readsCells(String type, String cell, Object expected) {
        assertThat(createConverter(type).parse(cell)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            textBlock =
                    """
                    DATE             | 03/04/2026           | the order of day and month is ambiguous
                    DATE             | 2026-02-30           | FEBRUARY 30
                    DATE             | 2026-03-01 10:00     | time of day or offset would be lost
                    TIMESTAMP(3)     | 2026-03-01 10:00:05Z | its offset would be lost
                    TIMESTAMP_LTZ(3) | 2026-03-29 02:30:00  | does not exist in Europe/Berlin
                    TIMESTAMP_LTZ(3) | 2026-10-25 02:30:00  | Append +02:00 or +01:00
                    INT              | 1,234                | a comma is ambiguous
                    INT              | 1.000                | the point is ambiguous
                    INT              | 1e99999999           | outside the range
                    INT NOT NULL     | NULL                 | a value is required
                    DECIMAL(5,2)     | 1e-99999999          | fractional digits
                    DECIMAL(5,2)     | 1e99999999           | integer digits
                    DOUBLE           | 1e-400               | would be rounded to 0.0
                    DOUBLE           | 1d                   | not a plain number
                    BOOLEAN          | yes                  | write true or false
                    BYTES            | x'abc'               | two hex digits for each byte
                    ARRAY<INT>       | 1, 2                 | the expected format is [a, b]
                    ARRAY<INT>       | [1,,2]               | at [2], '' is not a valid INT
                    ARRAY<STRING>    | [a(, b]              | brackets are unbalanced
                    ARRAY<STRING>    | ["a"]                | strings take single quotes
                    MAP<BYTES, INT>  | {x'00'=1, x'00'=2}   | occurs twice
                    MAP<STRING, INT> | {a, b=1}             | is not key=value
                    """)
    void rejectsInvalidOrAmbiguousCells(String type, String cell, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> createConverter(type).parse(cell))
                .withMessageContaining(message);
    }

    @Test
    void printsAValueThatViolatesItsTypeAsItIs() {
        assertThat(printValue("INT NOT NULL", null)).isEqualTo("NULL");
        assertThat(printValue("VARCHAR(2)", "abc")).isEqualTo("abc");
        assertThat(printValue("DECIMAL(3,1)", new BigDecimal("1234.56"))).isEqualTo("1234.56");
        assertThat(printValue("TIMESTAMP(3)", TIMESTAMP.withNano(123_456_000)))
                .isEqualTo("2026-03-01 10:00:05.123456");
        assertThat(printValue("TIMESTAMP(3)", 5L)).isEqualTo("5 (Long)");
        assertThat(printValue("ARRAY<INT NOT NULL>", Arrays.asList(1, null)))
                .isEqualTo("[1, NULL]");
    }

    @Test
    void printsAnOffsetOnlyForATimeThatOccursTwice() {
        assertThat(printValue("TIMESTAMP_LTZ(0)", Instant.parse("2026-10-25T00:30:00Z")))
                .isEqualTo("2026-10-25 02:30:00+02:00");
        assertThat(printValue("TIMESTAMP_LTZ(0)", Instant.parse("2026-10-25T02:30:00Z")))
                .isEqualTo("2026-10-25 03:30:00");
    }

    private static ValueConverter createConverter(String type) {
        return new ValueConverter(TestTypes.of(type), BERLIN);
    }

    private static String printValue(String type, Object value) {
        return new ValuePrinter(TestTypes.of(type), BERLIN).print(value);
    }
}

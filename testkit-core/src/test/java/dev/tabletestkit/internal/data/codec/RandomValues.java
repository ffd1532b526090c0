package dev.tabletestkit.internal.data.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.Row;

/** Generates random types and values, biased toward text table syntax characters. */
final class RandomValues {

    private static final List<String> SCALAR_TYPES =
            List.of(
                    "STRING",
                    "STRING",
                    "STRING",
                    "STRING",
                    "CHAR(100)",
                    "BOOLEAN",
                    "BYTES",
                    "TINYINT",
                    "SMALLINT",
                    "INT",
                    "BIGINT",
                    "FLOAT",
                    "DOUBLE",
                    "DECIMAL(38,18)",
                    "DECIMAL(5,5)",
                    "DECIMAL(9,0)",
                    "DATE",
                    "TIME(0)",
                    "TIME(3)",
                    "TIMESTAMP(0)",
                    "TIMESTAMP(9)",
                    "TIMESTAMP_LTZ(3)",
                    "TIMESTAMP(6) WITH TIME ZONE",
                    "INTERVAL YEAR TO MONTH",
                    "INTERVAL MONTH",
                    "INTERVAL DAY TO SECOND(3)");
    private static final List<String> TEXT_FRAGMENTS =
            List.of(
                    "a",
                    "b",
                    "NULL",
                    "<NULL>",
                    "null",
                    "'",
                    "'",
                    "''",
                    "\"",
                    "|",
                    "\\",
                    "\\|",
                    " ",
                    ",",
                    ", ",
                    "=",
                    "[",
                    "]",
                    "{",
                    "}",
                    "(",
                    ")",
                    "-",
                    ":",
                    "+",
                    "\n",
                    "\r",
                    "\t",
                    "\0",
                    "\u00a0",
                    "\u2028",
                    "\ufeff",
                    "\u3000",
                    "李",
                    "😀",
                    "<LF>",
                    "<U+0041>",
                    "...",
                    "x".repeat(27) + "...",
                    "x'",
                    "op",
                    "```",
                    "Empty set");
    private static final double[] SPECIAL_DOUBLES = {
        Double.NaN,
        Double.NEGATIVE_INFINITY,
        -0.0,
        0.0,
        Double.MIN_VALUE,
        Double.MAX_VALUE,
        Double.parseDouble("2e23")
    };

    private final Random random;

    RandomValues(long seed) {
        this.random = new Random(seed);
    }

    String nextType(int depth) {
        return switch (depth == 0 ? -1 : random.nextInt(7)) {
            case 0 -> "ARRAY<" + nextType(depth - 1) + ">";
            case 1 -> "MAP<" + nextKeyType() + ", " + nextType(depth - 1) + ">";
            case 2 -> "MULTISET<" + nextKeyType() + ">";
            case 3 ->
                    "ROW<a "
                            + nextType(depth - 1)
                            + (random.nextBoolean() ? ">" : ", b " + nextType(depth - 1) + ">");
            default -> SCALAR_TYPES.get(random.nextInt(SCALAR_TYPES.size()));
        };
    }

    String nextText() {
        StringBuilder text = new StringBuilder();
        for (int i = random.nextInt(4); i > 0; i--) {
            text.append(TEXT_FRAGMENTS.get(random.nextInt(TEXT_FRAGMENTS.size())));
        }
        return text.toString();
    }

    Object nextValue(LogicalType type) {
        return random.nextInt(10) == 0 ? null : nextNonNullValue(type);
    }

    // Java's maps compare array keys by identity, so BYTES keys are wrapped in a ROW.
    private String nextKeyType() {
        String scalar = nextType(0);
        return scalar.equals("BYTES") || random.nextInt(5) == 0 ? "ROW<k " + scalar + ">" : scalar;
    }

    private Object nextNonNullValue(LogicalType type) {
        List<LogicalType> children = type.getChildren();
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR -> nextText();
            case BOOLEAN -> random.nextBoolean();
            case VARBINARY -> nextText().getBytes(UTF_8);
            case TINYINT -> (byte) random.nextInt();
            case SMALLINT -> (short) random.nextInt();
            case INTEGER -> random.nextInt();
            case BIGINT -> random.nextLong();
            case FLOAT ->
                    random.nextInt(4) == 0
                            ? (float) nextSpecialDouble()
                            : Float.intBitsToFloat(random.nextInt());
            case DOUBLE ->
                    random.nextInt(4) == 0
                            ? nextSpecialDouble()
                            : Double.longBitsToDouble(random.nextLong());
            case DECIMAL ->
                    new BigDecimal(
                            new BigInteger(3 * LogicalTypeChecks.getPrecision(type), random)
                                    .multiply(BigInteger.valueOf(random.nextInt(3) - 1)),
                            LogicalTypeChecks.getScale(type));
            case DATE -> nextTimestamp(0).toLocalDate();
            case TIME_WITHOUT_TIME_ZONE -> nextTimestamp(type).toLocalTime();
            case TIMESTAMP_WITHOUT_TIME_ZONE -> nextTimestamp(type);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> nextTimestamp(type).toInstant(UTC);
            case TIMESTAMP_WITH_TIME_ZONE ->
                    nextTimestamp(type)
                            .atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-40, 40)));
            case INTERVAL_YEAR_MONTH -> {
                Period months = Period.ofMonths(random.nextInt(-1000, 1000));
                yield type.toString().contains("YEAR") ? months.normalized() : months;
            }
            case INTERVAL_DAY_TIME -> Duration.ofMillis(random.nextLong() >> random.nextInt(1, 64));
            case ARRAY -> {
                Object[] array =
                        (Object[])
                                java.lang.reflect.Array.newInstance(
                                        children.get(0).getDefaultConversion(), random.nextInt(4));
                Arrays.setAll(array, i -> nextValue(children.get(0)));
                yield array;
            }
            case MAP, MULTISET -> {
                Map<Object, Object> map = new HashMap<>();
                for (int i = random.nextInt(4); i > 0; i--) {
                    map.put(
                            nextValue(children.get(0)),
                            children.size() == 2 ? nextValue(children.get(1)) : i);
                }
                yield map;
            }
            case ROW -> Row.of(children.stream().map(this::nextValue).toArray());
            default -> throw new IllegalArgumentException(type.toString());
        };
    }

    private double nextSpecialDouble() {
        return SPECIAL_DOUBLES[random.nextInt(SPECIAL_DOUBLES.length)];
    }

    private LocalDateTime nextTimestamp(LogicalType type) {
        return nextTimestamp(LogicalTypeChecks.getPrecision(type));
    }

    // Half of the values are near the end of daylight saving time in Berlin.
    private LocalDateTime nextTimestamp(int precision) {
        LocalDateTime second =
                random.nextBoolean()
                        ? LocalDateTime.of(2026, 10, 25, 0, 0).plusSeconds(random.nextInt(10_000))
                        : LocalDateTime.of(1, 1, 1, 0, 0)
                                .plusSeconds(random.nextLong(300_000_000_000L));
        int unit = (int) Math.pow(10, 9 - precision);
        return second.withNano(random.nextInt(1_000_000_000) / unit * unit);
    }
}

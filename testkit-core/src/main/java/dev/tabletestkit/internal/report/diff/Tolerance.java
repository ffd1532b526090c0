package dev.tabletestkit.internal.report.diff;

import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The maximum difference between FLOAT, DOUBLE or DECIMAL values, at any nesting depth. Integers
 * and map keys are always compared exactly, since they are usually identifiers.
 */
public record Tolerance(double limit) {

    static final Tolerance NONE = new Tolerance(0);

    private static final Object NUMBER_MASK = new Object();

    public Tolerance {
        if (!Double.isFinite(limit) || limit < 0) {
            String template = "A tolerance must be finite and not negative, but was {limit}";
            throw Failure.of(FailureKind.INVALID_CALL, template, limit)
                    .toException(IllegalArgumentException::new);
        }
    }

    boolean isExact() {
        return limit == 0;
    }

    boolean isWithinTolerance(@Nullable Object expected, @Nullable Object actual) {
        if (Objects.equals(expected, actual)) {
            return true;
        }
        if (isExact()) {
            return false;
        }
        if (expected instanceof List<?> left && actual instanceof List<?> right) {
            return left.size() == right.size() && acceptsElements(left, right);
        }
        if (expected instanceof Map<?, ?> left && actual instanceof Map<?, ?> right) {
            return left.keySet().equals(right.keySet())
                    && left.keySet().stream()
                            .allMatch(key -> isWithinTolerance(left.get(key), right.get(key)));
        }
        return expected instanceof Number left
                && actual instanceof Number right
                && isApproximate(left)
                && isApproximate(right)
                && areClose(left, right);
    }

    private boolean acceptsElements(List<?> expected, List<?> actual) {
        for (int i = 0; i < expected.size(); i++) {
            if (!isWithinTolerance(expected.get(i), actual.get(i))) {
                return false;
            }
        }
        return true;
    }

    private boolean areClose(Number left, Number right) {
        double distance = Math.abs(toDouble(left) - toDouble(right));
        if (Math.abs(distance - limit) > getRoundingError(toDouble(left))) {
            return distance < limit;
        }
        // In binary, 1.1 - 1.0 exceeds 0.1, so compare decimal forms at the boundary.
        BigDecimal exact =
                new BigDecimal(left.toString()).subtract(new BigDecimal(right.toString()));
        return exact.abs().compareTo(BigDecimal.valueOf(limit)) <= 0;
    }

    /** Returns an upper bound on the distance of any match from {@code magnitude}. */
    double getSearchRadius(double magnitude) {
        return limit + getRoundingError(magnitude);
    }

    private double getRoundingError(double magnitude) {
        return 4 * Math.ulp(Math.abs(magnitude) + limit);
    }

    /**
     * Masks the inexact numbers in {@code value}. Values can match only if their masks are equal.
     *
     * @param numbers receives the masked numbers, in the same order for equal masks
     */
    static @Nullable Object maskNumbers(@Nullable Object value, List<Double> numbers) {
        if (value instanceof List<?> list) {
            List<@Nullable Object> masked = new ArrayList<>(list.size());
            for (Object element : list) {
                masked.add(maskNumbers(element, numbers));
            }
            return masked;
        }
        if (value instanceof Map<?, ?> map) {
            // Equal maps may iterate in different orders, so their numbers have no index.
            Map<@Nullable Object, @Nullable Object> masked = new HashMap<>();
            map.forEach((key, element) -> masked.put(key, maskNumbers(element, new ArrayList<>())));
            return masked;
        }
        if (value instanceof Number number && isApproximate(number)) {
            numbers.add(toDouble(number));
            return NUMBER_MASK;
        }
        return value;
    }

    private static boolean isApproximate(Number number) {
        return number instanceof BigDecimal
                || ((number instanceof Double || number instanceof Float)
                        && Double.isFinite(number.doubleValue()));
    }

    private static double toDouble(Number number) {
        // Widening would turn the FLOAT 0.1 into 0.10000000149.
        return number instanceof Float
                ? Double.parseDouble(number.toString())
                : number.doubleValue();
    }
}

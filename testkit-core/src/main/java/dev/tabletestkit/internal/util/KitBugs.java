package dev.tabletestkit.internal.util;

import java.util.NoSuchElementException;
import java.util.stream.Stream;

/** Distinguishes bugs of the kit from the exceptions of Flink, connectors and user code. */
public final class KitBugs {
    private KitBugs() {}

    /** Returns whether {@code error} is a programming error that the kit's own code threw. */
    public static boolean isKitBug(Throwable error) {
        return switch (error) {
            // Its top frame is the caller of the failing initializer, which may be user code.
            case ExceptionInInitializerError _ -> false;
            case NullPointerException _,
                    ClassCastException _,
                    IndexOutOfBoundsException _,
                    NoSuchElementException _,
                    LinkageError _ ->
                    isThrownByKit(error);
            default -> false;
        };
    }

    /** Returns whether the first non-JDK stack frame of {@code error} is internal to the kit. */
    public static boolean isThrownByKit(Throwable error) {
        return Stream.of(error.getStackTrace())
                .map(StackTraceElement::getClassName)
                .filter(name -> !name.matches("(java|jdk|sun)\\..*"))
                .limit(1)
                .anyMatch(name -> name.startsWith("dev.tabletestkit.internal."));
    }
}

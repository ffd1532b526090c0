package dev.tabletestkit.cli;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Drops the numbered source listing that Flink prints when Janino fails to compile it. */
final class GeneratedCodeFilter extends PrintStream {
    GeneratedCodeFilter(OutputStream target) {
        super(target, true, StandardCharsets.UTF_8);
    }

    @Override
    public void println(@Nullable String text) {
        if (text == null || !text.startsWith("/* 1 */")) {
            super.println(text);
        }
    }
}

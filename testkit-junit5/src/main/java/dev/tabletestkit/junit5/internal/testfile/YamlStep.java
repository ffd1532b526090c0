package dev.tabletestkit.junit5.internal.testfile;

import java.util.function.Consumer;

/** One action or expectation of a test. */
record YamlStep(YamlLocation location, Role role, Consumer<YamlTestOutputs> action) {
    enum Role {
        ACTION,
        EXPECTATION,
        /** Expects final rows, and so ends the input if no action follows it. */
        FINAL_ROWS_EXPECTATION
    }
}

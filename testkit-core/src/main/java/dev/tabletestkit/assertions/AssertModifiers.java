package dev.tabletestkit.assertions;

import dev.tabletestkit.internal.report.diff.RowOptions;
import dev.tabletestkit.internal.report.diff.SchemaOptions;
import dev.tabletestkit.internal.verification.replay.ReplayOptions;

/** The options that the modifiers of an assertion chain have set so far. */
record AssertModifiers(SchemaOptions schema, RowOptions rows, ReplayOptions replays) {

    static final AssertModifiers NONE =
            new AssertModifiers(SchemaOptions.STRICT, RowOptions.STRICT, ReplayOptions.DEFAULT);

    AssertModifiers with(SchemaOptions other) {
        return new AssertModifiers(other, rows, replays);
    }

    AssertModifiers with(RowOptions other) {
        return new AssertModifiers(schema, other, replays);
    }

    AssertModifiers with(ReplayOptions other) {
        return new AssertModifiers(schema, rows, other);
    }
}

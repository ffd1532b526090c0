/** Defers calls to Flink's planner, and reuses plans whose inputs are provably equal. */
@NullMarked
package dev.tabletestkit.internal.planner;

import org.jspecify.annotations.NullMarked;

/** The components of a Flink table environment, sandboxed against external access. */
@NullMarked
package dev.tabletestkit.internal.planner.environment;

import org.jspecify.annotations.NullMarked;

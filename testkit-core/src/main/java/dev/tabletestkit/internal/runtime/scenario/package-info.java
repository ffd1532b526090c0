/** Immutable descriptions of runs. Each replay check derives scenarios from the test's. */
@NullMarked
package dev.tabletestkit.internal.runtime.scenario;

import org.jspecify.annotations.NullMarked;

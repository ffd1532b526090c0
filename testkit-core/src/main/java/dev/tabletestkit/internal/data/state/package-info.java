/** Summaries of operator state, for checks and tests. */
@NullMarked
package dev.tabletestkit.internal.data.state;

import org.jspecify.annotations.NullMarked;

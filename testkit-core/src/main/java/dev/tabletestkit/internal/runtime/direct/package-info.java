/** Runs the operators of a job on one thread, with no cluster and a virtual clock. */
@NullMarked
package dev.tabletestkit.internal.runtime.direct;

import org.jspecify.annotations.NullMarked;

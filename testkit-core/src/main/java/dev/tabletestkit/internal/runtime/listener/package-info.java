/** Observation of a running job. */
@NullMarked
package dev.tabletestkit.internal.runtime.listener;

import org.jspecify.annotations.NullMarked;
